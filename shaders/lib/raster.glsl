// Enumerates the square cells that lie within a padding of a segment, row by row.
#ifndef RASTER_GLSL
#define RASTER_GLSL

ivec2 cellRange(float low, float high, float cellSize) {
    return ivec2(floor(clamp(vec2(low, high) / cellSize, -1e9, 1e9)));
}

// The first and the last row.
ivec2 segmentRows(vec2 from, vec2 to, float padding, float cellSize) {
    return cellRange(min(from.y, to.y) - padding, max(from.y, to.y) + padding, cellSize);
}

// The first and the last column in a row.
ivec2 segmentColumns(vec2 from, vec2 to, float padding, float cellSize, int row) {
    vec2 delta = to - from;
    vec2 band = vec2(row, row + 1) * cellSize - from.y + vec2(-padding, padding);
    vec2 fractions = abs(delta.y) < 1e-6 ? vec2(0.0, 1.0) : clamp(band / delta.y, 0.0, 1.0);
    vec2 x = from.x + delta.x * fractions;
    return cellRange(min(x[0], x[1]) - padding, max(x[0], x[1]) + padding, cellSize);
}

#endif
