// The accumulation buffer of splats. It has a 64-bit cell per pixel, with three fixed-point channels:
//
//   bit 0: overflow flag   bits 1-21: red   bits 22-42: green   bits 43-63: blue
//
// Integer sums do not depend on the order of the atomics. A channel that overflows carries into the next one. The
// invocation that causes a carry counts it in a second plane of cells and sets the overflow flag, and
// splat_resolve.frag corrects both channels. So the sums are exact, and nearly every splat needs only one atomic.

// Fixed-point units per linear value of 1. A unit is less than one 8-bit sRGB level, even at black.
const float SPLAT_SCALE = 8192.0;

const float SPLAT_MAX_VALUE = 255.0; // shared with Go: the largest linear value that one particle may add
const uint SPLAT_MARGIN = 3;         // shared with Go: cells above and left of the view, for partly visible points
const uint CHANNEL_BITS = 21;

uvec2 packCell(uvec3 channels) {
    return uvec2(channels.r << 1 | channels.g << 22, channels.g >> 10 | channels.b << 11);
}

ivec3 unpackCell(uvec2 cell) {
    return ivec3(uvec3(cell.x >> 1, cell.x >> 22 | cell.y << 10, cell.y >> 11) & (1u << CHANNEL_BITS) - 1u);
}

struct SplatGrid {
    ivec2 size;         // of the view, in pixels
    int stride;         // cells per row
    int planeCellCount; // the offset from a cell to its carry counts
};

int getCellIndex(SplatGrid grid, ivec2 pixel) {
    return (pixel.y + int(SPLAT_MARGIN)) * grid.stride + pixel.x + int(SPLAT_MARGIN);
}
