#version 460
// The first pass of a substep: computes each particle's density, and from it the pressure. The equation of state is
// linear, so pressure is stored in units of excess density.
#include "particles/sph/density.glsl"

layout(constant_id = 0) const bool IS_DAMPED = false; // see damping.glsl

// All that sph/integrate.comp needs of a neighbor, in one texel: position, velocity as half floats, and pressure.
layout(binding = 4, rgba32ui) uniform writeonly uimageBuffer pressures;

// Pressure uses the density extrapolated by this fraction of a substep, which damps sound waves but not flow.
const float LOOKAHEAD_FRACTION = 0.25;
// A particle above its maxExcess has no pressure while its density falls faster than this, per second.
const float MAX_EXPANSION_RATE = 4.0;
// Above this density the pressure is reduced, or the forces of a cluster's many neighbors would make it explode.
const float MAX_FULL_PRESSURE_DENSITY = 2.0;

void main() {
    int self = int(invocation());
    if (self >= fluidCount) {
        return;
    }
    uvec4 particle = imageLoad(fluidParticles, self);
    Density density = computeDensity(self, particle);
    float pressure = max(density.excess + LOOKAHEAD_FRACTION * maxSubstepSeconds * density.rate, 0.0);
    bool isExpandingFast = density.excess > density.maxExcess && density.rate < -MAX_EXPANSION_RATE;
    pressure = isExpandingFast ? 0.0 : min(pressure, density.maxExcess);
    float attenuation = min(MAX_FULL_PRESSURE_DENSITY / (1.0 + density.excess), 1.0);
    pressure *= attenuation * attenuation;
    if (IS_DAMPED) {
        float stiffnessFactor = imageLoad(origins, self).z;
        pressure *= stiffnessFactor;
    }
    uint packedVelocity = packHalf2x16(clamp(getVelocity(particle), -6e4, 6e4));
    imageStore(pressures, self, uvec4(particle.xy, packedVelocity, floatBitsToUint(pressure)));
}
