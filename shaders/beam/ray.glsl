// The push constants of beam segments. Lengths are in world units.
#include "lib/lens.glsl"

layout(push_constant) uniform BeamPush {
    Lens lens;
    float unitsPerPixel;
    float coreRadius;
    float glowRadius;
    float coreOpacity; // below 1 if the core was widened to prevent aliasing
    float brightness;
};
