#version 460
// Shades water in top view, over the pages of the signed distance field of its shape.

// sparsegrid/filter.glsl calls this.
vec4 unpackSample(uint bits) {
    return vec4(uintBitsToFloat(bits));
}

#include "lib/lit_output.glsl"
#include "lib/lens.glsl"
#include "lib/view_textures.glsl"
#include "lib/srgb.glsl"
#include "sparsegrid/filter.glsl"

// Colors are premultiplied linear, and lengths are in world units. See water.LakeLook.
layout(binding = 2) uniform LakeParams {
    vec4 shallowColor;
    vec4 deepColor;
    vec4 causticColor;
    vec4 foamColor;
    vec4 causticTiling; // the uv at lens.center (xy), the uv per world unit (z) and the mip level (w)
    vec4 rippleTiling;
    vec3 ambient;
    float specular;
    float shallowsWidth;
    float foamWidth;
    float maxDisplacement; // of the caustics
    float unitsPerPixel;
    float foamPhase; // from 0 to 1
};

layout(binding = 3) uniform sampler2D caustics;
layout(binding = 4) uniform sampler2D ripples;
layout(push_constant) uniform SparseGridViewPush { Lens lens; };
layout(location = 0) out vec4 result;

vec4 sampleTiled(sampler2D image, vec4 tiling, vec2 offset) {
    return textureLod(image, tiling.xy + offset * tiling.z, tiling.w);
}

// Returns the coverage of a band of foam at the shore, and of a line that approaches it and fades out.
float computeFoamCoverage(float shoreDistance, float ripple) {
    // Distances are in multiples of width.
    float width = max(foamWidth, 1e-6);
    float rippledDistance = shoreDistance / width + 0.8 * ripple;
    float edgeWidth = 0.08 + unitsPerPixel / width;
    float lineDistance = 2.6 - 1.8 * foamPhase;
    float band = clamp((0.8 - rippledDistance) / edgeWidth, 0.0, 1.0);
    float line = clamp((0.14 - abs(rippledDistance - lineDistance)) / edgeWidth, 0.0, 1.0);
    return max(band, line * 2.4 * foamPhase * (1.0 - foamPhase));
}

void main() {
    float shoreDistance = -filterSamples().x; // positive in the water
    if (shoreDistance < -unitsPerPixel) {
        discard;
    }
    vec2 offset = pixelToOffset(lens, gl_FragCoord.xy);
    vec2 ripple = 2.0 * toStoredValues(sampleTiled(ripples, rippleTiling, offset)).rb - 1.0;
    vec4 caustic = sampleTiled(caustics, causticTiling, offset + maxDisplacement * ripple);

    float depth = smoothstep(0.0, 1.0, shoreDistance / shallowsWidth * (1.0 + 0.15 * ripple.x) * 1.2);
    vec4 color = mix(shallowColor, deepColor, depth);
    color.rgb += causticColor.rgb * caustic.rgb * (1.0 - 0.7 * depth);

    vec4 foam = foamColor * computeFoamCoverage(shoreDistance, ripple.y) * min(foamWidth / unitsPerPixel, 1.0);
    color = foam + color * (1.0 - foam.a);

    vec3 light = lightAt(ivec2(gl_FragCoord.xy)).rgb;
    color.rgb *= light;
    if (HAS_LIGHT) {
        color.rgb += specular * max(light - ambient, 0.0) * caustic.g * smoothstep(0.0, 0.5, ripple.x - ripple.y);
    }
    result = color * clamp(0.5 + shoreDistance / unitsPerPixel, 0.0, 1.0);
    result = ditherLit(result);
}
