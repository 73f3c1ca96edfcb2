#version 460
// Computes the height of each bar of a traveling sine wave, as a fraction of the view's height.
layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const uint BAR_COUNT = 40; // shared with Go

layout(binding = 0) writeonly buffer Heights { float heights[]; };
layout(push_constant) uniform WavePush { float time; };

void main() {
    uint bar = invocation();
    if (bar < BAR_COUNT) {
        heights[bar] = 0.3 + 0.2 * sin(0.4 * float(bar) + 3.0 * time);
    }
}
