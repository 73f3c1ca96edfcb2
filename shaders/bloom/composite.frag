#version 460
// Adds the summed bloom pyramid to the scene.
#include "lib/cover.glsl"

layout(binding = 2) uniform sampler2D glow;
layout(push_constant) uniform BloomCompositePush {
    vec2 uvPerPixel;
    float strength;
};

void main() {
    cover(strength * texture(glow, (vec2(coverPixel()) + 0.5) * uvPerPixel));
}
