#version 460
// A burning sprite. Each point has a burn threshold, from 0 to 1, at which it ignites, chars and dissolves.
// The threshold is a mix of the point's distance from the ignition point, and noise.
#include "engine/shaded.glsl"
#include "lib/noise.glsl"

const float BURN_NOISE_WEIGHT = 0.45; // shared with Go: the weight of the noise in the threshold

layout(constant_id = 2) const bool HAS_PATTERN = false;

layout(binding = 4) uniform BurnParams {
    vec4 flames[3]; // colors, from a flame's edge to its core
    vec4 charColor;
    vec4 edgeColor;
    ivec2 scrollCells;   // the vertical scroll of the coarse (x) and the fine (y) noise: whole cells
    vec2 scrollFraction; // and the remainder
    float grain;         // noise cells per region size
    float inverseEdgeWidth;
};

layout(binding = 5) uniform sampler2D pattern;

// Returns the noise term of the burn threshold.
float sampleDissolveNoise(vec2 position, vec2 cells, uint seed) {
    return HAS_PATTERN ? toStoredValues(texture(pattern, position + toUnitFloat(hash(seed)))).r
                       : clamp(0.5 + 0.6 * perlin(ivec2(0), 1.1 * cells, seed * 5), 0.0, 1.0);
}

// Positions are relative to the ignition point, in units of the burning region's size.
// burn.Fire.drawSprites sets spriteValues:
//   0: the sprite's position (xy), 1 / the region's size, and the flames' height in world units
//   1: flame progress, char progress, the threshold up to which it has dissolved, and the seed
//   2: 1 / the maximum distance, the dissolve edge's intensity, the region's top, and 1 / the flames' height
void main() {
    vec2 position = spritePoint * spriteValues[0].z + spriteValues[0].xy;
    vec2 cells = position * grain;
    float flame = spriteValues[1].x, charred = spriteValues[1].y, dissolved = spriteValues[1].z;
    uint seed = uint(spriteValues[1].w);

    float fine = perlin(ivec2(0, scrollCells.y), cells * vec2(2.3, 1.4) + vec2(0.0, scrollFraction.y), seed * 3);
    float coarse = perlin(ivec2(0, scrollCells.x), cells * vec2(1.0, 0.5) + vec2(0.22 * fine, scrollFraction.x), seed);
    float noise = sampleDissolveNoise(position, cells, seed);
    float threshold = mix(min(length(position) * spriteValues[2].x, 1.0), noise, BURN_NOISE_WEIGHT);

    // Each front starts below threshold 0 and ends above 1, so a progress of 0 or 1 leaves no partial pixels.
    float charWeight = clamp(5.0 * charred - 4.0 * threshold, 0.0, 1.0);
    float edgeDistance = (threshold - dissolved) * inverseEdgeWidth;
    float ignition = clamp(4.0 * (flame - threshold) + flame, 0.0, 1.0)
        * clamp(4.0 * (threshold - dissolved) + 1.0, 0.0, 1.0);
    float flameNoise = clamp(0.52 + 0.45 * coarse + 0.22 * fine, 0.0, 1.0);

    // Flames fade with their height above the region.
    float height = max((spriteValues[2].z - position.y) * spriteValues[2].w, 0.0);
    float heat = min(2.1 * (ignition * flameNoise - 0.44) - 0.8 * height * height, 1.0);
    vec4 albedo = spriteAt(vec2(0.0));
    vec3 charredAlbedo = charColor.rgb * (0.5 * albedo.a + 3.0 * luminance(albedo.rgb));
    float glow = clamp(1.0 - edgeDistance, 0.0, 1.0);
    vec4 body = litAsSprite(vec4(mix(albedo.rgb, charredAlbedo, charWeight * charColor.a), albedo.a));
    body.rgb += emissive(edgeColor * (albedo.a * glow * glow * (0.3 + flameNoise) * spriteValues[2].y)).rgb;
    body *= clamp(8.0 * edgeDistance, 0.0, 1.0);

    // Outside the outline, a flame is drawn if the sprite is opaque at a noise-dependent distance below.
    heat = max(heat, 0.0) * max(albedo.a, spriteAt(vec2(0.1 * fine, flameNoise) * spriteValues[0].w).a);
    vec4 fire = mix(mix(flames[0], flames[1], min(2.0 * heat, 1.0)), flames[2], max(2.0 * heat - 1.0, 0.0));
    fire = emissive(fire * min(6.0 * heat, 1.0));
    result = fire + body * (1.0 - fire.a);
}
