// Computes a particle's density from its neighbor list and its walls. Reserves bindings 1, 2, 3 and 6.
#extension GL_EXT_control_flow_attributes : require
#include "particles/sph/sph.glsl"
#include "particles/sph/walls.glsl"

layout(binding = 1, rgba32ui) uniform readonly uimageBuffer fluidParticles;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer neighbors;
layout(binding = 3, rgba32f) uniform readonly imageBuffer walls;
layout(binding = 6, rgba32f) uniform readonly imageBuffer origins;

struct Density {
    float excess;    // above the rest density of 1
    float rate;      // its time derivative, per second
    float maxExcess; // at which the pressure saturates
};

Density computeDensity(int self, uvec4 particle) {
    vec4 wallList = imageLoad(walls, self);
    vec2 velocity = getVelocity(particle);
    float inverseRadius = getInverseSupportRadius();
    float density = evaluateKernel(0.0);
    float scaledRate = 0.0; // the rate times the support radius
    ivec4 indices = ivec4(-1); // Mesa 22 miscompiles this loop if its test is at the end
    for (int n = 0; indices.w != self; n++) {
        indices = ivec4(imageLoad(neighbors, getNeighborTexel(self, n)));
        [[unroll]] for (int i = 0; i < 4; i++) {
            uvec4 other = imageLoad(fluidParticles, indices[i]);
            vec2 offset = subtractPositions(other.xy, particle.xy, positionUnit * inverseRadius);
            float q = indices[i] == self ? 1.0 : length(offset);
            density += evaluateKernel(q);
            scaledRate -= evaluateGradientScale(q) * dot(offset, getVelocity(other) - velocity);
        }
    }
    if (wallList.x != 0.0) {
        vec2 origin = imageLoad(origins, self).xy;
        vec2 displacement = getDisplacement(origin, particle);
        vec4 nearerNormals = vec4(0.0);
        [[unroll]] for (int i = 0; i < SPH_MAX_WALLS; i++) {
            if (wallList[i] != 0.0) {
                Wall wall = loadWall(int(wallList[i]), HAS_MOVING_SOLIDS, origin, displacement);
                vec2 densityAndGradient = computeWallDensity(wall) * computeWallWeight(wall, nearerNormals);
                density += densityAndGradient.x;
                scaledRate += densityAndGradient.y * dot(wall.velocity - velocity, wall.normal);
                nearerNormals = vec4(wall.normal, nearerNormals.xy);
            }
        }
    }
    return Density(density - 1.0, scaledRate * inverseRadius, unpackWallParameters(wallList).y);
}
