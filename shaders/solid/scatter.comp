#version 460
// Writes 16-byte values to scattered elements of a buffer. No index appears twice.
layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

layout(binding = 0) readonly buffer Indices { int indices[]; };
layout(binding = 1) readonly buffer Values { uvec4 values[]; };
layout(binding = 2, rgba32ui) uniform writeonly uimageBuffer target;
layout(push_constant) uniform SolidScatterPush { uint count; };

void main() {
    if (invocation() < count) {
        imageStore(target, indices[invocation()], values[invocation()]);
    }
}
