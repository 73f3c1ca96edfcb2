#version 460
// Integrates the particles whose motion is not analytic, except for those that physics.comp steps.
#include "lib/table.glsl"
#include "particles/force_fields.glsl"
#include "particles/residual.glsl"

TABLE(0, ParticleForces, rows)
layout(binding = 1, rgba32f) uniform imageBuffer states;
layout(binding = 2, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = 4, r32ui) uniform uimageBuffer residuals;

layout(push_constant) uniform ParticleRowsPush { uint rowCount; };

void main() {
    uint row;
    FIND_LAST(row, rowCount, rowsAt(i).spans.firstWorkgroup <= workgroup())
    ParticleForces forces = rowsAt(row);
    ivec2 slotRange = getSlotRange(forces.spans);

    // Free slots are integrated too, which costs less than loading their headers.
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        vec4 state = imageLoad(states, slot);
        uint seed = HAS_JITTER ? getSeed(imageLoad(headers, slot).xy) : 0;
        vec2 acceleration = applyForceFields(forces, seed, state, forces.stepSeconds);
        uint residual = HAS_RESIDUALS && forces.hasResiduals != 0 ? imageLoad(residuals, slot).x : 0;
        vec2 offset = HAS_RESIDUALS ? decodeResidual(state.xy, residual) : vec2(0.0);
        vec4 relativeState = integrateState(vec4(offset, state.zw), acceleration, forces.drag, forces.stepSeconds);
        residual = movePosition(state.xy, relativeState.xy);
        imageStore(states, slot, vec4(state.xy, relativeState.zw));
        if (HAS_RESIDUALS) {
            imageStore(residuals, slot, uvec4(residual));
        }
    }
}
