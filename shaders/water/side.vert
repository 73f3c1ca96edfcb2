#version 460
// Draws one quad for each strip, from its highest column down to the bottom of its body.
#include "water/side.glsl"

// xy is in world units from the body's origin. z is in columns from the strip's start.
layout(location = 0) noperspective out vec3 position;
layout(location = 1) flat out int firstColumn;
layout(location = 2) flat out vec4 tint;
layout(location = 3) flat out vec4 borderColor;
layout(location = 4) flat out vec4 packedOptics;
layout(location = 5) flat out vec4 packedShape;
layout(location = 6) flat out float distortionPhase;

void main() {
    WaterStrip strip = strips[gl_VertexIndex / 4];
    WaterBodyParams body = bodies[strip.bodyIndex];
    firstColumn = gl_VertexIndex / 4 * WATER_STRIP_COLUMNS;
    float top = body.depth;
    for (int i = 0; i < WATER_STRIP_COLUMNS; i++) {
        vec2 column = imageLoad(columns, firstColumn + i).xy;
        top = min(top, column.x - (body.halfBorderThickness + unitsPerPixel) * (1.0 + abs(column.y)));
    }
    vec2 corner = quadCorner(gl_VertexIndex);
    position.x = min(strip.startX + corner.x * float(WATER_STRIP_COLUMNS) * unitsPerPixel, body.width);
    position.y = corner.y == 0.0 ? top : body.depth;
    position.z = (position.x - strip.startX) / unitsPerPixel;

    // Snapping x to 1/16 pixel gives adjacent strips identical edges, which prevents cracks.
    precise vec2 offset =
        body.origin + vec2(round(position.x / unitsPerPixel * 16.0) * unitsPerPixel / 16.0, position.y);
    gl_Position = offsetToClip(lens, offset);
    tint = body.tint;
    borderColor = body.borderColor;
    packedOptics = vec4(body.contrast, body.refraction, body.reflection, body.specular);
    packedShape = vec4(body.width, body.depth, body.halfBorderThickness, body.absorption);
    distortionPhase = body.distortionPhase;
}
