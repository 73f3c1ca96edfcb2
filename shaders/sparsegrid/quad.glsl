// A vertex shader that draws one quad for each page of a sparse grid. See sparsegrid/filter.glsl.
#include "lib/lens.glsl"
#include "sparsegrid/page.glsl"

struct SparseGridQuad {
    vec2 minCorner; // in world units, relative to the view's center
    vec2 maxCorner;
    int pageIndex;
};

layout(binding = 0) readonly buffer Quads { SparseGridQuad quads[]; };
layout(push_constant) uniform SparseGridViewPush { Lens lens; };

layout(location = 0) noperspective out vec2 positionInPage; // in cells
layout(location = 1) flat out int pageIndex;

void main() {
    SparseGridQuad quad = quads[gl_VertexIndex / 4];
    vec2 corner = quadCorner(gl_VertexIndex);
    positionInPage = corner * float(PAGE_CELLS);
    pageIndex = quad.pageIndex;
    gl_Position = offsetToClip(lens, mix(quad.minCorner, quad.maxCorner, equal(corner, vec2(1.0))));
}
