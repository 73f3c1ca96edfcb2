#version 460
// Grades the scene's sRGB values. A color brighter than white is scaled into the LUT's range, and back.
#include "grade/table.glsl"
#include "lib/cover.glsl"
#include "lib/view_textures.glsl"

layout(constant_id = 2) const bool HAS_SHAPER = true;
layout(constant_id = 3) const bool HAS_LAMPS = false;
layout(constant_id = 8) const bool HAS_UNLIT_SCENE = false;
layout(constant_id = 9) const bool QUANTIZED = false; // round the input to 8-bit levels, and keep every change
layout(constant_id = 10) const bool DITHERED = false;
layout(constant_id = 11) const bool HAS_NEXT = false; // blend toward nextTable

layout(binding = 2) uniform GradeSettings {
    LutTable table;
    LutTable nextTable;
    LutTable lampTable;
    vec3 ambient;
    float inverseLampLight;
    float strength;
    float nextWeight;
    float unlitColorWeight; // 0 if the colors of unlitScene are not comparable with the scene's
};
layout(binding = 3, rg32ui) uniform readonly uimageBuffer texels;
layout(binding = 4, rg32ui) uniform readonly uimageBuffer lampTexels;
layout(binding = 5) uniform sampler2D unlitScene;
layout(binding = 6, rg32ui) uniform readonly uimageBuffer nextTexels;

DEFINE_LOOKUP(lookUp, texels, HAS_SHAPER)
DEFINE_LOOKUP(lookUpNext, nextTexels, HAS_SHAPER)
DEFINE_LOOKUP(lookUpLamp, lampTexels, HAS_SHAPER)

// A change of fewer 8-bit levels than this is the rounding error of the LUT's half floats.
const float MIN_CHANGE = 0.15;

float maxChannel(vec3 color) {
    return max(color.r, max(color.g, color.b));
}

// Returns the fraction of the pixel that comes from lit layers. It is measured by luminance, or by coverage where
// the luminance is near 0 or unknown.
float computeLitFraction(vec3 linear) {
    if (!HAS_UNLIT_SCENE) {
        return 1.0;
    }
    const float minLuminance = 1e-4;
    const float rounding = 0.002; // the relative error of half floats
    vec4 unlit = texelFetch(unlitScene, coverPixel(), 0);
    float coverage = 1.0 - unlit.a;
    float brightness =
        (luminance(linear - unlit.rgb) + minLuminance * coverage) / (luminance(linear) + minLuminance);
    return clamp(mix(coverage, brightness * (1.0 + rounding) - rounding, unlitColorWeight), 0.0, 1.0);
}

void main() {
    vec4 sceneColor = coverUnder();
    vec3 linear = clamp(sceneColor.rgb, 0.0, 65504.0);
    // Unpremultiply. Additive color over transparency counts as having the minimum alpha that can represent it.
    float scale = max(min(sceneColor.a, 1.0), maxChannel(linear));
    vec3 color = encodeUnitSRGB(linear * (1.0 / max(scale, 1e-6)));
    if (QUANTIZED) {
        // Devices decode sRGB only to the nearest level, and a steep LUT would magnify the error.
        color = round(255.0 * color) / 255.0;
    }
    vec3 graded = clamp(lookUp(table, color), 0.0, 1.0);
    if (HAS_NEXT) {
        graded = mix(graded, clamp(lookUpNext(nextTable, color), 0.0, 1.0), nextWeight);
    }
    float changedByLight = 0.0;
    if (HAS_LIGHT) {
        vec3 incident = lightAt(coverPixel()).rgb;
        float lit = computeLitFraction(linear);
        changedByLight = lit * float(incident != vec3(1.0));
        float lampFraction = clamp(maxChannel(incident - ambient) * inverseLampLight, 0.0, 1.0);
        if (HAS_LAMPS) {
            float weight = lit * lampFraction * (2.0 - lampFraction);
            graded = mix(graded, clamp(lookUpLamp(lampTable, color), 0.0, 1.0), weight);
        }
    }
    graded = mix(color, graded, strength);
    vec3 change = max(clamp(4.0 * (255.0 * abs(graded - color) - MIN_CHANGE), 0.0, 1.0), changedByLight);
    if (DITHERED) {
        // The noise fades out within half a level of black and of white, so that those stay exact.
        vec3 amplitude = min(change * (1.0 / 255.0), 2.0 * min(graded, 1.0 - graded));
        graded += amplitude * ditherNoise(vec2(coverPixel()) + 0.5);
    }
    vec3 result = min(QUANTIZED ? decodeSRGB(graded) : decodeUnitSRGB(graded), 1.0) * scale;
    replaceWith(vec4(QUANTIZED ? result : mix(linear, result, greaterThan(change, vec3(0.0))), sceneColor.a));
}
