-- The LÖVE peer. ../README.md defines the workloads; ../run sets BENCH_*.
local g = love.graphics
local W, H, DT, LIFE = 1280, 720, 1 / 60, 2
local N = tonumber(os.getenv("BENCH_N"))

local state = 12345
local function random()
	state = state * 48271 % 2147483647
	return state / 2147483647
end

local function texture(size, filter, texel)
	local data = love.image.newImageData(size, size)
	data:mapPixel(function(x, y)
		local d = math.sqrt((x + 0.5 - size / 2) ^ 2 + (y + 0.5 - size / 2) ^ 2)
		return texel(x, y, d)
	end)
	local image = g.newImage(data)
	image:setFilter(filter, filter)
	return image
end

local function particles(image, from, to, configure)
	local system = g.newParticleSystem(image, N)
	system:setParticleLifetime(LIFE)
	system:setEmissionRate(N / LIFE)
	system:setPosition(W / 2, H / 2)
	system:setEmissionArea("uniform", W / 2, H / 2)
	system:setSpread(2 * math.pi)
	system:setSpeed(20, 60)
	system:setLinearAcceleration(0, 30)
	system:setColors(from, to)
	if configure then
		configure(system)
	end
	for _ = 1, LIFE / DT do
		system:update(DT)
	end
	return {
		update = function() system:update(DT) end,
		draw = function() g.draw(system) end,
		live = function() return system:getCount() end,
	}
end

local workloads = {}

local FIRST_COLOR, LAST_COLOR = { 1, 0.6, 0.2, 0.5 }, { 1, 0.1, 0, 0 }

-- The image only gives the quad its size: the shader does not sample it.
local function new_untextured(width, height, blend_mode, configure)
	g.setBlendMode(blend_mode)
	g.setShader(g.newShader("vec4 effect(vec4 c, Image t, vec2 uv, vec2 p) { return c; }"))
	return particles(g.newImage(love.image.newImageData(width, height)), FIRST_COLOR, LAST_COLOR, configure)
end

local function new_radial_texture(size)
	return texture(size, "linear", function(_, _, d) return 1, 1, 1, math.max(0, 1 - 2 * d / size) end)
end

function workloads.sparks()
	return new_untextured(2, 2, "add")
end

function workloads.dust()
	return new_untextured(2, 2, "alpha")
end

function workloads.streaks()
	return new_untextured(8, 1, "add", function(system) system:setRelativeRotation(true) end)
end

function workloads.flares()
	g.setBlendMode("add")
	return particles(new_radial_texture(8), FIRST_COLOR, LAST_COLOR, function(system) system:setSizes(1, 0.5) end)
end

function workloads.smoke()
	return particles(new_radial_texture(32), { 0.7, 0.7, 0.7, 0.3 }, { 0.7, 0.7, 0.7, 0 }, function(system)
		system:setRotation(0, 2 * math.pi)
		system:setSpin(1)
	end)
end

function workloads.sprites()
	local ball = texture(16, "nearest", function(x, y, d)
		return x / 15, y / 15, 1, 0.8 * math.max(0, math.min(1, 8 - d))
	end)
	local batch = g.newSpriteBatch(ball, N, "stream")
	local sprites = require("ffi").new("struct { float x, y, vx, vy; }[?]", N)
	for i = 0, N - 1 do
		local s = sprites[i]
		s.x = random() * (W - 16)
		s.y = random() * (H - 16)
		s.vx = random() * 200 - 100
		s.vy = random() * 200 - 100
	end
	local add = batch.add
	return {
		update = function()
			batch:clear()
			for i = 0, N - 1 do
				local s = sprites[i]
				s.x, s.y = s.x + s.vx * DT, s.y + s.vy * DT
				if s.x < 0 or s.x > W - 16 then s.vx = -s.vx end
				if s.y < 0 or s.y > H - 16 then s.vy = -s.vy end
				add(batch, s.x, s.y)
			end
		end,
		draw = function() g.draw(batch) end,
		live = function() return batch:getCount() end,
	}
end

function workloads.fog()
	local shader = g.newShader([[
		uniform float time;
		float hash(vec2 p) { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453); }
		float value(vec2 p) {
			vec2 i = floor(p), f = p - i;
			f = f * f * (3.0 - 2.0 * f);
			return mix(mix(hash(i), hash(i + vec2(1.0, 0.0)), f.x),
			           mix(hash(i + vec2(0.0, 1.0)), hash(i + 1.0), f.x), f.y);
		}
		float fbm(vec2 p) {
			return 0.5 * value(p) + 0.25 * value(p * 2.0) + 0.125 * value(p * 4.0) + 0.0625 * value(p * 8.0);
		}
		vec4 effect(vec4 color, Image image, vec2 uv, vec2 pixel) {
			vec2 p = pixel * (20.0 / vec2(1280.0, 720.0));
			return vec4(1.0, 1.0, 1.0, fbm(p + fbm(p + time * 0.5)));
		}
	]])
	g.setShader(shader)
	g.setBackgroundColor(0.5, 0.5, 0.5)
	return {
		update = function(frame) shader:send("time", frame * DT) end,
		draw = function() g.rectangle("fill", 0, 0, W, H) end,
	}
end

function workloads.empty()
	return { update = function() end, draw = function() end }
end

-- Replaces the default loop, which sleeps a millisecond every frame.
function love.run()
	local warmup, frames = tonumber(os.getenv("BENCH_WARMUP")), tonumber(os.getenv("BENCH_FRAMES"))
	local shot = os.getenv("BENCH_SHOT")
	local scene = workloads[os.getenv("BENCH_WORKLOAD")]()
	local function render()
		g.clear(g.getBackgroundColor())
		scene.draw()
		g.present()
	end

	local times = {}
	for frame = 1, warmup + frames do
		local start = love.timer.getTime()
		love.event.pump()
		love.event.clear()
		scene.update(frame)
		render()
		if frame > warmup then
			times[#times + 1] = string.format("%.3f", (love.timer.getTime() - start) * 1000)
		end
	end

	if shot ~= "" then
		g.captureScreenshot(function(data)
			local file = assert(io.open(shot, "wb"))
			file:write(data:encode("png"):getString())
			file:close()
		end)
		render()
	end
	print("RESULT " .. (scene.live and scene.live() or 0) .. " " .. table.concat(times, " "))
	return function() return 0 end
end
