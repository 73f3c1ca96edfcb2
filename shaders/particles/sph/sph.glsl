// The liquid solver: weakly compressible smoothed particle hydrodynamics (SPH), in substeps that are short enough for
// its stiffness. Densities are relative to the rest density. The kernels have one invocation per particle.
//
// For one step, gather.comp copies the particles of all liquids. Each copy is a fluid particle, and has an element in
// these arrays. find_neighbors.comp builds the lists of neighbors and walls.
//
//   fluidParticles  uvec4    fixed-point position (see fixed_point.glsl), and the bits of the velocity
//   origins         vec4     world position before the substeps (NO_POSITION for a free slot or a new particle),
//                            stiffness factor (see damping.glsl), and drag
//   properties      vec4     external acceleration, inverse mass, and viscosity
//   neighbors       uvec4[]  indices, four per texel; the particle's own index pads and terminates the list
//   walls           vec4[4]  see wall_contacts.glsl
#include "particles/sph/fixed_point.glsl"
#include "particles/sph/grid.glsl"
#include "particles/tracked.glsl"
#include "solid/sweep.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const float SPH_SUPPORT_RADIUS = 2.3; // shared with Go: of the smoothing kernel, in particle widths
const float SPH_SOUND_SPEED = 1.2;    // shared with Go: in particle widths per maxSubstepSeconds

// Normalizes the smoothing kernel: its sum over a hexagonal lattice with an area of one particle width squared per
// particle, which is the liquid at rest.
const float REST_KERNEL_SUM = 2.4213;

layout(push_constant) uniform SphPush {
    EdgeGrids grids;
    SphGrid grid;
    int fluidCount;
    int maxNeighbors;
    float particleWidth;        // in world units
    float positionUnit;         // see fixed_point.glsl
    float maxSubstepSeconds;    // determines the stiffness
    float passSeconds;          // the duration of the substeps that this pass applies to
    float stepSeconds;          // the duration of all the substeps
    float remainingSolidMotion; // the fraction of the solids' motion in this frame that is still to come
    float solidMotionPerSecond; // the rate of that fraction
    float slowdown;             // frame seconds per simulated second
};

// The Wendland C2 kernel. q is the distance divided by the support radius.
float evaluateKernel(float q) {
    float falloff = max(1.0 - q, 0.0);
    return falloff * falloff * falloff * falloff * (1.0 + 4.0 * q) / REST_KERNEL_SUM;
}

// The kernel's gradient is the negative of this, times the offset divided by the support radius.
float evaluateGradientScale(float q) {
    float falloff = max(1.0 - q, 0.0);
    return falloff * falloff * falloff * (20.0 / REST_KERNEL_SUM);
}

float getInverseSupportRadius() {
    return 1.0 / (SPH_SUPPORT_RADIUS * particleWidth);
}

// Returns the particle's position relative to its origin.
vec2 getDisplacement(vec2 origin, uvec4 particle) {
    return decodeFluidParticle(particle, origin, positionUnit).xy;
}

// Returns the world position after half of passSeconds, around which the neighbor search looks.
vec2 predictMidpoint(vec2 origin, uvec4 particle) {
    return origin + (getDisplacement(origin, particle) + 0.5 * passSeconds * getVelocity(particle));
}

// Returns the n-th texel of a neighbor list. The lists are interleaved, so that adjacent invocations' loads coalesce.
int getNeighborTexel(int fluidIndex, int n) {
    return n * fluidCount + fluidIndex;
}
