// 2D geometry. y points down, so positive angles are clockwise.
#ifndef PLANE_GLSL
#define PLANE_GLSL

const float PI = 3.14159265358979;

// Returns the unit vector at angle radians from the x axis, as engine.UnitVector does.
vec2 heading(float angle) {
    return vec2(cos(angle), sin(angle));
}

vec2 perpendicular(vec2 v) {
    return vec2(-v.y, v.x);
}

// Rotates and scales v by the transform that maps (1, 0) to xAxis.
vec2 rotate(vec2 v, vec2 xAxis) {
    precise vec2 rotated = v.x * xAxis + v.y * perpendicular(xAxis);
    return rotated;
}

// The inverse of rotate, for an xAxis of length 1.
vec2 inverseRotate(vec2 v, vec2 xAxis) {
    return vec2(dot(v, xAxis), dot(v, perpendicular(xAxis)));
}

float cross2(vec2 a, vec2 b) {
    precise float area = a.x * b.y - a.y * b.x;
    return area;
}

vec2 nearestOnSegment(vec2 p, vec2 a, vec2 b) {
    vec2 segment = b - a;
    return a + segment * clamp(dot(p - a, segment) / max(dot(segment, segment), 1e-20), 0.0, 1.0);
}

// Corner c of a quad, from (0, 0) to (1, 1), for vertex 4q + c.
vec2 quadCorner(int vertex) {
    return vec2(vertex & 1, vertex >> 1 & 1);
}

#endif
