# What the workloads share. On its own it is the workload "empty".
extends Node2D

const SCREEN = Vector2(1280, 720)
const DT = 1.0 / 60

var n := int(OS.get_environment("BENCH_N"))
var _state := 12345


func step(_frame: int) -> void:
	pass


func live() -> int:
	return n


func random() -> float:
	_state = _state * 48271 % 2147483647
	return _state / 2147483647.0


# The color of a texel for make_texture(); d is its distance from the center.
func texel(_x: int, _y: int, _d: float) -> Color:
	return Color.white


func make_texture(size: int, flags: int) -> Texture:
	var image := Image.new()
	image.create(size, size, false, Image.FORMAT_RGBA8)
	image.lock()
	for y in size:
		for x in size:
			var d := Vector2(x + 0.5 - size / 2.0, y + 0.5 - size / 2.0).length()
			# set_pixel truncates to 8 bits; half a level makes it round.
			image.set_pixel(x, y, texel(x, y, d) + Color(1, 1, 1, 1) / 510)
	image.unlock()
	var texture := ImageTexture.new()
	texture.create_from_image(image, flags)
	return texture


func make_material(code: String) -> ShaderMaterial:
	var result := ShaderMaterial.new()
	result.shader = Shader.new()
	result.shader.code = code
	return result
