#version 460
// Converts the splats' accumulation buffer to linear color, and adds it to the scene.
#include "lib/cover.glsl"
#include "particles/shading.glsl"
#include "particles/splat_cell.glsl"

// The side of the point sprites in pixels, if they were splatted with CORNERS_ONLY; otherwise 1.
layout(constant_id = 2) const uint POINT_SIZE = 1;

layout(binding = 2, rg32ui) uniform readonly uimageBuffer cells;
layout(push_constant) uniform ParticleResolvePush { SplatGrid grid; };

void main() {
    int cellIndex = getCellIndex(grid, coverPixel());
    ivec3 sum = ivec3(0);
    uint lowBits = 0; // bit 0 is set if any of the cells has the overflow flag
    for (int y = 0; y < POINT_SIZE; y++) {
        for (int x = 0; x < POINT_SIZE; x++) {
            uvec2 cell = imageLoad(cells, cellIndex - y * grid.stride - x).xy;
            sum += unpackCell(cell);
            lowBits |= cell.x;
        }
    }
    ivec3 carries = ivec3(0);
    int carryCellCount = int((lowBits & 1u) * POINT_SIZE * POINT_SIZE);
    for (int i = 0; i < carryCellCount; i++) {
        int carryIndex = grid.planeCellCount + cellIndex - i / int(POINT_SIZE) * grid.stride - i % int(POINT_SIZE);
        carries += unpackCell(imageLoad(cells, carryIndex).xy);
    }
    // Each carry is moved from the next channel back to the channel that overflowed.
    vec3 units = vec3(sum - ivec3(0, carries.rg)) + vec3(carries) * float(1u << CHANNEL_BITS);
    vec2 viewUv = (vec2(coverPixel()) + 0.5) / vec2(grid.size);
    cover(applyViewTextures(vec4(units / SPLAT_SCALE, 0.0), coverPixel(), viewUv));
}
