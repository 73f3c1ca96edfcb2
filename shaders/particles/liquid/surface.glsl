// A liquid is drawn as metaballs: the region where the density field of its particles exceeds a threshold. The field
// is accumulated in a world-aligned grid, whose cells hold the density in the low bits and the foam in the high bits.
// After the cells, the buffer has a flag for each tile of cells, so that only tiles with liquid are shaded.
#include "lib/lens.glsl"

const int SURFACE_TILE = 16;                  // shared with Go: the side of a tile, in cells
const vec2 SURFACE_SCALE = vec2(256.0, 64.0); // fixed-point units per density of 1, and per foam of 1
const int FOAM_SHIFT = 18;

layout(push_constant) uniform LiquidSurfacePush {
    vec4 bodyColor;
    vec4 foamColor;
    Lens lens;
    vec2 gridOrigin;   // the position of cell (0, 0), relative to lens.center
    ivec2 tileCounts;  // columns and rows
    float cellSize;    // in world units
    float splatRadius; // of a particle, in cells
    float peakWeight;  // a particle's density at its center
    float foamSpeed;   // the speed at which a particle is all foam
    int firstSlot;
    int slotCount;
};

int getCellIndex(ivec2 cell) {
    return cell.y * tileCounts.x * SURFACE_TILE + cell.x;
}

int getTileFlagIndex(ivec2 tile) {
    return tileCounts.x * tileCounts.y * SURFACE_TILE * SURFACE_TILE + tile.y * tileCounts.x + tile.x;
}
