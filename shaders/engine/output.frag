#version 460
// Tone-maps the scene into the render target, for a view whose last item is not a full-screen pass.
#include "lib/cover.glsl"

void main() {
    cover(vec4(0.0));
}
