// Samples the signed distance field (SDF) of a solid.Field. Reserves bindings 5 and 6.
#ifndef FIELD_GLSL
#define FIELD_GLSL
#include "sparsegrid/page.glsl"

// The rectangle of resident pages that solid.Field.EnsurePages returns.
struct FieldWindow {
    ivec2 firstPage;
    ivec2 pageCount;
    int tableOffset; // of its first page in fieldPages
    float spacing;   // between samples, in world units
};

layout(binding = 5, r32ui) uniform readonly uimageBuffer fieldPages;
layout(binding = 6, r32f) uniform readonly imageBuffer field;

// Returns the signed distance at the sample nearest to point. The error is at most 0.71 * window.spacing.
float sampleDistanceField(FieldWindow window, vec2 point) {
    ivec2 sampleCoord = ivec2(floor(point / window.spacing + 0.5)) - window.firstPage * PAGE_CELLS;
    sampleCoord = clamp(sampleCoord, ivec2(0), window.pageCount * PAGE_CELLS);
    ivec2 page = min(sampleCoord / PAGE_CELLS, window.pageCount - 1);
    int pageIndex = int(imageLoad(fieldPages, window.tableOffset + page.y * window.pageCount.x + page.x).x);
    return imageLoad(field, toSampleIndex(pageIndex, sampleCoord - page * PAGE_CELLS)).x;
}

#endif
