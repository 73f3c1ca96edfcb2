#version 460
// Applies each page's queued operations, in order. Coordinates are in texels from the page's corner.
#include "lib/table.glsl"
#include "lib/noise.glsl"
#include "lib/plane.glsl"
#include "sparsegrid/page.glsl"
#include "stain/texel.glsl"

const int STAIN_BLOCK_SIDE = 8; // shared with Go: a workgroup paints a square block of a page

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const uint STAIN_PAINT_MARK = 0; // shared with Go
// A rectangle of filled tiles. The next STAIN_ERASE_TILE preserves the texels that are nearer to this rectangle.
const uint STAIN_KEEP_TILES = 1; // shared with Go
// The rectangle of an emptied tile. It erases the texels within the distance xAxis.x of it.
const uint STAIN_ERASE_TILE = 2; // shared with Go

struct StainOperation {
    vec4 color;
    vec2 center;
    vec2 xAxis; // the ellipse's unit x axis
    vec2 radii; // the half size of the ellipse or the rectangle
    uint seed;
    uint kind;
};

struct StainJob {
    int page;
    uint block; // column | row << 8 | isInitialized << 16; an uninitialized page reads as transparent
    uint firstOperation;
    uint endOperation;
};

TABLE(0, StainJob, jobs)
TABLE(1, StainOperation, operations)
layout(binding = 3, r32ui) uniform uimageBuffer texels;

layout(constant_id = 0) const bool HAS_ERASURES = false;
layout(push_constant) uniform StainPush { uint jobCount; };

// Returns the premultiplied color of a mark: an ellipse whose edge and brightness are modulated by noise.
vec4 shadeMark(StainOperation mark, vec2 point) {
    vec2 unitOffset = inverseRotate(point - mark.center, mark.xAxis) / mark.radii;
    if (!((length(unitOffset) - 1.0) * min(mark.radii.x, mark.radii.y) <= 0.5)) {
        return vec4(0.0); // the common case
    }
    float noise = valueNoise(ivec2(0), 2.2 * unitOffset, mark.seed);
    float edgeDistance = (1.0 - 0.45 * noise - length(unitOffset)) * min(mark.radii.x, mark.radii.y);
    return mark.color * vec4(vec3(1.0 - 0.3 * noise), 1.0) * clamp(edgeDistance + 0.5, 0.0, 1.0);
}

void main() {
    if (workgroup() >= jobCount) {
        return;
    }
    const float FAR = 1e30, TIE_TOLERANCE = 1e-3;
    StainJob job = jobsAt(workgroup());
    ivec2 block = ivec2(job.block, job.block >> 8) & 0xff;
    int lane = int(gl_LocalInvocationIndex);
    ivec2 texel = block * STAIN_BLOCK_SIDE + ivec2(lane % STAIN_BLOCK_SIDE, lane / STAIN_BLOCK_SIDE);
    if (max(texel.x, texel.y) >= PAGE_SIDE) {
        return;
    }
    vec4 color = unpackSample(job.block >> 16 != 0 ? imageLoad(texels, toSampleIndex(job.page, texel)).x : 0);
    float keptDistance = FAR; // to the nearest STAIN_KEEP_TILES rectangle since the last erasure
    for (uint i = job.firstOperation; i < job.endOperation; i++) {
        StainOperation operation = operationsAt(i);
        if (!HAS_ERASURES || operation.kind == STAIN_PAINT_MARK) {
            vec4 markColor = shadeMark(operation, vec2(texel));
            color = markColor + color * (1.0 - markColor.a);
        } else {
            float rectDistance = length(max(abs(vec2(texel) - operation.center) - operation.radii, 0.0));
            bool isErasure = operation.kind == STAIN_ERASE_TILE;
            float maxDistance = min(operation.xAxis.x, keptDistance + TIE_TOLERANCE);
            color = isErasure && rectDistance <= maxDistance ? vec4(0.0) : color;
            keptDistance = isErasure ? FAR : min(keptDistance, rectDistance);
        }
    }
    imageStore(texels, toSampleIndex(job.page, texel), uvec4(packSample(color)));
}
