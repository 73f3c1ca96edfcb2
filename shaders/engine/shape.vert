#version 460
// Emits the bounding quad of a shape. The fields of its QuadInstance are:
//
//            corner        xAxis, yAxis                        params
//   box      center        the unit x axis, unused             half width, half height, corner radius, stroke width
//   path     first point   a strip's minimum and maximum       first edge index, edge count, 0, stroke width
//                          corners, relative to `corner`
//
// A stroke width of 0 fills the shape.
#include "lib/table.glsl"
#include "engine/quad_instance.glsl"

layout(constant_id = 0) const bool IS_PATH = false;

TABLE(0, QuadInstance, quadInstances)

layout(location = 0) noperspective out vec2 localPosition;
layout(location = 1) flat out vec4 params;
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out vec2 paintFlags;
// Pixels per world unit, and how far the coverage extends outside and inside the shape's edge, in pixels.
layout(location = 4) flat out vec3 coverageBand;

void main() {
    QuadInstance quad = quadInstancesAt(gl_InstanceIndex + gl_VertexIndex / 4);
    vec2 corner = quadCorner(gl_VertexIndex);
    if (IS_PATH) {
        localPosition = mix(quad.xAxis, quad.yAxis, corner);
        gl_Position = offsetToClip(lens, quad.corner - lens.center + localPosition);
    } else {
        localPosition = (2.0 * corner - 1.0) * (quad.params.xy + 0.5 * quad.params.w + 0.5 / length(lens.xAxis));
        gl_Position = offsetToClip(lens, quad.corner - lens.center + rotate(localPosition, quad.xAxis));
    }
    float pixelsPerUnit = length(lens.xAxis);
    float halfStroke = 0.5 * quad.params.w * pixelsPerUnit;
    // A fill is a band as thick as the shape, so a shape that is thinner than a pixel has the correct coverage.
    float fillThickness = IS_PATH ? 1e9 : 2.0 * pixelsPerUnit * min(quad.params.x, quad.params.y);
    coverageBand = vec3(pixelsPerUnit, halfStroke, halfStroke > 0.0 ? halfStroke : fillThickness);
    params = quad.params;
    color = quad.color;
    paintFlags = unpackPaintFlags(quad.flags);
}
