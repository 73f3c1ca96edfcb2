// Continuous collision detection: finds the first contact of a moving point or disc with the colliders.
//
// The collider buffer has the layout of solid/edges.glsl, with a motion texel after each edge texel:
//   xy  the displacement of the edge's first vertex in this frame
//   z   the tangent of half the angle by which the edge rotates in this frame
//   w   the ID of its solid, negated for a sink
// Edges are at their end-of-frame positions, and a moving edge is listed in every cell that it passes through.
// So a point is tested in the edge's frame of reference, by displacing it along with the edge.
#include "lib/raster.glsl"
#include "solid/edges.glsl"

// The part of the frame that a step simulates, as fractions of the solids' motion in that frame.
struct MotionInterval {
    float remainingAtStart;
    float remainingAtEnd;
    float fractionPerSecond; // 0 in a pause
};

// The motion of a point or disc. Its points are relative to origin, which keeps them precise in a large world.
struct Sweep {
    vec2 origin;
    vec2 from;           // the last point that no static wall separates from the start
    vec2 to;
    vec2 carrierContact; // the last contact with the moving solid that carries it
    float carrierId;     // the ID of that solid, or 0
    float skin;          // see computeSkinWidth
    float radius;
    float stickDistance; // a surface within this distance of the start is a contact at t = 0; 0 unless it sticks
    bool allowsRestingContact; // a surface that it starts on and approaches is a contact, at any speed
};

struct SweepHit {
    float t; // the time of impact, as a fraction of the sweep; above 1 if there is no hit
    vec2 point;
    vec2 normal;
    vec2 displacement;   // of the surface, in this frame
    float depenetration; // the distance along normal that moves point to the skin width
    int texel;           // of the edge
};

// Returns the ID of the solid of the edge at texel, negated for a sink.
float loadSolidId(int texel) {
    return imageLoad(edges, texel + 1).w;
}

// Returns the displacement in this frame of a point that moves rigidly with edge, whose motion texel is edgeMotion.
vec2 computeDisplacement(vec4 edge, vec4 edgeMotion, vec2 point) {
    float tangent = edgeMotion.z;
    return edgeMotion.xy
        + rotate(point - edge.xy + edgeMotion.xy, vec2(-tangent, 1.0) * (2.0 * tangent / (1.0 + tangent * tangent)));
}

// Returns the gap at which point rests on a surface: two to four ULPs of its position, and at least 0.02.
float computeSkinWidth(vec2 point) {
    return max(0.02, max(abs(point.x), abs(point.y)) / 4194304.0);
}

// Replaces hit if the sweep hits the edge at texel earlier.
// isDisc must be true if sweep.radius is above 0. It is a constant, so that points compile without the disc test.
void sweepEdge(int texel, bool isMoving, bool isDisc, Sweep sweep, MotionInterval interval, inout SweepHit hit) {
    vec4 edge = imageLoad(edges, texel);
    vec4 edgeMotion = isMoving ? imageLoad(edges, texel + 1) : vec4(0.0);
    bool isCircle = edge.w == CIRCLE_SENTINEL;
    bool allowsRestingContact = sweep.allowsRestingContact;
    float circleRadius = isCircle ? edge.z : 0.0;
    edge -= sweep.origin.xyxy;
    vec2 displacement = isMoving ? computeDisplacement(edge, edgeMotion, sweep.from) : vec2(0.0);
    vec2 start = isMoving && edgeMotion.w == sweep.carrierId
        ? sweep.carrierContact
        : sweep.from + displacement * (interval.remainingAtStart - interval.remainingAtEnd);
    vec2 from = start - edge.xy + displacement * interval.remainingAtEnd; // relative to the edge's first vertex
    vec2 delta = sweep.to - start;
    float margin = max(sweep.stickDistance, 0.5 * sweep.skin);
    float tolerance = 0.25 * sweep.skin;

    vec2 segment = edge.zw - edge.xy;
    if (isDisc) {
        // A disc that reaches the edge's line beyond a vertex can hit only that vertex, as a circle of radius 0.
        vec2 normal = -perpendicular(segment) * inversesqrt(dot(segment, segment));
        float gap = dot(normal, from) - sweep.radius - margin;
        float approach = -dot(normal, delta);
        float t = gap <= 0.0 ? 0.0 : gap < approach ? gap / approach : 1.0;
        float edgeFraction = dot(from + delta * t, segment) / dot(segment, segment);
        bool isAtVertex = !isCircle && (edgeFraction < 0.0 || edgeFraction > 1.0);
        from -= isAtVertex && edgeFraction > 1.0 ? segment : vec2(0.0);
        isCircle = isCircle || isAtVertex;
        allowsRestingContact = allowsRestingContact && !isAtVertex; // or the disc would catch on seams
    }

    // A circle is treated as its tangent line at the point where the sweep enters it.
    float radius = circleRadius + sweep.radius + margin;
    float inverseSquaredLength = 1.0 / max(dot(delta, delta), 1e-12);
    float tNearest = -dot(from, delta) * inverseSquaredLength;
    vec2 nearest = from + delta * tNearest;
    float halfChord = sqrt(max(radius * radius - dot(nearest, nearest), 0.0) * inverseSquaredLength);
    vec2 outward = isCircle ? from + delta * clamp(tNearest - halfChord, 0.0, 1.0) : -perpendicular(segment);
    float extent = length(outward); // the distance from a circle's center, or the length of a line
    vec2 normal = outward / extent;

    float height = dot(normal, from) - circleRadius;
    float gap = height - sweep.radius;
    float approach = -dot(normal, delta);
    bool isStuck = sweep.stickDistance > 0.0 && gap < margin;
    float tSurface = isStuck ? 0.0 : gap < approach ? max(gap, 0.0) / approach : 1.0;
    float edgeOffset = cross2(normal, from + delta * tSurface);
    bool isResting = allowsRestingContact && gap < 1.25 * sweep.skin;
    bool isWithinEdge = isCircle
        ? extent <= radius + (isResting ? sweep.skin : tolerance)
        : isDisc || edgeOffset >= -tolerance && edgeOffset <= extent + tolerance;
    float t = isStuck ? 0.0 : clamp((gap - sweep.skin) / approach, 0.0, 1.0);
    if (isWithinEdge && height > -tolerance
        && (isStuck || approach > 0.0 && (isResting || gap - approach < margin)) && t < hit.t) {
        hit = SweepHit(t, start + delta * t, normal, displacement, sweep.skin - gap + approach * t, texel);
    }
}

void sweepCell(
    EdgeGrid grid, ivec2 cell, bool isMoving, bool isDisc, Sweep sweep, MotionInterval interval, inout SweepHit hit
) {
    for (ivec2 range = loadEdgeRange(grid, cell); range.x < range.y; range.x += 2) {
        sweepEdge(range.x, isMoving, isDisc, sweep, interval, hit);
    }
}

// Tests the cells along a point's ray, or the cells that a disc's capsule overlaps.
void sweepGrid(EdgeGrid grid, bool isMoving, bool isDisc, Sweep sweep, MotionInterval interval, inout SweepHit hit) {
    vec2 from = isMoving && sweep.carrierId != 0.0 ? sweep.carrierContact : sweep.from;
    vec2 delta = sweep.to - from;
    from += sweep.origin;
    if (!isDisc) {
        GridTraversal traversal = beginTraversal(grid, from, delta, 1.0);
        while (traversal.t <= traversal.tMax) {
            sweepCell(grid, traversal.cell, isMoving, isDisc, sweep, interval, hit);
            advanceTraversal(grid, traversal);
        }
        return;
    }
    float padding = sweep.radius + max(sweep.stickDistance, sweep.skin);
    ivec2 rows = segmentRows(from, from + delta, padding, grid.cellSize);
    ivec2 gridRows = cellRange(grid.bounds.y, grid.bounds.w, grid.cellSize);
    ivec2 gridColumns = cellRange(grid.bounds.x, grid.bounds.z, grid.cellSize);
    bool isFinite = abs(from.x + delta.x) + abs(from.y + delta.y) < NO_HIT;
    int lastRow = grid.cellSize != 0.0 && isFinite ? min(rows.y, gridRows.y) : -0x7fffffff;
    for (int row = max(rows.x, gridRows.x); row <= lastRow; row++) {
        ivec2 columns = segmentColumns(from, from + delta, padding, grid.cellSize, row);
        for (int column = max(columns.x, gridColumns.x); column <= min(columns.y, gridColumns.y); column++) {
            sweepCell(grid, ivec2(column, row), isMoving, isDisc, sweep, interval, hit);
        }
    }
}

// Returns the earliest hit. If hasMovingSolids is false, only the static grid is tested.
SweepHit sweepColliders(EdgeGrids grids, bool hasMovingSolids, bool isDisc, Sweep sweep, MotionInterval interval) {
    SweepHit hit = SweepHit(2.0, vec2(0.0), vec2(0.0), vec2(0.0), 0.0, 0);
    sweepGrid(grids.staticGrid, false, isDisc, sweep, interval, hit);
    if (hasMovingSolids) {
        sweepGrid(grids.movingGrid, true, isDisc, sweep, interval, hit);
    }
    return hit;
}

// A conservative early-out: returns true only if the swept disc is outside grid, or within one empty cell of it.
bool isSweepClear(EdgeGrid grid, vec2 from, vec2 to, float radius) {
    vec2 low = min(from, to) - radius, high = max(from, to) + radius;
    ivec2 cell = ivec2(floor(low / grid.cellSize));
    ivec2 range = loadEdgeRange(grid, cell);
    bool isOutside = any(lessThan(high, grid.bounds.xy)) || any(greaterThan(low, grid.bounds.zw));
    return isOutside || range.x == range.y && cell == ivec2(floor(high / grid.cellSize));
}
