// An emitter's specialization constants and uniforms for quads and splats, beyond those of render_params.glsl.
// Reserves binding 5, and specialization constants 2, 3 and 8 to 11.

const uint FRAME_FILTER_NONE = 0;    // shared with Go: no flipbook; a texture is sampled with its own mipmaps
const uint FRAME_FILTER_MIPMAPS = 1; // shared with Go: a flipbook frame is sampled with the texture's own mipmaps
const uint FRAME_FILTER_LEVELS = 2;  // shared with Go: a flipbook frame is sampled with per-frame mip levels

// The features of variation.glsl.
const uint VARY_COLOR = 1; // shared with Go
const uint VARY_SIZE = 2;  // shared with Go
const uint VARY_ORBIT = 4; // shared with Go
const uint VARY_ANGLE = 8; // shared with Go

// Alpha-blended particles follow the draw order, oldest first. Additive ones need no order.
layout(constant_id = 2) const bool IS_ORDERED = false;
layout(constant_id = 3) const bool IS_STRETCHED = false; // along the velocity
layout(constant_id = 8) const uint FRAME_FILTER = FRAME_FILTER_NONE;
layout(constant_id = 9) const uint VARIATION = 0; // a set of VARY flags
// These two require VARY_COLOR.
layout(constant_id = 10) const bool IS_SRGB = false;           // colors are premultiplied sRGB values
layout(constant_id = 11) const bool HAS_INVERSE_ALPHA = false; // RGB is multiplied by 1 - alpha

layout(binding = 5) uniform ParticleQuadParams {
    vec2 clipPerPixel;
    vec2 uvPerFragment;
    vec2 frameTexels; // the size of a flipbook frame, in whole texels
    vec2 levelStride; // see getFrameRect in footprint_shading.glsl
    float lastLevel;  // the mip level at which a frame is one texel
    float columnCount;
    float frameCount;
    float frameRate;  // per second; 0 plays the flipbook once over the lifetime
    float stretchSeconds;
    float tickSeconds;

    // The remaining fields are for VARIATION. Each range is a minimum and a maximum, and each flag is 0 or 1.
    float hasEndSize;
    float hasEndAngle;
    float hasOrbitEndRadius;
    vec4 colorJitter;
    vec4 endColorJitter;
    vec2 endSizeRange;     // in pixels
    vec2 endAngleRange;
    vec2 orbitRadiusRange;
    vec2 orbitEndRadiusRange;
    vec2 orbitAngleRange;
    vec2 orbitSpinRange;   // in SPIN_UNIT per tick
    float isPremultiplied; // 1 if the color is already premultiplied
    vec2 fadeFractions;    // the fade-in and the fade-out, as fractions of the lifetime

    float isAligned;           // 1 if the angle is relative to the spawn direction, which the next fields determine
    vec2 spawnDirectionRange;  // in world space, it includes the system's angle
    vec2 spawnSpeedRange;
    float isOutward;
    float storesSpawnVelocity; // 1 if the stored velocity is the spawn velocity
    float flipsNegativeSpeed;  // 1 if a negative speed adds half a turn
};
