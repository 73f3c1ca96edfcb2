#version 460
// Covers each beam segment and its halo with one quad.
#include "beam/ray.glsl"

struct BeamSegment {
    vec4 power; // in linear RGB
    vec2 from;
    vec2 to;
    // The forward unit normal of the line that bisects the join at each end, or zero for a round cap.
    vec2 startMiter;
    vec2 endMiter;
};

layout(binding = 0) readonly buffer Segments { BeamSegment segments[]; };

// xy: the position along and across the segment. zw: the signed distances past its two miter lines, in pixels.
layout(location = 0) noperspective out vec4 segmentCoords;
layout(location = 1) flat out vec4 colorAndLength;

// Any distance in pixels that is outside a miter line's antialiased band.
const float UNCLIPPED = 9.0;

void main() {
    BeamSegment segment = segments[gl_VertexIndex / 4];
    float segmentLength = distance(segment.from, segment.to);
    vec2 axis = segmentLength > 0.0 ? (segment.to - segment.from) / segmentLength : vec2(1.0, 0.0);
    vec2 corner = quadCorner(gl_VertexIndex);
    segmentCoords.xy = mix(vec2(-glowRadius), vec2(segmentLength + glowRadius, glowRadius), corner);
    vec2 offset = rotate(segmentCoords.xy, axis);
    segmentCoords.z = segment.startMiter == vec2(0.0) ? UNCLIPPED : dot(offset, segment.startMiter) / unitsPerPixel;
    segmentCoords.w = segment.endMiter == vec2(0.0)
        ? -UNCLIPPED
        : dot(offset - segmentLength * axis, segment.endMiter) / unitsPerPixel;
    colorAndLength = vec4(segmentLength > 0.0 ? brightness * segment.power.rgb : vec3(0.0), segmentLength);
    gl_Position = offsetToClip(lens, segment.from - lens.center + offset);
}
