// The acceleration of a particle whose motion is not analytic: its emitter's force field, plus the world's.
// Reserves binding 3, and specialization constants 0, 1, 9 and 10.
#include "lib/table.glsl"
#include "lib/noise.glsl"
#include "lib/plane.glsl"
#include "particles/particle.glsl"
#include "particles/span.glsl"

// wind, attraction, swirl and turbulence are accelerations, in world units per second squared.
struct ParticleForceField {
    vec2 center;
    vec2 wind;
    float attraction;     // radial, toward center
    float swirl;          // tangential
    float turbulence;     // the amplitude of the curl noise
    float noiseFrequency; // per world unit
    float noisePhase;
    float inverseRadius;  // a world field falls off linearly, to 0 at its radius
    float impulse;        // an instantaneous change of speed, away from center
    uint seed;
};

// One emitter's parameters for a step.
struct ParticleForces {
    ParticleForceField emitterField;
    vec2 jitter;           // the maximum per-particle deviation of emitterField's attraction (x) and swirl (y)
    float drag;            // per second
    float worldForceScale; // the factor on forceFields
    uint fieldCount;       // of forceFields
    float stepSeconds;
    ParticleSpans spans;
    uint hasResiduals;     // see residual.glsl
    uint padding;          // to a multiple of 16 bytes
};

// Each is true if at least one row of the dispatch uses the feature.
layout(constant_id = 0) const bool HAS_TURBULENCE = false;
layout(constant_id = 1) const bool HAS_WORLD_FORCES = false;
layout(constant_id = 9) const bool HAS_JITTER = false;
layout(constant_id = 10) const bool HAS_RESIDUALS = false;

TABLE(3, ParticleForceField, forceFields)

// Returns the direction to the field's center. Its length falls to 0 within about one world unit of the center.
vec2 getInwardDirection(ParticleForceField field, vec2 position) {
    vec2 toCenter = field.center - position;
    return toCenter * inversesqrt(dot(toCenter, toCenter) + 1.0);
}

// Returns the field's acceleration at position, without the falloff.
vec2 evaluateField(ParticleForceField field, vec2 position) {
    vec2 inward = getInwardDirection(field, position);
    vec2 acceleration = field.wind + field.attraction * inward - field.swirl * perpendicular(inward);
    if (HAS_TURBULENCE) {
        acceleration += field.turbulence * curlNoise(position * field.noiseFrequency, field.noisePhase, field.seed);
    }
    return acceleration;
}

// Returns the acceleration for the next `seconds`, and adds the fields' impulses to the velocity in state.
vec2 applyForceFields(ParticleForces forces, uint seed, inout vec4 state, float seconds) {
    if (HAS_JITTER) {
        uint randomBits = hash(seed, 7);
        forces.emitterField.attraction += forces.jitter.x * (2.0 * toUnitFloat(randomBits, 0, 16) - 1.0);
        forces.emitterField.swirl += forces.jitter.y * (2.0 * toUnitFloat(randomBits, 16, 16) - 1.0);
    }
    // The midpoint method keeps orbits from gaining energy.
    vec2 midpoint = state.xy + 0.5 * seconds * state.zw;
    vec2 acceleration = evaluateField(forces.emitterField, midpoint);
    if (HAS_WORLD_FORCES) {
        for (uint i = 0; i < forces.fieldCount; i++) {
            ParticleForceField field = forceFieldsAt(i);
            float falloff = max(1.0 - distance(state.xy, field.center) * field.inverseRadius, 0.0);
            float strength = forces.worldForceScale * falloff;
            acceleration += strength * evaluateField(field, midpoint);
            state.zw -= strength * field.impulse * getInwardDirection(field, state.xy);
        }
    }
    return acceleration;
}
