// The storage layout of a sparse grid: samples at fixed world positions, stored in square pages, each in row-major
// order. Adjacent pages duplicate the samples of their common edge, so bilinear filtering reads only one page.
#ifndef PAGE_GLSL
#define PAGE_GLSL

const int PAGE_CELLS = 32; // shared with Go: cells along one side of a page
const int PAGE_SIDE = PAGE_CELLS + 1; // samples along one side, at the cell corners
const int SAMPLES_PER_PAGE = PAGE_SIDE * PAGE_SIDE;

// Converts a sample's index within its page to its column and row.
ivec2 toSampleCoord(int indexInPage) {
    return ivec2(indexInPage % PAGE_SIDE, indexInPage / PAGE_SIDE);
}

// Converts a sample's column and row in a page to its index in the grid's buffer.
int toSampleIndex(int pageIndex, ivec2 sampleCoord) {
    return pageIndex * SAMPLES_PER_PAGE + sampleCoord.y * PAGE_SIDE + sampleCoord.x;
}

#endif
