#version 460
// A particle force that steers each particle into a circular orbit around the origin.
#include "particles/force.glsl"

layout(push_constant) uniform OrbitPush { float radius; };

vec2 accelerationAt(vec2 position, vec2 velocity) {
    vec2 outward = normalize(position);
    vec2 tangent = vec2(-outward.y, outward.x);
    vec2 targetVelocity = 4.0 * (radius - length(position)) * outward + 300.0 * tangent;
    return 12.0 * (targetVelocity - velocity);
}
