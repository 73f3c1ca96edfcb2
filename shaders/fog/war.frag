#version 460
// Blends the fog of war over the view. Visible pixels are exactly unchanged.
#include "lib/cover.glsl"
#include "lib/view_textures.glsl"

layout(push_constant) uniform FogWarPush {
    vec4 unexploredColor;
    vec4 exploredColor;
    vec2 uvPerPixel;
};

void main() {
    vec2 mask = visibilityAt((vec2(coverPixel()) + 0.5) * uvPerPixel);
    float explored = mask.x, visible = mask.y;
    cover(unexploredColor * (1.0 - explored) + exploredColor * (explored - visible));
}
