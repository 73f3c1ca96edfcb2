#version 460
// Adds the splashes from the CPU to the impulses of the next step. See water/row.glsl.
layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

struct SpringSplash {
    int springIndex;
    int impulse;
};

layout(binding = 0) readonly buffer Splashes { SpringSplash splashes[]; };
layout(binding = 1) buffer Impulses { int impulses[]; };

void main() {
    if (invocation() < splashes.length()) {
        atomicAdd(impulses[splashes[invocation()].springIndex], splashes[invocation()].impulse);
    }
}
