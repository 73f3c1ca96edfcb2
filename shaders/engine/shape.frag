#version 460
// Computes a shape's antialiased coverage from its signed distance.
#include "engine/paint.glsl"
#include "engine/quad_instance.glsl"

layout(constant_id = 0) const bool IS_PATH = false;
layout(constant_id = 1) const bool HAS_ROUNDED_BOX = true;

layout(binding = 1, rgba32f) uniform readonly imageBuffer edges;

layout(location = 0) noperspective in vec2 localPosition;
layout(location = 1) flat in vec4 params;
layout(location = 2) flat in vec4 color;
layout(location = 3) flat in vec2 paintFlags;
layout(location = 4) flat in vec3 coverageBand;

layout(location = 0) out vec4 result;

float boxDistance() {
    vec2 excess = abs(localPosition) - params.xy + params.z;
    float maxExcess = max(excess.x, excess.y);
    // With no corner radius, the Chebyshev distance keeps the corners of a stroke square.
    return !HAS_ROUNDED_BOX || params.z == 0.0 ? maxExcess : length(max(excess, 0.0)) + min(maxExcess, 0.0) - params.z;
}

// The sign follows the even-odd rule.
float pathDistance() {
    float minSquaredDistance = 1e30;
    bool isInside = false;
    for (int i = int(params.x); i < int(params.x + params.y); i++) {
        vec4 edge = imageLoad(edges, i) - localPosition.xyxy;
        vec2 nearest = nearestOnSegment(vec2(0.0), edge.xy, edge.zw);
        minSquaredDistance = min(minSquaredDistance, dot(nearest, nearest));
        bool crossesRow = (edge.y > 0.0) != (edge.w > 0.0);
        isInside = isInside != (crossesRow && (cross2(edge.xy, edge.zw) > 0.0) == (edge.w > 0.0));
    }
    return isInside ? -sqrt(minSquaredDistance) : sqrt(minSquaredDistance);
}

void main() {
    float depthInside = 0.5 - coverageBand.x * (IS_PATH ? pathDistance() : boxDistance()); // in pixels
    float coverage = clamp(depthInside + coverageBand.y, 0.0, 1.0) - clamp(depthInside - coverageBand.z, 0.0, 1.0);
    result = applyPaint(color * coverage, paintFlags, 1.0, lens.size, ditherAmplitude);
}
