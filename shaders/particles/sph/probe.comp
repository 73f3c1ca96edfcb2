#version 460
// Measures the liquid's compression and extent. The CPU reads them back, estimates the hydrostatic load, and selects
// the stiffness.
#include "particles/sph/density.glsl"

const int SPH_PROBE_BINS = 80;                    // shared with Go
const float SPH_BINS_PER_OCTAVE = 8.0;            // shared with Go
const float SPH_MIN_EXCESS_DENSITY = 1.0 / 256.0; // shared with Go: the lower edge of the first bin
const float SPH_BAND_WIDTHS = 2.0;                // shared with Go: the size of a band, in particle widths
const int BAND_WORDS = 1024;

// It includes only the particles with an excess density of at least SPH_MIN_EXCESS_DENSITY.
struct SphProbe {
    uint maxWeights[2];             // along x and y: the float bits of the maximum of |acceleration| / inverseMass
    uint histogram[SPH_PROBE_BINS]; // of the excess density, with logarithmic bins
    uint bandBits[2 * BAND_WORDS];  // for x and then y: a cyclic bit set of the world's bands that contain a particle
};

layout(binding = 4) buffer Probe { SphProbe probe; };
layout(binding = 5, rgba32f) uniform readonly imageBuffer properties;

void main() {
    int self = int(invocation());
    if (self >= fluidCount) {
        return;
    }
    uvec4 particle = imageLoad(fluidParticles, self);
    Density density = computeDensity(self, particle);
    if (!(min(density.excess, density.maxExcess) >= SPH_MIN_EXCESS_DENSITY)) {
        return;
    }
    int bin = int(SPH_BINS_PER_OCTAVE * log2(density.excess / SPH_MIN_EXCESS_DENSITY));
    atomicAdd(probe.histogram[clamp(bin, 0, SPH_PROBE_BINS - 1)], 1);

    vec4 origin = imageLoad(origins, self);
    vec4 property = imageLoad(properties, self);
    float drag = origin.w;
    float inverseMass = property.z;
    // Drag does not contribute to the hydrostatic load, so it is removed from the acceleration.
    vec2 weight = abs(property.xy + drag * getVelocity(particle)) / inverseMass;
    uvec2 bands = uvec2(ivec2(floor(clamp(origin.xy / (SPH_BAND_WIDTHS * particleWidth), -2e9, 2e9))));
    // The non-atomic tests let most particles skip the atomics. An outdated value only causes a redundant atomic.
    [[unroll]] for (int axis = 0; axis < 2; axis++) {
        if (floatBitsToUint(weight[axis]) > probe.maxWeights[axis]) {
            atomicMax(probe.maxWeights[axis], floatBitsToUint(weight[axis]));
        }
        uint word = axis * BAND_WORDS + bands[axis] / 32 % BAND_WORDS;
        uint bit = 1u << bands[axis] % 32;
        if ((probe.bandBits[word] & bit) == 0) {
            atomicOr(probe.bandBits[word], bit);
        }
    }
}
