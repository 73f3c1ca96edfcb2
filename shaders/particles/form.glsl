// The primitive that a particle is drawn as: particles.Form, or a texture. Reserves specialization constant 0.
// If the including file defines FORM_SHADING, this file also declares binding 4 and the functions that use it.

const uint FORM_SQUARE = 0;  // shared with Go
const uint FORM_DISC = 1;    // shared with Go
const uint FORM_GLOW = 2;    // shared with Go
const uint FORM_TEXTURE = 3; // shared with Go
layout(constant_id = 0) const uint FORM = FORM_SQUARE;

// Returns the mean coverage of the form's bounding square. A texture's coverage is in its smallest mip level instead.
float getMeanCoverage() {
    const float discCoverage = 0.78539816; // π / 4
    return FORM == FORM_DISC ? discCoverage : FORM == FORM_GLOW ? discCoverage / 4.0 : 1.0;
}

bool isFormRound() {
    return FORM == FORM_DISC || FORM == FORM_GLOW;
}

#ifdef FORM_SHADING
layout(binding = 4) uniform sampler2D colorTexture;

float computeBoxCoverage(vec2 localPixel, vec2 extent) {
    vec2 coverage = clamp(0.5 * extent + 0.5 - abs(localPixel), 0.0, 1.0);
    return coverage.x * coverage.y;
}

// Returns the form's premultiplied color at localPixel, an offset from the particle's center along its own axes.
// Edges are antialiased over one pixel.
vec4 shadeForm(vec2 localPixel, vec2 extent, vec2 uv, float mipLevel) {
    if (FORM == FORM_DISC) {
        return vec4(clamp(0.5 * extent.x + 0.5 - length(localPixel), 0.0, 1.0));
    }
    if (FORM == FORM_GLOW) {
        float falloff = max(1.0 - 4.0 * dot(localPixel, localPixel) / (extent.x * extent.x), 0.0);
        return vec4(falloff * falloff * falloff);
    }
    return computeBoxCoverage(localPixel, extent)
        * (FORM == FORM_TEXTURE ? textureLod(colorTexture, uv, mipLevel) : vec4(1.0));
}
#endif
