#version 460
// Inserts the particles into the spatial hash of the neighbor search.
#define GRID_INSERTION
#include "particles/sph/sph.glsl"

layout(binding = 1, rgba32ui) uniform readonly uimageBuffer fluidParticles;
layout(binding = 6, rgba32f) uniform readonly imageBuffer origins;

void main() {
    int self = int(invocation());
    vec2 origin = imageLoad(origins, min(self, fluidCount - 1)).xy;
    if (self < fluidCount && origin.x != NO_POSITION) {
        insertParticle(grid, predictMidpoint(origin, imageLoad(fluidParticles, self)), self);
    }
}
