extends "res://scene.gd"

const RADIUS = 200
const BOX = Vector2(24, 24)
const COLORS = [Color(1, 0.5, 0.25), Color(0.25, 1, 0.5), Color(0.5, 0.25, 1)]
const TILE = 80

var boxes := []
var lights := []
var orbits := []  # of each light: center x, center y, phase
var owned := []  # server objects to free at exit


func _ready() -> void:
	var ambient := CanvasModulate.new()
	ambient.color = Color(0.1, 0.1, 0.1)
	add_child(ambient)
	add_floor()
	add_boxes()
	light_mask = 0  # this node draws the boxes, which no light touches

	var falloff := make_texture(2 * RADIUS, 0)
	for i in n:
		var light := Light2D.new()
		light.texture = falloff
		light.color = COLORS[i % 3]
		light.shadow_enabled = true
		light.shadow_filter = Light2D.SHADOW_FILTER_NONE
		add_child(light)
		lights.append(light)
		orbits.append(Vector3(100 + random() * 1080, 100 + random() * 520, random() * TAU))


# Godot redraws a whole item for each light that touches it, so a floor of
# tiles costs far less than one rectangle.
func add_floor() -> void:
	for y in range(0, SCREEN.y, TILE):
		for x in range(0, SCREEN.x, TILE):
			var tile := VisualServer.canvas_item_create()
			VisualServer.canvas_item_set_parent(tile, get_canvas_item())
			VisualServer.canvas_item_set_draw_behind_parent(tile, true)
			VisualServer.canvas_item_add_rect(tile, Rect2(x, y, TILE, TILE), Color(0.5, 0.5, 0.5))
			owned.append(tile)


# All the boxes make one occluder, because each occluder costs every light
# four draw calls.
func add_boxes() -> void:
	var edges := PoolVector2Array()
	for row in 10:
		for column in 20:
			var a := Vector2(column * 64 + 4 + random() * 32, row * 72 + 8 + random() * 32)
			var b := a + Vector2(BOX.x, 0)
			var c := a + BOX
			var d := a + Vector2(0, BOX.y)
			edges.append_array(PoolVector2Array([a, b, b, c, c, d, d, a]))
			boxes.append(Rect2(a, BOX))
	var shape := VisualServer.canvas_occluder_polygon_create()
	VisualServer.canvas_occluder_polygon_set_shape_as_lines(shape, edges)
	var occluder := VisualServer.canvas_light_occluder_create()
	VisualServer.canvas_light_occluder_set_polygon(occluder, shape)
	VisualServer.canvas_light_occluder_attach_to_canvas(occluder, get_canvas())
	owned += [occluder, shape]


func _draw() -> void:
	for box in boxes:
		draw_rect(box, Color.white)


func _exit_tree() -> void:
	for rid in owned:
		VisualServer.free_rid(rid)


func texel(_x: int, _y: int, d: float) -> Color:
	var level := max(0, 1 - d / RADIUS)
	return Color(level, level, level)


func step(frame: int) -> void:
	for i in n:
		var orbit: Vector3 = orbits[i]
		lights[i].position = Vector2(orbit.x, orbit.y) + Vector2(80, 0).rotated(orbit.z + frame * DT)
