#version 460
#include "engine/paint.glsl"
#include "engine/tiles.glsl"

const int MAX_SAMPLES_PER_AXIS = 8;

layout(constant_id = 0) const bool SUPERSAMPLED = false;

// Where a cell is minified more along one axis, its transposed tiles need a sheet that is filtered the other way.
// ORIENTATIONS selects the tiles that this draw shows.
const uint TILES_ALL = 0;        // shared with Go
const uint TILES_UPRIGHT = 1;    // shared with Go
const uint TILES_TRANSPOSED = 2; // shared with Go
layout(constant_id = 1) const uint ORIENTATIONS = TILES_ALL;

layout(binding = 0, r32ui) uniform readonly uimageBuffer tiles;
layout(binding = 1) uniform sampler2D sheet;

layout(location = 0) noperspective in vec2 gridPosition;
layout(location = 0) out vec4 result;

// Returns the layer's color at a position in cells.
vec4 sampleTiles(vec2 position) {
    ivec2 cell = clamp(ivec2(position), ivec2(0), visibleCellCount - 1);
    uint tile = imageLoad(tiles, firstCellIndex + cell.y * layerColumnCount + cell.x).x;
    bool isTransposed = (tile & TILE_TRANSPOSE) != 0;
    vec2 tilePosition = position - vec2(cell);
    tilePosition = mix(tilePosition, 1.0 - tilePosition, notEqual(tile & uvec2(TILE_FLIP_X, TILE_FLIP_Y), uvec2(0)));
    tilePosition = clamp(isTransposed ? tilePosition.yx : tilePosition, inset, 1.0 - inset);

    float index = float(int(tile & (TILE_TRANSPOSE - 1)) - 1); // -1 for an empty cell
    float row = floor((index + 0.5) / sheetColumnCount);
    vec2 uv = firstTileUv + vec2(index - row * sheetColumnCount, row) * tilePitchUv + tilePosition * tileSizeUv;
    bool isSelected = ORIENTATIONS == TILES_ALL || isTransposed == (ORIENTATIONS == TILES_TRANSPOSED);
    return float(index >= 0.0 && isSelected) * textureLod(sheet, uv, mipLevel);
}

// Returns the mean over the pixel's footprint, for cells so small that one sample would skip some.
vec4 supersampleTiles() {
    vec2 footprint = 1.0 / (cellSize * length(lens.xAxis));
    ivec2 sampleCount = ivec2(min(ceil(2.0 * footprint), float(MAX_SAMPLES_PER_AXIS)));
    vec2 stride = footprint / vec2(sampleCount);
    vec2 firstSample = gridPosition + 0.5 * (stride - footprint);
    vec4 sum = vec4(0.0);
    for (int y = 0; y < sampleCount.y; y++) {
        for (int x = 0; x < sampleCount.x; x++) {
            sum += sampleTiles(firstSample + vec2(x, y) * stride);
        }
    }
    return sum / float(sampleCount.x * sampleCount.y);
}

void main() {
    vec4 texel = SUPERSAMPLED ? supersampleTiles() : sampleTiles(gridPosition);
    result = applyPaint(color * texel, paintFlags, 1.0, lens.size, ditherAmplitude);
}
