// Lighting and fog of war for sprites, shapes, text and tiles, as engine.Paint selects them.
#include "lib/dither.glsl"
#include "lib/view_textures.glsl"

// Returns a premultiplied color after lighting and the visibility mask.
// paintFlags.x is 1 for a lit surface, and paintFlags.y is 1 for one that the visibility mask hides; otherwise 0.
// diffuseFactor scales the light, and is 1 for a flat surface.
// ditherLevels is the amplitude of the dither, which applies only where the light changes the color.
vec4 applyPaint(vec4 color, vec2 paintFlags, float diffuseFactor, vec2 viewSize, float ditherLevels) {
    if (HAS_LIGHT) {
        vec3 light = mix(vec3(1.0), lightAt(ivec2(gl_FragCoord.xy)).rgb * diffuseFactor, paintFlags.x);
        color.rgb *= light;
        color = ditherLinear(color, light == vec3(1.0) ? 0.0 : ditherLevels * ditherNoise(gl_FragCoord.xy));
    }
    if (HAS_VISIBILITY) {
        color *= mix(1.0, visibilityAt(gl_FragCoord.xy / viewSize).y, paintFlags.y);
    }
    return color;
}
