// A reaction's result for each initiator (see reaction.glsl). It has two texels: a Match, and then the position and
// velocity of the pair's particle of the reaction's first kind.

const int MATCH_TEXELS = 2; // shared with Go

const uint NO_PARTNER = 0xffffffff;

struct Match {
    uint partner;        // the tracked index of the claimed partner; NO_PARTNER once the reaction is applied
    float time;          // of the reaction, in seconds before the end of the step
    uint eventCount;
    uint firstKindIndex; // the tracked index of the particle of the reaction's first kind
};

int getMatchTexel(int index) {
    return MATCH_TEXELS * index;
}

uvec4 encodeMatch(Match match) {
    return uvec4(match.partner, floatBitsToUint(match.time), match.eventCount, match.firstKindIndex);
}

Match decodeMatch(uvec4 texel) {
    return Match(texel.x, uintBitsToFloat(texel.y), texel.z, texel.w);
}
