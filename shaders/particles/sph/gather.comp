#version 460
// Copies a slab's liquid particles into the solver's arrays. See sph.glsl.
#include "particles/physics.glsl"
#include "particles/residual.glsl"
#include "particles/sph/fixed_point.glsl"
#include "particles/sph/wall_contacts.glsl"

layout(binding = 1, rg32ui) uniform readonly uimageBuffer headers;
layout(binding = 2, rgba32f) uniform readonly imageBuffer states;
layout(binding = 4, rgba32ui) uniform writeonly uimageBuffer fluidParticles;
layout(binding = 5, rgba32f) uniform writeonly imageBuffer properties;
layout(binding = 6, rgba32f) uniform writeonly imageBuffer walls;
layout(binding = 7, rgba32f) uniform writeonly imageBuffer origins;
layout(binding = 8, r32ui) uniform readonly uimageBuffer residuals;

layout(push_constant) uniform SphGatherPush {
    uint rowCount;
    float positionUnit;
};

// Returns the excess density at which a particle's pressure saturates. It starts low, so that particles which spawn
// on top of each other separate gently. Inserted particles start higher, since they must support their load at once.
float computeMaxExcessDensity(float age, uint seed) {
    return max(0.3 * smoothstep(0.0, 1.0, age), (seed & SEED_INSERTED_BIT) != 0 ? 0.1 : 0.003);
}

void main() {
    ParticlePhysics emitter = findEmitter(rowCount);
    ivec2 slotRange = getSlotRange(emitter.forces.spans);
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        uvec2 header = imageLoad(headers, slot).xy;
        vec4 state = imageLoad(states, slot);
        vec2 acceleration = applyForceFields(emitter.forces, getSeed(header), state, emitter.forces.stepSeconds);
        // The implicit Euler form of the drag, which is stable at any step duration.
        float drag = emitter.forces.drag / (1.0 + emitter.forces.drag * emitter.forces.stepSeconds);
        acceleration -= state.zw * drag;
        float age = float(emitter.clock.currentTick - getSpawnTick(header)) * emitter.tickSeconds;
        bool isSimulated = isOccupied(header) && (getSpawnTick(header) & NEW_PARTICLE_BIT) == 0;
        uvec2 position = encodePosition(state.xy, positionUnit);
        if (HAS_RESIDUALS && emitter.forces.hasResiduals != 0) {
            position += encodePosition(decodeResidual(state.xy, imageLoad(residuals, slot).x), positionUnit);
        }

        int fluidIndex = slot + emitter.fluidOffset;
        imageStore(fluidParticles, fluidIndex, isSimulated ? uvec4(position, floatBitsToUint(state.zw)) : uvec4(0));
        imageStore(origins, fluidIndex, vec4(isSimulated ? state.xy : vec2(NO_POSITION), 1.0, drag));
        imageStore(properties, fluidIndex, vec4(acceleration, emitter.inverseMass, emitter.viscosity));
        float wallParameters = packWallParameters(emitter.friction, computeMaxExcessDensity(age, getSeed(header)));
        imageStore(walls, fluidIndex, vec4(0.0, 0.0, 0.0, wallParameters));
    }
}
