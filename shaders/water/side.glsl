// The resources that side.vert and side.frag have in common.
#include "lib/lens.glsl"
#include "water/strip.glsl"

layout(binding = 2, rg32f) uniform readonly imageBuffer columns; // the height and the slope, from profile.comp

layout(push_constant) uniform WaterSidePush {
    Lens lens;
    float unitsPerPixel;
    vec3 ambient;
};
