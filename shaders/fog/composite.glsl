// The push constants of composite.vert and composite.frag. Positions are in world units, from the noise's anchor.
#include "lib/lens.glsl"

layout(push_constant) uniform FogCompositePush {
    vec4 color;
    Lens lens;
    vec2 noiseUvPerUnit;
    vec2 noiseUvAtAnchor;
    vec2 areaCenter;
    vec2 areaHalfSize;
    float areaCornerRadius;
    float inverseFeather;
    float opacityGain; // opacity = density * opacityGain + opacityBias
    float opacityBias;
    float dissipationWeight; // 1 if fog.Fog.Burnable, else 0
    float lightWeight;       // 1 if fog.Fog.Lit, else 0
};
