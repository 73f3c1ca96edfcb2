// Far from the origin, a float32 position is too coarse to add one step's displacement to. A pool that may be there
// stores a residual per slot: the position's rounding error, as two snorm16 fractions of getResidualScale.
//
// A kernel adds its displacement to the decoded residual, and passes the sum to movePosition.
#ifndef RESIDUAL_GLSL
#define RESIDUAL_GLSL

// Returns an upper bound on the rounding error of each coordinate.
vec2 getResidualScale(vec2 position) {
    return max(abs(position), 1e-3) * (1.0 / 8388608.0);
}

vec2 decodeResidual(vec2 position, uint bits) {
    return unpackSnorm2x16(bits) * getResidualScale(position);
}

// Adds offset to position, and returns the encoded residual of the sum.
uint movePosition(inout vec2 position, vec2 offset) {
    precise vec2 rounded = position + offset;
    precise vec2 residual = offset - (rounded - position);
    position = rounded;
    return packSnorm2x16(residual / getResidualScale(rounded));
}

#endif
