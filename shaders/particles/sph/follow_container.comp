#version 460
// In a slowed frame the solver simulates only the end of each step. This kernel moves each particle with its container
// through the skipped time, which is passSeconds. remainingSolidMotion is its value at the start of the step.
#include "particles/sph/sph.glsl"

layout(binding = 1, rgba32ui) uniform uimageBuffer fluidParticles;
layout(binding = 5, rgba32f) uniform readonly imageBuffer properties;
layout(binding = 6, rgba32f) uniform imageBuffer origins;

const float MAX_RAY_LENGTH = 16384.0; // in particle widths

struct RayHit {
    float t;           // the distance along the ray
    vec2 displacement; // of the ray's origin in this frame, if it moved rigidly with the solid
};

// Replaces hit with any nearer hit in edgeGrid. Sinks are ignored.
void raycastGrid(EdgeGrid edgeGrid, vec2 origin, vec2 direction, inout RayHit hit) {
    GridTraversal traversal = beginTraversal(edgeGrid, origin, direction, hit.t);
    while (traversal.t <= min(traversal.tMax, hit.t)) {
        ivec2 texelRange = loadEdgeRange(edgeGrid, traversal.cell);
        for (int texel = texelRange.x; texel < texelRange.y; texel += 2) {
            vec4 edge = imageLoad(edges, texel);
            vec4 edgeMotion = imageLoad(edges, texel + 1);
            float solidId = edgeMotion.w;
            vec2 displacement = computeDisplacement(edge, edgeMotion, origin);
            float t = intersectEdge(edge, origin + displacement * remainingSolidMotion, direction).x;
            if (t < hit.t && solidId > 0.0) {
                hit = RayHit(t, displacement);
            }
        }
        advanceTraversal(edgeGrid, traversal);
    }
}

// Returns RayHit.displacement for the first wall in a direction, or fallback if there is none.
vec2 findWallDisplacement(vec2 origin, vec2 direction, vec2 fallback) {
    RayHit hit = RayHit(MAX_RAY_LENGTH * particleWidth, fallback);
    raycastGrid(grids.movingGrid, origin, direction, hit);
    raycastGrid(grids.staticGrid, origin, direction, hit);
    return hit.displacement;
}

void main() {
    int self = int(invocation());
    vec4 origin = imageLoad(origins, min(self, fluidCount - 1));
    if (self >= fluidCount || origin.x == NO_POSITION) {
        return;
    }
    uvec4 particle = imageLoad(fluidParticles, self);
    float drag = origin.w;
    vec2 gravity = imageLoad(properties, self).xy + drag * getVelocity(particle); // the acceleration without drag
    vec2 down = length(gravity) > 1e-2 ? normalize(gravity) : vec2(0.0, 1.0);
    vec2 side = perpendicular(down);
    vec2 floorDisplacement = findWallDisplacement(origin.xy, down, vec2(0.0));
    // The lateral motion is the median of the floor's and the two walls', so a single paddle or conveyor has no effect.
    float firstWall = dot(findWallDisplacement(origin.xy, side, floorDisplacement), side);
    float secondWall = dot(findWallDisplacement(origin.xy, -side, floorDisplacement), side);
    float lateral = clamp(dot(floorDisplacement, side), min(firstWall, secondWall), max(firstWall, secondWall));
    vec2 offset = (down * dot(floorDisplacement, down) + side * lateral) * (passSeconds * solidMotionPerSecond);
    imageStore(fluidParticles, self, uvec4(particle.xy + encodePosition(offset, positionUnit), particle.zw));
    imageStore(origins, self, vec4(origin.xy + offset, origin.zw));
}
