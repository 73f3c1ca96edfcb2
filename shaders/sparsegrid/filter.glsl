// Bilinear filtering of a sparse grid, for a fragment shader whose vertex shader has the outputs of
// sparsegrid/quad.glsl. Define `vec4 unpackSample(uint)` before including this file.
#include "sparsegrid/page.glsl"

layout(binding = 1, r32ui) uniform readonly uimageBuffer samples;

layout(location = 0) noperspective in vec2 positionInPage; // in cells
layout(location = 1) flat in int pageIndex;

vec4 loadGridSample(int index) {
    return unpackSample(imageLoad(samples, index).x);
}

// Returns the grid's value at this fragment.
vec4 filterSamples() {
    ivec2 cell = clamp(ivec2(positionInPage), 0, PAGE_CELLS - 1);
    vec2 fraction = positionInPage - vec2(cell);
    int index = toSampleIndex(pageIndex, cell);
    vec4 top = mix(loadGridSample(index), loadGridSample(index + 1), fraction.x);
    vec4 bottom = mix(loadGridSample(index + PAGE_SIDE), loadGridSample(index + PAGE_SIDE + 1), fraction.x);
    return mix(top, bottom, fraction.y);
}
