// The inputs and functions that the built-in and custom sprite fragment shaders have in common.
#include "engine/paint.glsl"
#include "engine/quad_instance.glsl"
#include "lib/srgb.glsl"

layout(constant_id = 0) const bool NORMAL_MAPPED = false;
layout(constant_id = 1) const bool MIPMAPPED = false; // false for the atlas

layout(binding = 1) uniform sampler2D spriteTexture;
layout(binding = 2) uniform sampler2D spriteNormalMap;

// sprite_vertex.glsl describes these.
layout(location = 0) noperspective in vec2 uv;
layout(location = 1) flat in vec4 uvLimits;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec4 flagsAndNormalOffset;
layout(location = 4) flat in vec4 tangentFrame;

layout(location = 0) out vec4 result;

// Returns the factor by which the normal map scales the light: 1 for a flat surface.
float computeDiffuseFactor(vec2 colorUv) {
    vec2 normalUv = (colorUv / uvPerTexel + flagsAndNormalOffset.zw) * uvPerNormalTexel;
    vec3 normal = toStoredValues(textureLod(spriteNormalMap, normalUv, mipLevel)) * (255.0 / 127.0) - 128.0 / 127.0;
    vec2 screenNormal = normal.x * tangentFrame.xy - normal.y * tangentFrame.zw; // green is up, and screen y is down
    return max(normal.z + dot(screenNormal, lightDirectionAt(ivec2(gl_FragCoord.xy))), 0.0);
}

// Clamps to half a texel inside the sprite's region, so that adjacent regions never bleed in.
vec2 clampToRegion(vec2 sampleUv) {
    return min(max(sampleUv, uvLimits.xy), uvLimits.zw);
}

// Returns the tinted, unlit color.
vec4 sampleSpriteColor(vec2 sampleUv) {
    return color * (MIPMAPPED ? textureLod(spriteTexture, sampleUv, mipLevel) : texture(spriteTexture, sampleUv));
}

// Applies the sprite's lighting, normal map and visibility mask to a premultiplied color.
vec4 litAsSprite(vec4 unlitColor) {
    float diffuseFactor = NORMAL_MAPPED ? computeDiffuseFactor(clampToRegion(uv)) : 1.0;
    return applyPaint(unlitColor, flagsAndNormalOffset.xy, diffuseFactor, lens.size, ditherAmplitude);
}
