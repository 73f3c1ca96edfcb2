// One reaction between two ranges of tracked particles: the initiators and the partners. The partners' paths are
// inserted into a hierarchical spatial hash, and each initiator finds the first partner that its own path contacts.
//
// If the reaction consumes both particles, the earliest claim on a partner wins, and the other initiators retry in the
// next round. Otherwise the initiators are the kind that is consumed, and any number of them can react with one
// partner. No result depends on the order of the invocations.
//
// Times are in seconds before the end of the step, so a larger time is earlier. Reserves binding 0.
#include "lib/hash.glsl"
#include "particles/reaction/match.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const uint REACTION_ROUNDS = 3; // shared with Go

// The components of firstIndices, slotCounts and consumedFlags.
const int INITIATORS = 0;
const int PARTNERS = 1;

layout(binding = 0) uniform ParticleReaction {
    ivec2 firstIndices;    // in the tracked buffer
    ivec2 slotCounts;
    uvec2 consumedFlags;   // the event flags to set on a particle that reacts; 0 if it is not consumed
    uint firstMatch;
    uint isSwapped;        // 1 if the initiators are the reaction's second kind
    float maxDistance;     // between two particles that react
    float cellSize;        // of the grid's finest level
    uint bucketMask;       // the bucket count minus 1
    uint maxListLength;    // a cell with more partners has several lists, of which an initiator reads one
    float stepSeconds;
    float lookbackSeconds; // the time from which the partners' paths are inserted

    // An initiator attempts the reaction at the ticks of a fixed clock, so attempts do not depend on the frame rate.
    float attemptRate;        // ticks per second; 0 if every contact reacts
    float attemptProbability; // per tick
    uint lastTick;
    float lastTickTime;
    uint salt;

    uint countersIndex; // of the emitter that reports searchOverflowed
};

layout(push_constant) uniform ParticleReactionPush {
    uint roundIndex;
    int initiatorsPerInvocation; // more than 1 in a pass where few initiators have work
};

// Each level of the grid has cells four times as wide as the previous level. A partner is in one cell, of the finest
// level whose cells are as wide as its path. The `grid` buffer is cleared to zero, and holds these 32-bit words:
//
//   once         a mask of the levels that have partners
//   per level    the largest half-width of a path, as float bits
//   per bucket   the number of partners in its cells
//   per bucket   the head of a linked list: a partner's index plus 1, or 0
//   per partner  the next entry of its list, and the hash of its cell
//
// `linearPaths` holds each partner's result of fitLinearPath, or NO_POSITION if its path has a bend.
const int LEVEL_COUNT = 15;
const int REACTION_HEADER_WORDS = 16; // shared with Go
const int LEVEL_MASK_WORD = 0;

int getHalfWidthWord(int level) {
    return 1 + level;
}

int getCountWord(uint cellHash) {
    return REACTION_HEADER_WORDS + int(cellHash & bucketMask);
}

int getHeadWord(uint cellHash, uint listIndex) {
    return REACTION_HEADER_WORDS + int(bucketMask + 1 + (cellHash + listIndex * 0x9e3779b1u & bucketMask));
}

int getNextWord(int partner) {
    return REACTION_HEADER_WORDS + 2 * int(bucketMask + 1) + 2 * partner;
}

int getCellHashWord(int partner) {
    return getNextWord(partner) + 1;
}

float getLevelCellSize(int level) {
    return cellSize * float(1u << 2 * level);
}

uint hashCell(int level, ivec2 cell) {
    return hash(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x7feb352du + uint(level));
}

// Returns a random value in (0, 1), which selects the list of a crowded cell that a particle uses in this round.
float sampleListSelector(uint seed) {
    return toUnitFloat(hash(seed, lastTick + roundIndex));
}

uint selectList(uint partnerCount, float selector) {
    return uint(selector * ceil(float(partnerCount) / float(maxListLength)));
}

// Returns the end-of-step position and the velocity of a uniform motion through `from` at times[0] and `to` at
// times[1]. If the times are equal, the velocity is fallbackVelocity.
vec4 fitLinearPath(vec2 from, vec2 to, vec2 times, vec2 fallbackVelocity) {
    vec2 velocity = times[0] > times[1] ? (to - from) / (times[0] - times[1]) : fallbackVelocity;
    return vec4(to + velocity * times[1], velocity);
}

// The highest key wins a claim: that of the latest round, then of the earliest contact, then of the highest index.
uint computeClaimKey(int initiator, float time) {
    return (roundIndex + 1) << 30 | uint(255.0 * clamp(time / lookbackSeconds, 0.0, 1.0)) << 22 | uint(initiator);
}

// Returns whether both particles are of one kind, so that every initiator is also a partner.
bool isSingleKind() {
    return firstIndices[INITIATORS] == firstIndices[PARTNERS];
}
