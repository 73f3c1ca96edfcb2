#version 460
// Blends fog over the view. The light is read at full resolution, so shadows in the fog stay sharp.
#include "fog/composite.glsl"
#include "fog/density.glsl"
#include "lib/cover.glsl"
#include "lib/view_textures.glsl"

layout(constant_id = 3) const bool HAS_NOISE_TEXTURE = false;
layout(constant_id = 8) const bool HAS_AREA = false;

layout(binding = 3) uniform sampler2D noiseTexture;

layout(location = 0) noperspective in vec2 position;
layout(location = 1) noperspective in vec2 noiseUv;
layout(location = 2) noperspective in vec2 viewUv;

// Returns the coverage of the feathered area, from the signed distance to a rounded rectangle.
float computeAreaCoverage() {
    vec2 excess = abs(position - areaCenter) - areaHalfSize + areaCornerRadius;
    float depth = areaCornerRadius - length(max(excess, 0.0)) - min(max(excess.x, excess.y), 0.0);
    return smoothstep(0.0, 1.0, depth * inverseFeather);
}

void main() {
    float density = HAS_NOISE_TEXTURE ? texture(noiseTexture, noiseUv).x : computeDensity(position);
    vec4 light = lightAt(coverPixel());
    float opacity = clamp(density * opacityGain + opacityBias, 0.0, 1.0)
        * (HAS_AREA ? computeAreaCoverage() : 1.0)
        * (1.0 - fogClearAt(viewUv));
    vec4 fog = color * opacity;
    if (HAS_LIGHT) {
        fog *= exp2(-dissipationWeight * light.a) * vec4(mix(vec3(1.0), light.rgb, lightWeight), 1.0);
    }
    cover(fog);
}
