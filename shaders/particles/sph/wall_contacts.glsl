// The layout of the `walls` buffer. Each particle has these texels, fluidCount apart:
//
//   0       xyz: the edge texel of each of its walls, or 0; w: see packWallParameters
//   1 to 3  xy: the impulse per unit mass that it has applied to that wall

// Three are enough at the end of a channel that is narrower than the support radius.
const int SPH_MAX_WALLS = 3; // shared with Go

int getImpulseTexel(int fluidIndex, int wallIndex, int fluidCount) {
    return (wallIndex + 1) * fluidCount + fluidIndex;
}

// Packs two half floats. maxExcessDensity is the high half, and is never 0, so the result is not a denormal.
float packWallParameters(float friction, float maxExcessDensity) {
    return uintBitsToFloat(packHalf2x16(vec2(friction, maxExcessDensity)));
}

vec2 unpackWallParameters(vec4 firstTexel) {
    return unpackHalf2x16(floatBitsToUint(firstTexel.w));
}
