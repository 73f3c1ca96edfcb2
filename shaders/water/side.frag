#version 460
// Shades water in side view, with screen-space refraction and reflection of a copy of the scene color.
#include "lib/lit_output.glsl"
#include "lib/view_textures.glsl"
#include "lib/srgb.glsl"
#include "water/side.glsl"

layout(binding = 3) uniform sampler2D sceneColor;

// See side.vert.
layout(location = 0) noperspective in vec3 position;
layout(location = 1) flat in int firstColumn;
layout(location = 2) flat in vec4 tint;
layout(location = 3) flat in vec4 borderColor;
layout(location = 4) flat in vec4 packedOptics;
layout(location = 5) flat in vec4 packedShape;
layout(location = 6) flat in float distortionPhase;
layout(location = 0) out vec4 result;

const float REFLECTION_FADE_DEPTH = 150.0; // in world units

// Returns the scene's texture coordinates at an offset in world units from this fragment.
vec2 offsetToSceneUv(vec2 offset) {
    return (gl_FragCoord.xy + rotate(offset, lens.xAxis)) / lens.size;
}

// A parabolic approximation of sin(2π · turns).
vec2 approximateSine(vec2 turns) {
    vec2 t = 2.0 * fract(turns) - 1.0;
    return 4.0 * t * (abs(t) - 1.0);
}

// Returns the antialiased coverage of a pixel whose center is signedDistance world units inside an edge.
float computeCoverage(float signedDistance) {
    return clamp(0.5 + signedDistance / unitsPerPixel, 0.0, 1.0);
}

void main() {
    float contrast = packedOptics.x, refraction = packedOptics.y;
    float reflection = packedOptics.z, specular = packedOptics.w;
    float bodyDepth = packedShape.y, halfBorderThickness = packedShape.z, absorption = packedShape.w;

    int columnIndex = clamp(int(position.z), 0, WATER_STRIP_COLUMNS - 1);
    vec2 column = imageLoad(columns, firstColumn + columnIndex).xy;
    float slope = column.y;
    float surfaceY = column.x + slope * (position.z - float(columnIndex) - 0.5) * unitsPerPixel;
    float depth = max(position.y - surfaceY, 0.0);
    float surfaceDistance = (position.y - surfaceY) * inversesqrt(1.0 + slope * slope); // positive in the water
    vec3 light = lightAt(ivec2(gl_FragCoord.xy)).rgb;

    // Refraction: the surface's slope dominates at small depths, and a slow periodic distortion applies at all depths.
    vec2 distortion = approximateSine(vec2(
        position.y / 23.0 + position.x / 310.0 + 2.0 * distortionPhase,
        position.y / 61.0 - position.x / 97.0 - 3.0 * distortionPhase));
    float depthFade = max(1.0 - depth / REFLECTION_FADE_DEPTH, 0.0);
    float slopeWeight = depthFade * depthFade * depthFade * depthFade;
    float refractionOffset = refraction * min(depth / 12.0, 1.0)
        * clamp(0.25 * (distortion.x + distortion.y) + 2.0 * slope * slopeWeight, -1.0, 1.0);
    vec4 refracted = textureLod(sceneColor, offsetToSceneUv(vec2(refractionOffset, 0.0)), 0.0);

    // The tint and the contrast apply in sRGB space. sqrt approximates the sRGB encoding of the light.
    vec3 color = mix(encodeSRGB(max(refracted.rgb, 0.0)), tint.rgb * sqrt(light), tint.a);
    float transmittance = 1.0 - absorption * clamp(position.y / bodyDepth, 0.0, 1.0);
    color = decodeSRGB(max((color - 0.5) * contrast + 0.5, 0.0)) * transmittance;

    // The reflection fades out with depth, and as its source nears the edge of the view.
    vec2 reflectedUv = offsetToSceneUv(vec2(2.0 * refractionOffset, -2.0 * depth - unitsPerPixel));
    vec2 edgeDistance = min(reflectedUv, 1.0 - reflectedUv);
    float edgeFade = clamp(min(edgeDistance.x + 0.05, edgeDistance.y) * 20.0, 0.0, 1.0);
    color = mix(color, textureLod(sceneColor, reflectedUv, 0.0).rgb, reflection * depthFade * depthFade * edgeFade);

    vec4 water = vec4(color, mix(refracted.a, 1.0, tint.a)) * computeCoverage(surfaceDistance);
    float borderCoverage =
        computeCoverage(surfaceDistance + halfBorderThickness) - computeCoverage(surfaceDistance - halfBorderThickness);
    vec4 border = borderColor * vec4(light, 1.0) * borderCoverage;
    result = border + water * (1.0 - border.a);
    if (HAS_LIGHT) {
        // The specular highlight of non-ambient light lies just below the surface, and grows with the slope.
        float surfaceWeight = computeCoverage(surfaceDistance) / (1.0 + depth * depth / 9.0);
        result.rgb += specular * max(light - ambient, 0.0) * surfaceWeight * min(0.15 + 5.0 * abs(slope), 1.5);
    }
    result = ditherLit(result);
}
