// LUT lookup. Inputs and outputs are sRGB values.

// The layout of a LUT in a texel buffer: a 1D shaper, then a 3D cube. Each entry is three half floats.
struct LutTable {
    vec4 shaperMap[2]; // a scale and an offset that map the input domain to [0, 1]
    vec4 cubeMap[2];
    int shaperSize;    // either size may be 0
    int cubeSize;
};

vec3 unpackEntry(uvec4 texel) {
    return vec3(unpackHalf2x16(texel.x), unpackHalf2x16(texel.y).x);
}

// Returns a color's coordinates in a table, from 0 to size - 1.
vec3 toTableCoord(vec4 map[2], int size, vec3 color) {
    return clamp(color * map[0].rgb + map[1].rgb, 0.0, 1.0) * float(size - 1);
}

// Returns the lower corner of the cell that contains coord.
vec3 findCell(vec3 coord, int size) {
    return min(floor(coord), float(size - 2));
}

// Tetrahedral interpolation: returns the indices of the four corners around coord, and their weights.
// The corners run from the cell's lower corner to its upper one, along the axes in order of decreasing fraction.
ivec4 findTetrahedron(vec3 coord, int size, out vec4 weights) {
    vec3 corner = findCell(coord, size);
    vec3 f = coord - corner;
    ivec3 strides = ivec3(1, size, size * size);
    ivec3 cell = ivec3(corner) * strides;
    float high = max(f.r, max(f.g, f.b));
    float low = min(f.r, min(f.g, f.b));
    float middle = f.r + f.g + f.b - high - low;
    int first = f.r == high ? strides.r : f.g == high ? strides.g : strides.b;
    int last = f.b == low ? strides.b : f.g == low ? strides.g : strides.r;
    int diagonal = strides.r + strides.g + strides.b;
    weights = vec4(1.0 - high, high - middle, middle - low, low);
    return cell.r + cell.g + cell.b + ivec4(0, first, diagonal - last, diagonal);
}

#define LUT_ENTRY(texels, index) unpackEntry(imageLoad(texels, index))

// Defines `vec3 name(LutTable, vec3)` for the buffer `texels`. If mayHaveShaper is false, the table must have
// a cube and no shaper.
#define DEFINE_LOOKUP(name, texels, mayHaveShaper)                                                         \
    vec3 name(LutTable table, vec3 color) {                                                                \
        if (mayHaveShaper && table.shaperSize > 0) {                                                       \
            vec3 coord = toTableCoord(table.shaperMap, table.shaperSize, color);                           \
            vec3 cell = findCell(coord, table.shaperSize);                                                 \
            for (int c = 0; c < 3; c++) {                                                                  \
                int i = int(cell[c]);                                                                      \
                color[c] = mix(LUT_ENTRY(texels, i), LUT_ENTRY(texels, i + 1), coord[c] - cell[c])[c];     \
            }                                                                                              \
        }                                                                                                  \
        if (mayHaveShaper && table.cubeSize == 0) {                                                        \
            return color;                                                                                  \
        }                                                                                                  \
        vec4 weights;                                                                                      \
        vec3 cubeCoord = toTableCoord(table.cubeMap, table.cubeSize, color);                               \
        ivec4 corners = table.shaperSize + findTetrahedron(cubeCoord, table.cubeSize, weights);            \
        return weights.x * LUT_ENTRY(texels, corners.x) + weights.y * LUT_ENTRY(texels, corners.y)         \
            + weights.z * LUT_ENTRY(texels, corners.z) + weights.w * LUT_ENTRY(texels, corners.w);         \
    }
