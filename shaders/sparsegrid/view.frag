#version 460
// Renders a sparse grid whose samples each hold two 16-bit unorm values.

vec4 unpackSample(uint bits) {
    return vec4(unpackUnorm2x16(bits), 0.0, 0.0);
}

#include "sparsegrid/filter.glsl"

layout(location = 0) out vec4 result;

void main() {
    result = filterSamples();
}
