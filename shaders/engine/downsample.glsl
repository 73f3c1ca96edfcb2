// Resamples a grid of equal cells to a smaller cell size, and packs the cells without gaps.

// Positions and sizes are in texels.
layout(push_constant) uniform DownsamplePush {
    vec4 clipArea; // the destination's minimum and maximum corners, in clip space
    ivec2 targetCorner;
    ivec2 targetCellSize;
    ivec2 sourceCorner;
    ivec2 sourceCellSize;
    ivec2 sourcePitch; // the distance between the corners of adjacent cells
};
