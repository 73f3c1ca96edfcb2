#version 460
// For each ray of a light with soft shadows, finds the silhouettes whose penumbras the ray may cross. On each side of
// the ray it stores two: the one whose penumbra is darkest there, and the one that is nearest to the light.
#include "lib/table.glsl"
#include "light/instance.glsl"
#include "light/ray_dispatch.glsl"

layout(binding = 1, rgba32f) uniform readonly imageBuffer depths;
layout(binding = 2, rgba32ui) uniform writeonly uimageBuffer silhouettes;
TABLE(3, LightInstance, lights)
layout(push_constant) uniform LightPenumbraPush { uint shadowMapCount; };

// ray wraps around at both ends of the map.
float loadDepth(ShadowMap map, int ray) {
    int rayCount = int(map.rayCount);
    int wrappedRay = ray < 0 ? ray + rayCount : ray >= rayCount ? ray - rayCount : ray;
    return imageLoad(depths, int(map.firstRay) + wrappedRay).x;
}

// Returns the darkest (x) and the nearest (y) silhouette within maxOffset rays. side is -1 or 1.
uvec2 findSilhouettes(ShadowMap map, int ray, int side, int maxOffset) {
    const float FAR = 1e30;
    uvec2 found = uvec2(packSilhouette(127, FAR));
    float rayDepth = loadDepth(map, ray);
    float previousDepth = rayDepth;
    float minArcLength = FAR; // from the ray to a silhouette, up to a constant factor
    float minDepth = FAR;
    // The threshold follows the ray spacing, so a distant light finds the same silhouettes as a near one.
    float maxDepthRatio = 1.0 - min(0.05, 96.0 / float(map.raysPerTurn));
    for (int offset = 1; offset <= maxOffset; offset++) {
        float depth = loadDepth(map, ray + side * offset);
        // A silhouette is a depth discontinuity toward the light. Along an oblique wall, depth changes gradually.
        bool isSilhouette = depth < min(maxDepthRatio * previousDepth - 2.0, rayDepth);
        if (isSilhouette && depth * float(offset) < minArcLength) {
            minArcLength = depth * float(offset);
            found.x = packSilhouette(side * offset, depth);
        }
        if (isSilhouette && depth < minDepth) {
            minDepth = depth;
            found.y = packSilhouette(side * offset, depth);
        }
        previousDepth = depth;
    }
    // A ray that ends at a silhouette stores that one too, for the pixels between it and the adjacent lit ray.
    bool endsAtSilhouette = rayDepth < maxDepthRatio * loadDepth(map, ray + side) - 2.0;
    found.y = endsAtSilhouette && found.x == found.y ? packSilhouette(0, rayDepth) : found.y;
    return found;
}

void main() {
    ShadowMap map;
    int ray;
    bool hasRay = findRay(shadowMapCount, map, ray);
    int maxOffset = hasRay ? int(lightsAt(map.lightIndex).penumbraRayCount) : 0;
    if (maxOffset > 0) {
        uvec4 found = uvec4(findSilhouettes(map, ray, -1, maxOffset), findSilhouettes(map, ray, 1, maxOffset));
        imageStore(silhouettes, int(invocation()), found);
    }
}
