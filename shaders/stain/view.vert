#version 460
// Draws one quad for each page of a stained surface.
#include "lib/lens.glsl"
#include "sparsegrid/page.glsl"

// The corners are offsets from lens.center, in world units.
struct StainQuad {
    vec2 topLeft;
    vec2 topRight;
    vec2 bottomLeft;
    vec2 bottomRight;
    int page;
};

layout(binding = 0) readonly buffer Quads { StainQuad quads[]; };
layout(push_constant) uniform StainViewPush { Lens lens; };

layout(location = 0) noperspective out vec2 positionInPage; // in cells
layout(location = 1) flat out int pageIndex;

void main() {
    StainQuad quad = quads[gl_VertexIndex / 4];
    vec2 corner = quadCorner(gl_VertexIndex);
    positionInPage = corner * float(PAGE_CELLS);
    pageIndex = quad.page;
    vec2 top = corner.x == 0.0 ? quad.topLeft : quad.topRight;
    vec2 bottom = corner.x == 0.0 ? quad.bottomLeft : quad.bottomRight;
    gl_Position = offsetToClip(lens, corner.y == 0.0 ? top : bottom);
}
