// For compute shaders with one invocation per ray of a batch of shadow maps.
#include "lib/table.glsl"
#include "light/shadow_map.glsl"

layout(local_size_x = SHADOW_RAY_GROUP_SIZE) in;
#include "lib/dispatch.glsl"

// Positions and lengths are in world units.
struct ShadowMap {
    vec2 origin;
    float maxDistance;
    float penetration; // light.Source.Depth
    uint lightIndex;
    uint firstRay; // in the batch
    uint rayCount;
    uint sectorStart; // the index of the first ray within a full turn, counted from pseudo-angle 0
    uvec2 padding;
    uint raysPerTurn;
};

TABLE(0, ShadowMap, shadowMaps)

// Finds this invocation's shadow map and its ray index within that map. Returns false if it has no ray.
bool findRay(uint shadowMapCount, out ShadowMap map, out int ray) {
    uint mapIndex;
    FIND_LAST(mapIndex, shadowMapCount, shadowMapsAt(i).firstRay <= workgroup() * SHADOW_RAY_GROUP_SIZE)
    map = shadowMapsAt(mapIndex);
    ray = int(invocation() - map.firstRay);
    return ray < map.rayCount;
}
