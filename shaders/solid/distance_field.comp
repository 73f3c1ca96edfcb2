#version 460
// Computes pages of a signed distance field (SDF), with one invocation per sample.
#include "lib/plane.glsl"
#include "sparsegrid/page.glsl"
#include "solid/edges.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

// One page to compute. Its edges are a range of the buffer `edges`, which here has no buckets.
// Coordinates are relative to the page's corner.
struct DistanceFieldJob {
    vec2 anchor;       // a point of the page that is on no edge
    int anchorWinding; // the number of solids that contain anchor
    int pageIndex;
    int firstEdge;
    int endEdge;
};

layout(binding = 0) readonly buffer Jobs { DistanceFieldJob jobs[]; };
layout(binding = 1, r32f) uniform writeonly imageBuffer distances;
layout(push_constant) uniform DistanceFieldPush {
    uint jobCount;
    float spacing;
    float maxDistance;
};

// Returns the change in the winding number that edge contributes along the segment between from and to.
int computeWindingChange(vec4 edge, vec2 from, vec2 to) {
    if (edge.w == CIRCLE_SENTINEL) {
        return int(distance(to, edge.xy) < edge.z) - int(distance(from, edge.xy) < edge.z);
    }
    bool straddles = (cross2(to - from, edge.xy - from) > 0.0) != (cross2(to - from, edge.zw - from) > 0.0);
    vec2 segment = edge.zw - edge.xy;
    return straddles ? int(cross2(segment, to - edge.xy) > 0.0) - int(cross2(segment, from - edge.xy) > 0.0) : 0;
}

void main() {
    if (invocation() >= jobCount * SAMPLES_PER_PAGE) {
        return;
    }
    DistanceFieldJob job = jobs[invocation() / SAMPLES_PER_PAGE];
    ivec2 sampleCoord = toSampleCoord(int(invocation() % SAMPLES_PER_PAGE));
    vec2 point = vec2(sampleCoord) * spacing;
    float minDistance = maxDistance;
    int winding = job.anchorWinding;
    for (int i = job.firstEdge; i < job.endEdge; i++) {
        vec4 edge = imageLoad(edges, i);
        minDistance = min(minDistance, edge.w == CIRCLE_SENTINEL
            ? abs(distance(point, edge.xy) - edge.z)
            : distance(point, nearestOnSegment(point, edge.xy, edge.zw)));
        winding += computeWindingChange(edge, job.anchor, point);
    }
    imageStore(distances, toSampleIndex(job.pageIndex, sampleCoord), vec4(winding > 0 ? -minDistance : minDistance));
}
