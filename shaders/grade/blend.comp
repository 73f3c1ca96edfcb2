#version 460
// Interpolates two 3D LUTs of the same size into one, so that each pixel needs only one lookup.
#include "grade/table.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

layout(binding = 0) uniform GradeBlending {
    LutTable from;
    LutTable to;
    float toWeight;
    int size;
};
layout(binding = 1, rg32ui) uniform readonly uimageBuffer fromTexels;
layout(binding = 2, rg32ui) uniform readonly uimageBuffer toTexels;
layout(binding = 3, rg32ui) uniform writeonly uimageBuffer blended;

DEFINE_LOOKUP(lookUpFrom, fromTexels, false)
DEFINE_LOOKUP(lookUpTo, toTexels, false)

void main() {
    int i = int(invocation());
    if (i < size * size * size) {
        vec3 color = vec3(i % size, i / size % size, i / (size * size)) / float(size - 1);
        vec3 fromColor = clamp(lookUpFrom(from, color), 0.0, 1.0);
        vec3 toColor = clamp(lookUpTo(to, color), 0.0, 1.0);
        color = mix(fromColor, toColor, toWeight);
        imageStore(blended, i, uvec4(packHalf2x16(color.rg), packHalf2x16(color.bb), 0, 0));
    }
}
