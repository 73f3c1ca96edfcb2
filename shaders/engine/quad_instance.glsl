// The per-instance data of a sprite, a glyph or a shape, and the push constants of a batch of them.
#include "lib/lens.glsl"

const uint PAINT_FLAG_LIT = 1;           // shared with Go
const uint PAINT_FLAG_ONLY_IN_SIGHT = 2; // shared with Go
const uint SHADING_INDEX_SHIFT = 8;      // shared with Go

struct QuadInstance {
    vec4 color;  // linear and premultiplied; an alpha of 0 blends additively
    vec4 params; // see sprite_vertex.glsl and shape.vert
    vec2 corner; // in world units
    vec2 xAxis;  // the quad's edge vectors, in world units
    vec2 yAxis;
    uint flags;           // PAINT_FLAG_*, and from bit SHADING_INDEX_SHIFT on, the index of a SpriteShading
    uint normalMapOffset; // from the color's texels to the normal map's: two signed 16-bit integers
};

layout(push_constant) uniform QuadInstancePush {
    Lens lens;
    vec2 uvPerTexel;
    vec2 uvPerNormalTexel;
    float mipLevel;
    float snapPixelsPerUnit; // the density of the pixel grid that corners snap to, or 0 for no snapping
    float ditherAmplitude;
};

// Returns the paintFlags argument of applyPaint.
vec2 unpackPaintFlags(uint flags) {
    return vec2(notEqual(flags & uvec2(PAINT_FLAG_LIT, PAINT_FLAG_ONLY_IN_SIGHT), uvec2(0)));
}
