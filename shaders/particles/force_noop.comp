#version 460
// A force of zero. It is never dispatched: it makes the generator emit the Go types of force.glsl.
#include "particles/force.glsl"

vec2 accelerationAt(vec2 position, vec2 velocity) {
    return vec2(0.0);
}
