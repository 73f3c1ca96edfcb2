#version 460
// Adds each particle's density and foam to the cells around it, and flags their tiles. One invocation per slot.
#include "particles/liquid/surface.glsl"
#include "particles/particle.glsl"
#include "particles/residual.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

layout(constant_id = 0) const bool HAS_RESIDUALS = false; // see particles/residual.glsl

layout(binding = 0) buffer Cells { uint cells[]; };
layout(binding = 1, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = 2, rgba32f) uniform readonly imageBuffer states;
layout(binding = 3, r32ui) uniform readonly uimageBuffer residuals;

void main() {
    int slot = firstSlot + min(int(invocation()), slotCount - 1);
    vec4 state = imageLoad(states, slot);
    vec2 residual = HAS_RESIDUALS ? decodeResidual(state.xy, imageLoad(residuals, slot).x) : vec2(0.0);
    precise vec2 fromViewCenter = state.xy - lens.center;
    vec2 gridPoint = (fromViewCenter + residual - gridOrigin) / cellSize;
    vec2 gridMax = vec2(tileCounts * SURFACE_TILE - 1);
    vec2 firstCell = max(ceil(gridPoint - splatRadius), 0.0);
    vec2 lastCell = min(floor(gridPoint + splatRadius), gridMax);
    if (invocation() >= slotCount || !isOccupied(imageLoad(headers, slot).xy)
        || !all(lessThanEqual(firstCell, lastCell))) {
        return;
    }
    float foam = smoothstep(0.15, 1.0, length(state.zw) / foamSpeed);
    vec2 peakUnits = peakWeight * SURFACE_SCALE * vec2(1.0, foam);
    // A particle much smaller than a cell adds only a few units. Stochastic rounding keeps the sum of many unbiased.
    float rounding = peakWeight < 0.1 ? toUnitFloat(hash(uint(slot - firstSlot))) : 0.5;
    for (int y = int(firstCell.y); y <= int(lastCell.y); y++) {
        for (int x = int(firstCell.x); x <= int(lastCell.x); x++) {
            vec2 offset = (vec2(x, y) - gridPoint) / splatRadius;
            float falloff = max(1.0 - dot(offset, offset), 0.0);
            ivec2 units = ivec2(falloff * falloff * peakUnits + rounding);
            if (units.x != 0) {
                atomicAdd(cells[getCellIndex(ivec2(x, y))], uint(units.x | units.y << FOAM_SHIFT));
            }
        }
    }
    // The footprint is padded by one cell, for the spline of surface.frag.
    for (int corner = 0; corner < 4; corner++) {
        vec2 cell = clamp(mix(firstCell - 1.0, lastCell + 1.0, quadCorner(corner)), vec2(0.0), gridMax);
        cells[getTileFlagIndex(ivec2(cell) / SURFACE_TILE)] = 1;
    }
}
