#version 460
// Filters a page's texels bilinearly, and applies the view's light.
#include "lib/lit_output.glsl"
#include "lib/view_textures.glsl"
#include "stain/texel.glsl"

#include "sparsegrid/filter.glsl"

layout(location = 0) out vec4 result;

void main() {
    result = filterSamples() * vec4(lightAt(ivec2(gl_FragCoord.xy)).rgb, 1.0);
    result = ditherLit(result);
}
