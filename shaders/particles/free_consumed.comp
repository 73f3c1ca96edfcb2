#version 460
// Frees the slots of the particles that reactions consumed in this step.
#include "particles/counters.glsl"
#include "particles/physics.glsl"

layout(binding = 1, rg32ui) uniform writeonly uimageBuffer headers;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer tracked;
layout(binding = 4) buffer Counters { EmitterCounters counters[]; };
layout(binding = 5, rgba32f) uniform writeonly imageBuffer states;
layout(push_constant) uniform ParticleRowsPush { uint rowCount; };

void main() {
    ParticlePhysics emitter = findEmitter(rowCount);
    ivec2 slotRange = getSlotRange(emitter.forces.spans);
    uint deathCount = 0;
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        int index = slot + emitter.trackedOffset;
        uvec4 status = imageLoad(tracked, getStatusTexel(index));
        uint flags = status.x;
        if ((flags & EVENT_CONSUMED_MASK) != 0) {
            float endTime = uintBitsToFloat(status.w);
            imageStore(headers, slot, uvec4(makeDeadHeader(emitter.clock, endTime / emitter.tickSeconds), 0, 0));
            imageStore(states, slot, uintBitsToFloat(imageLoad(tracked, getEndStateTexel(index))));
            // physics.comp has already counted a particle that would have died later in the step.
            deathCount += flags & EVENT_ALIVE;
        }
    }
    if (deathCount != 0) {
        atomicAdd(counters[emitter.countersIndex].deathCount, deathCount);
    }
}
