#version 460
// Draws a black hole: a black disc and a spiral ring, over the scene distorted toward its center.
#include "beam/hole.glsl"

layout(binding = 0) uniform sampler2D sceneColor;
layout(location = 0) noperspective in vec2 point; // relative to the hole's center
layout(location = 0) out vec4 result;

void main() {
    float radius = max(length(point), 1e-6);
    float relativeRadius = radius / captureRadius;
    float pixelsPerUnit = length(lens.xAxis);
    float falloff = max(1.0 - radius / zoneRadius, 0.0);

    // Gravitational lensing.
    float distortion = min(3.0 * falloff * falloff / (relativeRadius * relativeRadius), 1.0);
    vec2 samplePoint = rotate(point * (1.0 - distortion), heading(1.2 * distortion));
    result = textureLod(sceneColor, (gl_FragCoord.xy + rotate(samplePoint - point, lens.xAxis)) / lens.size, 0.0);
    result.rgb *= 1.0 - 0.85 * falloff * falloff;

    // A bright rim, and two sets of logarithmic spiral arms.
    float angle = atan(point.y, point.x);
    float rimDistance = max(relativeRadius - 1.0, 0.0);
    float logRadius = log2(relativeRadius);
    float phaseAngle = 2.0 * PI * phase;
    float arms = 0.55 + 0.25 * sin(2.0 * angle + 9.0 * logRadius + 5.0 * phaseAngle)
        + 0.2 * sin(5.0 * angle + 23.0 * logRadius + 9.0 * phaseAngle);
    result.rgb += ringColor.rgb * falloff * (2.0 * exp2(-22.0 * rimDistance) + arms * exp2(-3.2 * rimDistance));

    // The antialiased edges of the disc and the zone.
    result = mix(vec4(0.0, 0.0, 0.0, 1.0), result, clamp(0.5 + (radius - captureRadius) * pixelsPerUnit, 0.0, 1.0))
        * clamp((zoneRadius - radius) * pixelsPerUnit, 0.0, 1.0);
}
