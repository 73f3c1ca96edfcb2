# The particle workloads on Particles2D (godot-gpu); sparks and smoke also on CPUParticles2D (godot-cpu).
extends "res://scene.gd"

const LIFE = 2.0

# Writing COLOR drops the default texture lookup.
const SOLID = """
shader_type canvas_item;
render_mode unshaded, %s;
void fragment() { COLOR = COLOR; }
"""
const TEXTURED_ADD = "shader_type canvas_item; render_mode unshaded, blend_add;"

# Only what the workloads need, so it is cheaper than ParticlesMaterial.
const PROCESS = """
shader_type particles;
uniform vec4 first_color;
uniform vec4 last_color;

float random(inout uint state) {
	state = state * uint(1664525) + uint(1013904223);
	uint x = (state ^ (state >> uint(16))) * uint(73244475);
	return float((x ^ (x >> uint(16))) >> uint(8)) / 16777216.0;
}

void vertex() {
	if (RESTART) {
		uint state = NUMBER * uint(1640531527) + RANDOM_SEED;
		TRANSFORM[3].x = random(state) * 1280.0;
		TRANSFORM[3].y = random(state) * 720.0;
		float heading = random(state) * 6.2831853;
		VELOCITY = vec3(cos(heading), sin(heading), 0.0) * (20.0 + 40.0 * random(state));
		CUSTOM.x = random(state) * 6.2831853;
		CUSTOM.y = 0.0;
	}
	CUSTOM.y += DELTA;
	VELOCITY.y += 30.0 * DELTA;
	COLOR = mix(first_color, last_color, CUSTOM.y / LIFETIME);
	%s
}
"""
const SQUARE = "TRANSFORM[0].x = 2.0; TRANSFORM[1].y = 2.0;"
const SPIN = """
	float angle = CUSTOM.x + CUSTOM.y;
	TRANSFORM[0].xy = vec2(cos(angle), sin(angle));
	TRANSFORM[1].xy = vec2(-TRANSFORM[0].y, TRANSFORM[0].x);
"""
const STREAK = """
	vec2 axis = normalize(VELOCITY.xy);
	TRANSFORM[0].xy = 8.0 * axis;
	TRANSFORM[1].xy = vec2(-axis.y, axis.x);
"""
const SHRINK = "TRANSFORM[0].x = 1.0 - 0.5 * CUSTOM.y / LIFETIME; TRANSFORM[1].y = TRANSFORM[0].x;"
const TRANSFORMS = {"sparks": SQUARE, "dust": SQUARE, "streaks": STREAK, "flares": SHRINK, "smoke": SPIN}

var workload := OS.get_environment("BENCH_WORKLOAD")
var smoke := workload == "smoke"
var texture_size := 32 if smoke else 8
var first := Color(0.7, 0.7, 0.7, 0.3) if smoke else Color(1, 0.6, 0.2, 0.5)
var last := Color(0.7, 0.7, 0.7, 0) if smoke else Color(1, 0.1, 0, 0)
var emitter


func _ready() -> void:
	emitter = on_gpu() if OS.get_environment("BENCH_PEER") == "godot-gpu" else on_cpu()
	emitter.amount = n
	emitter.lifetime = LIFE
	# Prewarm in coarse steps; births within a step still get their exact age.
	emitter.preprocess = LIFE
	emitter.fixed_fps = 8
	if smoke:
		emitter.texture = make_texture(texture_size, Texture.FLAG_FILTER)
	elif workload == "flares":
		emitter.texture = make_texture(texture_size, Texture.FLAG_FILTER)
		emitter.material = make_material(TEXTURED_ADD)
	else:
		emitter.material = make_material(SOLID % ("blend_mix" if workload == "dust" else "blend_add"))
	add_child(emitter)


func step(frame: int) -> void:
	if frame == 2:
		emitter.preprocess = 0
		emitter.fixed_fps = 0  # from now on, one step of DT a frame


func texel(_x: int, _y: int, d: float) -> Color:
	return Color(1, 1, 1, max(0, 1 - 2 * d / texture_size))


func on_gpu() -> Particles2D:
	var p := Particles2D.new()
	p.visibility_rect = Rect2(Vector2.ZERO, SCREEN)
	p.process_material = make_material(PROCESS % TRANSFORMS[workload])
	p.process_material.set_shader_param("first_color", Plane(first.r, first.g, first.b, first.a))
	p.process_material.set_shader_param("last_color", Plane(last.r, last.g, last.b, last.a))
	return p


func on_cpu() -> CPUParticles2D:
	var p := CPUParticles2D.new()
	p.position = SCREEN / 2
	p.emission_shape = CPUParticles2D.EMISSION_SHAPE_RECTANGLE
	p.emission_rect_extents = SCREEN / 2
	p.spread = 180
	p.initial_velocity = 60
	p.initial_velocity_random = 2.0 / 3
	p.gravity = Vector2(0, 30)
	p.color_ramp = Gradient.new()
	p.color_ramp.colors = PoolColorArray([first, last])
	if smoke:
		p.angle = 360
		p.angle_random = 1
		p.angular_velocity = -rad2deg(1)
	else:
		p.scale_amount = 2
	return p
