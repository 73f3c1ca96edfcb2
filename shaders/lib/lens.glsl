// The view transform, as engine.Canvas.Lens returns it.
#ifndef LENS_GLSL
#define LENS_GLSL
#include "lib/plane.glsl"

struct Lens {
    vec2 center; // world position of the view's center
    vec2 xAxis;  // the world's unit x vector, in scene pixels
    vec2 size;   // of the scene, in pixels
};

// An offset is a world position minus lens.center, which stays precise far from the world's origin.
vec4 offsetToClip(Lens lens, vec2 offset) {
    precise vec2 clip = rotate(offset, lens.xAxis) * (2.0 / lens.size);
    return vec4(clip, 0.0, 1.0);
}

vec2 pixelToOffset(Lens lens, vec2 pixel) {
    return inverseRotate(pixel - 0.5 * lens.size, lens.xAxis / dot(lens.xAxis, lens.xAxis));
}

#endif
