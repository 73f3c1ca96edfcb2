#version 460
// A sprite shader that adds an emissive outline. spriteValues holds Shading.Values.
#include "engine/shaded.glsl"

void main() {
    vec4 outlineColor = spriteValues[0];
    float outlineWidth = spriteValues[1].x;

    // Dilate the sprite's alpha by sampling it in eight directions.
    float dilatedAlpha = 0.0;
    for (int i = 0; i < 8; i++) {
        vec2 direction = heading(float(i) * PI / 4.0);
        dilatedAlpha = max(dilatedAlpha, spriteAt(outlineWidth * direction).a);
    }

    // Composite the sprite over the outline, with premultiplied alpha.
    vec4 spriteColor = litAsSprite(spriteAt(vec2(0.0)));
    result = spriteColor + emissive(outlineColor * dilatedAlpha) * (1.0 - spriteColor.a);
}
