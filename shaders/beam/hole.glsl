// The push constants of a black hole. Lengths are in world units.
#include "lib/lens.glsl"

layout(push_constant) uniform HolePush {
    vec4 ringColor;
    Lens lens;
    vec2 center; // relative to lens.center
    float captureRadius;
    float zoneRadius;
    float phase; // of the ring's animation, from 0 to 1
};
