// A tile layer is one quad, whose fragments look up their tiles. It therefore has no seams, and its cost depends only
// on the pixels that it covers.
#include "lib/lens.glsl"

const uint TILE_FLIP_X = 1 << 31;    // shared with Go
const uint TILE_FLIP_Y = 1 << 30;    // shared with Go
const uint TILE_TRANSPOSE = 1 << 29; // shared with Go

layout(push_constant) uniform TilePush {
    vec4 color;
    Lens lens;
    vec2 corner;   // of the first visible cell, relative to lens.center
    vec2 cellSize; // in world units
    ivec2 visibleCellCount;
    vec2 firstTileUv; // the corner of the sheet's first tile
    vec2 tileSizeUv;
    vec2 tilePitchUv;
    vec2 inset; // half a texel, as a fraction of a tile
    vec2 paintFlags;
    int firstCellIndex;
    int layerColumnCount;
    float sheetColumnCount;
    float mipLevel;
    float ditherAmplitude;
};
