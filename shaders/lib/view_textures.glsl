// The per-view textures that effects compute, for any fragment shader to read. engine.Canvas.BindViewTextures binds
// them. A texture that is absent or not requested is compiled out, and its function returns a neutral value.
//
// Reserves bindings 8 to 11, and specialization constants 4 to 7.
#ifndef VIEW_TEXTURES_GLSL
#define VIEW_TEXTURES_GLSL

layout(constant_id = 4) const bool HAS_LIGHT = false;
layout(constant_id = 5) const bool HAS_LIGHT_DIRECTION = false;
layout(constant_id = 6) const bool HAS_FOG_CLEAR_MASK = false;
layout(constant_id = 7) const bool HAS_VISIBILITY = false;

layout(binding = 8) uniform sampler2D viewLight;
layout(binding = 9) uniform sampler2D viewLightDirection;
layout(binding = 10) uniform sampler2D viewFogClearMask;
layout(binding = 11) uniform sampler2D viewVisibility;

// Returns the incident light at a scene pixel. Alpha is the fog dissipation.
vec4 lightAt(ivec2 pixel) {
    return HAS_LIGHT ? texelFetch(viewLight, pixel, 0) : vec4(1.0, 1.0, 1.0, 0.0);
}

// Returns the direction toward that light, as a screen-space offset per unit of height.
vec2 lightDirectionAt(ivec2 pixel) {
    return HAS_LIGHT_DIRECTION ? texelFetch(viewLightDirection, pixel, 0).xy : vec2(0.0);
}

// Returns the fraction of the fog that lanterns have cleared. uv runs from 0 to 1 over the view.
float fogClearAt(vec2 uv) {
    return HAS_FOG_CLEAR_MASK ? texture(viewFogClearMask, uv).x : 0.0;
}

// Returns the fog of war's explored (x) and visible (y) fractions.
vec2 visibilityAt(vec2 uv) {
    return HAS_VISIBILITY ? texture(viewVisibility, uv).xy : vec2(1.0);
}

#endif
