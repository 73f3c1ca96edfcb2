// The interface of a custom sprite shader, which engine.Sprite.DrawWith runs. Including this file pairs the fragment
// shader with engine/shaded.vert. The shader writes a premultiplied linear color to `result`.
//
// Reserves bindings 0 to 3 and 8 to 11, and specialization constants 0, 1 and 4 to 7.
#include "engine/sprite.glsl"

layout(location = 5) noperspective in vec2 spritePoint; // the fragment's world-space offset from Sprite.Position
layout(location = 6) flat in vec4 uvPerUnit;            // the change in uv per world unit along x (xy) and y (zw)
layout(location = 7) flat in vec4 spriteValues[3];      // Shading.Values

// Samples the sprite's unlit color at a world-space offset from this fragment. It is transparent outside its region.
vec4 spriteAt(vec2 offset) {
    vec2 sampleUv = uv + offset.x * uvPerUnit.xy + offset.y * uvPerUnit.zw;
    vec2 clampedUv = clampToRegion(sampleUv);
    return sampleSpriteColor(clampedUv) * float(all(lessThanEqual(abs(sampleUv - clampedUv), 0.5 * uvPerTexel)));
}

// Returns an emitted color, to which the visibility mask applies but lighting does not.
vec4 emissive(vec4 emittedColor) {
    return applyPaint(emittedColor, vec2(0.0, flagsAndNormalOffset.y), 1.0, lens.size, 0.0);
}
