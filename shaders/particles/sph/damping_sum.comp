#version 460
// Accumulates each particle's compression power and energy in the damping grid.
#include "particles/sph/density.glsl"
#include "particles/sph/damping.glsl"

// With terms of at most MAX_TERM, the sums over 2^20 particles fit in 32 bits.
const float FIXED_POINT_SCALE = 500.0;
const float MAX_TERM = 4.0;
// Added to each particle's energy, so that shallow liquid, which oscillates too fast for one step, is barely affected.
const float ENERGY_BIAS = 0.06;

void main() {
    int self = int(invocation());
    vec2 origin = imageLoad(origins, min(self, fluidCount - 1)).xy;
    if (self >= fluidCount || origin.x == NO_POSITION) {
        return;
    }
    Density density = computeDensity(self, imageLoad(fluidParticles, self));
    float excess = clamp(density.excess, 0.0, density.maxExcess) * inverseReferenceExcess;
    float power = excess * density.rate * inverseReferenceExcess * relaxationSeconds;
    float energy = excess * excess + ENERGY_BIAS;
    vec2 terms = FIXED_POINT_SCALE * clamp(vec2(power, energy), -MAX_TERM, MAX_TERM);
    for (int corner = 0; corner < 4; corner++) {
        uint nodeIndex;
        float weight = computeNodeWeight(origin, corner, nodeIndex);
        vec2 weightedTerms = roundEven(terms * weight);
        atomicAdd(nodes[nodeIndex].power, int(weightedTerms.x));
        atomicAdd(nodes[nodeIndex].energy, uint(weightedTerms.y));
    }
}
