// The view's effects on a particle's color, for fragment shaders.
#include "lib/view_textures.glsl"

// Multiplies a premultiplied color by the light at a scene pixel, and fades it where lanterns have cleared the fog.
vec4 applyViewTextures(vec4 color, ivec2 pixel, vec2 viewUv) {
    return color * (1.0 - fogClearAt(viewUv)) * vec4(lightAt(pixel).rgb, 1.0);
}

vec4 applyViewTextures(vec4 color, vec2 viewUv) {
    return applyViewTextures(color, ivec2(gl_FragCoord.xy), viewUv);
}
