#version 460
// Casts the rays of the shadow maps. Each ray stores its depth, and the inverse of the distance beyond that depth over
// which the light fades out inside the solid. Both are in scene pixels.
#include "light/ray_dispatch.glsl"
#include "solid/edges.glsl"

// Each ray is stored twice, so that RGBA texel i holds the rays i and i + 1, and a pixel needs only one read.
layout(binding = 1, rg32f) uniform writeonly imageBuffer depths;
layout(push_constant) uniform LightShadowMapPush {
    EdgeGrids grids;
    vec2 xAxis; // the world's x axis on the screen, with length 1
    float pixelsPerUnit;
    uint shadowMapCount;
};

void main() {
    ShadowMap map;
    int ray;
    if (!findRay(shadowMapCount, map, ray)) {
        return;
    }
    uint indexInTurn = map.sectorStart + uint(ray);
    indexInTurn -= indexInTurn >= map.raysPerTurn ? map.raysPerTurn : 0;
    vec2 screenDirection = pseudoAngleToDirection(4.0 * float(indexInTurn) / float(map.raysPerTurn));
    vec2 hit = castRay(grids, map.origin, inverseRotate(screenDirection, xAxis), map.maxDistance, map.penetration);
    float depth = min(hit.x, 2.0 * map.maxDistance) * pixelsPerUnit;
    float inverseFadeDistance = 1.0 / max(hit.y * pixelsPerUnit, 1e-3);
    vec4 value = vec4(depth, inverseFadeDistance, 0.0, 0.0);
    imageStore(depths, 2 * (int(map.firstRay) + ray), value);
    imageStore(depths, 2 * (int(map.firstRay) + (ray == 0 ? int(map.rayCount) : ray)) - 1, value);
}
