#version 460
// Positions one corner of one segment of a trail, a ribbon that narrows and fades toward its tail.
#include "particles/trail.glsl"

layout(binding = 0, rgba32ui) uniform readonly uimageBuffer records;

layout(location = 0) noperspective out vec4 color;
layout(location = 1) noperspective out vec2 offsetAndHalfWidth; // in pixels; the offset is from the center line
layout(location = 2) noperspective out vec2 viewUv;

// Point 0 is the head, and the samples follow, newest first.
vec2 loadPointPixel(int poolSlot, int pointIndex) {
    int ringIndex = getRingIndex(pointIndex - 1);
    uvec4 pair = imageLoad(records, pointIndex == 0 ? getHeadTexel(poolSlot) : getPointTexel(poolSlot, ringIndex));
    vec2 position = uintBitsToFloat(pointIndex == 0 || ringIndex % 2 == 0 ? pair.xy : pair.zw);
    return params.originPixel + rotate(position - params.origin, params.xAxis);
}

// Returns a point's time, clamped to the particle's life. The positions of the samples are clamped in the same way.
float getPointTime(TrailHeader trail, int pointIndex) {
    float time = pointIndex == 0 ? 0.0 : getSampleTime(pointIndex - 1);
    return max(min(time, getSecondsSince(getSpawnTick(trail.particleHeader))), getSecondsSince(trail.headTick));
}

void main() {
    int poolSlot = firstPoolSlot + gl_VertexIndex / (4 * TRAIL_POINTS);
    int segment = gl_VertexIndex / 4 % TRAIL_POINTS;
    vec2 corner = quadCorner(gl_VertexIndex);
    TrailHeader trail = decodeTrailHeader(imageLoad(records, getHeaderTexel(poolSlot)));
    // The color and size are those at the head, so a dead particle's trail keeps its last ones.
    ParticleRenderParams headParams = params;
    headParams.clock.currentTick = trail.headTick;
    Appearance particle = computeAppearance(headParams, trail.particleHeader, vec4(0.0));

    // A central difference. Point 1 may coincide with the head, so the later point is at least 2.
    int pointIndex = segment + int(corner.x);
    vec2 tangent = loadPointPixel(poolSlot, clamp(pointIndex + 1, 2, TRAIL_POINTS))
        - loadPointPixel(poolSlot, max(pointIndex - 1, 0));

    float fade = max(1.0 - getPointTime(trail, pointIndex) / trailSeconds, 0.0);
    float width = particle.size * fade;
    // A ribbon under one pixel wide is drawn one pixel wide, and dimmer.
    color = vec4(particle.color, isAlphaBlended * loadAlpha(particle)) * fade * min(width, 1.0);
    float halfWidth = 0.5 * max(width, 1.0);
    float offset = (2.0 * corner.y - 1.0) * (halfWidth + 0.5);
    offsetAndHalfWidth = vec2(offset, halfWidth);
    vec2 pixel = loadPointPixel(poolSlot, pointIndex)
        + offset * perpendicular(tangent) * inversesqrt(dot(tangent, tangent) + 1e-9);
    viewUv = 0.5 * pixel * clipPerPixel;
    bool isVisible = isOccupied(trail.particleHeader) && particle.size > 0.0
        && getPointTime(trail, segment + 1) > getPointTime(trail, segment);
    gl_Position = vec4(isVisible ? 2.0 * viewUv - 1.0 : vec2(-2.0), 0.0, 1.0);
}
