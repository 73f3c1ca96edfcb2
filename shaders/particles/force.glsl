// A custom force on particles, for particles.ApplyShader. The compute shader includes this file, which has its
// main function, and defines accelerationAt. Reserves bindings 0 and 1.
#include "particles/span.glsl"

// Returns the acceleration of a particle, in world units per second squared.
vec2 accelerationAt(vec2 position, vec2 velocity);

struct ParticleForceRow {
    ParticleSpans spans;
    float impulseScale; // the step's duration in seconds, times the emitter's Response
};

// ApplyShader binds these two by name. forceMotions is the slab's particle states: position and velocity.
layout(binding = 0) readonly buffer ForceRows { ParticleForceRow forceRows[]; };
layout(binding = 1, rgba32f) uniform imageBuffer forceMotions;

void main() {
    uint rowIndex;
    FIND_LAST(rowIndex, uint(forceRows.length()), forceRows[i].spans.firstWorkgroup <= workgroup())
    ParticleForceRow row = forceRows[rowIndex];
    ivec2 slotRange = getSlotRange(row.spans);
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        vec4 state = imageLoad(forceMotions, slot);
        vec2 velocityChange = accelerationAt(state.xy, state.zw) * row.impulseScale;
        // A result that is NaN, infinite or huge leaves the particle unchanged.
        bool isValid = abs(velocityChange.x) + abs(velocityChange.y) < 1e9;
        imageStore(forceMotions, slot, state + (isValid ? vec4(0.0, 0.0, velocityChange) : vec4(0.0)));
    }
}
