#version 460
// Sets each particle's stiffness factor from the damping grid.
#include "particles/sph/sph.glsl"
#include "particles/sph/damping.glsl"

layout(binding = 6, rgba32f) uniform imageBuffer origins;

const float MIN_STIFFNESS_FACTOR = 0.6;
const float MAX_STIFFNESS_FACTOR = 1.2; // keeps the substeps stable

void main() {
    int self = int(invocation());
    vec4 origin = imageLoad(origins, min(self, fluidCount - 1));
    if (self >= fluidCount || origin.x == NO_POSITION) {
        return;
    }
    float factor = 1.0;
    for (int corner = 0; corner < 4; corner++) {
        uint nodeIndex;
        float weight = computeNodeWeight(origin.xy, corner, nodeIndex);
        factor += weight * float(nodes[nodeIndex].power) / float(max(nodes[nodeIndex].energy, 1));
    }
    imageStore(origins, self, vec4(origin.xy, clamp(factor, MIN_STIFFNESS_FACTOR, MAX_STIFFNESS_FACTOR), origin.w));
}
