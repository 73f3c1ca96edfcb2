#version 460
// Blends a layer of particles over the scene in sRGB, as an 8-bit UNORM framebuffer would have blended each of them.
#include "lib/cover.glsl"
#include "particles/premultiplied.glsl"

layout(binding = 2) uniform sampler2D layer;
layout(push_constant) uniform ParticleSrgbCompositePush { vec2 uvPerPixel; };

void main() {
    vec4 layerColor = textureLod(layer, (vec2(coverPixel()) + 0.5) * uvPerPixel, 0.0);
    vec4 sceneColor = coverUnder();
    if (COVER_MODE == COVER_BLEND) {
        cover(decodePremultiplied(layerColor));
        return;
    }
    if (layerColor != vec4(0.0)) {
        vec4 sceneSRGB = encodePremultiplied(sceneColor);
        // Channels saturate at 1, or at the scene's value where that is larger.
        sceneColor = decodePremultiplied(min(layerColor + sceneSRGB * (1.0 - layerColor.a), max(sceneSRGB, 1.0)));
    }
    replaceWith(sceneColor);
}
