#version 460
// Adds a beam segment's core and halo. The coverages of two segments sum to 1 across their join, so it is invisible.
#include "beam/ray.glsl"

layout(location = 0) noperspective in vec4 segmentCoords; // see ray.vert
layout(location = 1) flat in vec4 colorAndLength;
layout(location = 0) out vec4 result;

void main() {
    float segmentDistance =
        length(vec2(segmentCoords.x - clamp(segmentCoords.x, 0.0, colorAndLength.w), segmentCoords.y));
    float coverage = max(clamp(0.5 + segmentCoords.z, 0.0, 1.0) - clamp(0.5 + segmentCoords.w, 0.0, 1.0), 0.0);
    float core = coreOpacity * clamp(0.5 + (coreRadius - segmentDistance) / unitsPerPixel, 0.0, 1.0);
    float halo = max(1.0 - segmentDistance / glowRadius, 0.0);
    halo *= halo;

    vec3 color = colorAndLength.rgb;
    float power = color.r + color.g + color.b;
    vec3 emission = color * (5.0 * core + halo * (0.6 + 1.2 * halo * halo));
    float whiteness = 0.4 * core * power * min(power, 1.0); // desaturates the core of a strong beam
    result = vec4(coverage * (emission + whiteness), 0.0);
}
