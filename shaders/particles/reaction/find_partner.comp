#version 460
// For each initiator, finds the first partner that it reacts with along its path, and claims that partner.
#include "particles/counters.glsl"
#include "particles/reaction/initiators.glsl"
#include "solid/sweep.glsl"

layout(binding = 1, rgba32ui) uniform readonly uimageBuffer tracked;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer contactRecords;
layout(binding = 3, r32ui) uniform readonly uimageBuffer grid;
layout(binding = 5) buffer Claims { uint claims[]; }; // per partner, the highest claim key
layout(binding = 6) buffer Counters { EmitterCounters counters[]; };
layout(binding = 8) uniform ParticleReactionSolids { EdgeGrids solids; };
layout(binding = 9, rgba32f) uniform readonly imageBuffer linearPaths;
#include "particles/trajectory.glsl"

// The limit on the width plus the height of the area that is searched along one segment, in cells.
const int MAX_PATH_CELLS = 4096; // shared with Go

// The initiator that is being processed.
Trajectory self;
int selfIndex;    // in the tracked buffer
uint attemptMask; // bit n is set if it attempts the reaction n ticks before lastTick

// Its earliest reaction so far. Ties are broken by a hash, which spreads the claims within a dense cluster.
Match bestMatch;
uint bestPriority;

// Returns whether the reaction consumes neither particle, and only reports events.
bool isReportOnly() {
    return consumedFlags == uvec2(0);
}

// Returns the value of attemptMask, for the ticks from startTime to the end of the step.
uint sampleAttempts(float startTime) {
    uint mask = 0;
    int tickCount = attemptRate == 0.0 ? 0 : min(int((startTime - lastTickTime) * attemptRate + 1.0), 31);
    for (int n = 0; n < tickCount; n++) {
        mask |= uint(toUnitFloat(hash(self.seed ^ salt, lastTick - n)) < attemptProbability) << n;
    }
    return mask;
}

// Returns the bits of attemptMask after startTime, up to and including endTime.
uint selectAttempts(float startTime, float endTime) {
    ivec2 bitRange = ivec2(clamp(ceil((vec2(endTime, startTime) - lastTickTime) * attemptRate), 0.0, 31.0));
    return attemptMask & ((1u << bitRange[1]) - 1u) & ~((1u << bitRange[0]) - 1u);
}

// Returns the fractions of a segment at which it enters and leaves the circle of radius maxDistance around the origin.
// If it misses the circle, the first fraction is not below the second.
vec2 intersectContactCircle(vec2 from, vec2 to) {
    vec2 delta = to - from;
    float inverseSquaredLength = 1.0 / max(dot(delta, delta), 1e-12);
    float tNearest = -dot(from, delta) * inverseSquaredLength;
    vec2 nearest = from + delta * tNearest;
    float discriminant = maxDistance * maxDistance - dot(nearest, nearest);
    float halfChord = sqrt(max(discriminant, 0.0) * inverseSquaredLength);
    return discriminant > 0.0 ? vec2(max(tNearest - halfChord, 0.0), min(tNearest + halfChord, 1.0)) : vec2(1.0, 0.0);
}

vec2 sampleRelativePosition(Trajectory other, float time) {
    return samplePosition(self, time, self.end.xy) - samplePosition(other, time, self.end.xy);
}

bool isWallBetween(Trajectory other, float time) {
    vec2 from = samplePosition(self, time, self.end.xy);
    vec2 to = samplePosition(other, time, self.end.xy);
    // The skin width is 0, so that only a wall that strictly separates them counts.
    Sweep sweep = Sweep(self.end.xy, from, to, from, 0.0, 0.0, 0.0, 0.0, false);
    return sweepColliders(solids, true, false, sweep, MotionInterval(0.0, 0.0, 0.0)).t <= 1.0;
}

// The contact of the initiator with one partner during a time interval.
struct PairContact {
    float firstTime; // -1 if there is no contact
    uint attempts;   // the bits of attemptMask during the contact
    bool hasEntered; // the contact begins within the interval
};

PairContact findPairContact(Trajectory other, float startTime, float endTime) {
    PairContact contact = PairContact(-1.0, 0, false);
    // The relative motion is piecewise linear, with a vertex at the bend of each path.
    vec2 from = sampleRelativePosition(other, startTime);
    float pieceStart = startTime;
    while (pieceStart > endTime) {
        float pieceEnd = max(endTime, self.times[1] < pieceStart ? self.times[1] : 0.0);
        pieceEnd = max(pieceEnd, other.times[1] < pieceStart ? other.times[1] : 0.0);
        vec2 to = sampleRelativePosition(other, pieceEnd);
        vec2 fractions = intersectContactCircle(from, to);
        vec2 times = mix(vec2(pieceStart), vec2(pieceEnd), fractions);
        if (fractions[0] < fractions[1]) {
            contact.attempts |= selectAttempts(times[0], times[1]);
            contact.hasEntered = contact.hasEntered || fractions[0] > 0.0;
            contact.firstTime = max(contact.firstTime, times[0]);
        }
        from = to;
        pieceStart = pieceEnd;
    }
    return contact;
}

// The narrow phase: updates bestMatch with the partner at a tracked index, from timeRange[0] to timeRange[1].
void testPartner(int index, vec2 timeRange) {
    Trajectory other = loadTrajectory(index);
    bool isSelfNew = (self.flags & EVENT_SPAWNED) != 0;
    bool isOtherNew = (other.flags & EVENT_SPAWNED) != 0;
    // Within one kind, only one particle of each pair is its initiator.
    bool isInitiator = !isSingleKind() || other.seed < self.seed || other.seed == self.seed && index < selfIndex;
    if (!isInitiator || (other.flags & EVENT_CONSUMED_MASK) != 0) {
        return;
    }
    // The pair is tested from the later spawn on, which may be before this step.
    float laterSpawnTime = min(isSelfNew ? self.times[0] : BEFORE_STEP, isOtherNew ? other.times[0] : BEFORE_STEP);
    float startTime = min(isSelfNew || isOtherNew ? laterSpawnTime : stepSeconds, timeRange[0]);
    float endTime = max(max(self.times[2], other.times[2]), timeRange[1]);
    PairContact contact = findPairContact(other, startTime, endTime);

    // A report-only reaction with a probability of 1 also has an event at the start of the contact.
    bool reportsEntry = contact.hasEntered && isReportOnly() && attemptProbability == 1.0;
    float time = contact.firstTime;
    if (attemptRate != 0.0 && !reportsEntry) {
        time = contact.attempts == 0 ? -1.0 : lastTickTime + float(findMSB(contact.attempts)) / attemptRate;
    }
    uint priority = hash(self.seed ^ hash(other.seed));
    bool winsTie = priority > bestPriority || priority == bestPriority && uint(index) < bestMatch.partner;
    bool isBetter = time > bestMatch.time || time == bestMatch.time && winsTie;
    if (time >= 0.0 && (isBetter || isReportOnly()) && !isWallBetween(other, time)) {
        bestMatch.eventCount = isReportOnly()
            ? bestMatch.eventCount + bitCount(contact.attempts) + uint(reportsEntry)
            : 1;
        if (isBetter) {
            bestMatch.partner = index;
            bestMatch.time = time;
            bestPriority = priority;
        }
    }
}

// An iterator over the partners in one level's cells, along one segment of the initiator's path.
struct CellSearch {
    vec2 from;
    vec2 to;
    vec4 linearPath; // of the initiator; see fitLinearPath
    int level;
    float padding;   // around the segment
    int row;
    int lastRow;
    ivec2 columns;   // the first and the last unvisited column of this row
    uint cellHash;   // of the current cell
    uint entry;      // the next entry of its list, or 0
};

CellSearch beginSearch(int level, vec2 from, vec2 to, vec4 linearPath) {
    float levelCellSize = getLevelCellSize(level);
    float maxHalfWidth = uintBitsToFloat(imageLoad(grid, getHalfWidthWord(level)).x);
    float padding = maxDistance + maxHalfWidth + 2.0 * computeSkinWidth(from);
    vec2 extent = abs(to - from) + 2.0 * padding;
    bool isSearchable = extent.x + extent.y < levelCellSize * float(MAX_PATH_CELLS);
    if (!isSearchable) {
        counters[countersIndex].searchOverflowed = 1;
    }
    const ivec2 emptyRange = ivec2(1, 0);
    ivec2 rows = isSearchable ? segmentRows(from, to, padding, levelCellSize) : emptyRange;
    return CellSearch(from, to, linearPath, level, padding, rows[0] - 1, rows[1], emptyRange, 0, 0);
}

// The broad phase: returns the next partner that passes a conservative distance test, or -1. The narrow phase is
// outside this loop, so that the invocations of a subgroup run it together.
int findCandidate(inout CellSearch search, float listSelector) {
    float levelCellSize = getLevelCellSize(search.level);
    float threshold = maxDistance + 8.0 * computeSkinWidth(search.from);
    int candidate = -1;
    while (candidate < 0
        && (search.entry != 0 || search.columns[0] <= search.columns[1] || search.row < search.lastRow)) {
        if (search.entry == 0) {
            if (search.columns[0] > search.columns[1]) {
                search.row++;
                search.columns = segmentColumns(search.from, search.to, search.padding, levelCellSize, search.row);
            }
            search.cellHash = hashCell(search.level, ivec2(search.columns[0], search.row));
            uint partnerCount = imageLoad(grid, getCountWord(search.cellHash)).x;
            search.entry = partnerCount == 0
                ? 0
                : imageLoad(grid, getHeadWord(search.cellHash, selectList(partnerCount, listSelector))).x;
            search.columns[0]++;
        }
        if (search.entry != 0) {
            int partner = int(search.entry) - 1;
            vec4 partnerPath = imageLoad(linearPaths, partner);
            vec4 relative = partnerPath - search.linearPath;
            vec2 nearest = nearestOnSegment(vec2(0.0), relative.xy, relative.xy - relative.zw * lookbackSeconds);
            candidate = partnerPath.x == NO_POSITION || dot(nearest, nearest) < threshold * threshold ? partner : -1;
            search.entry = imageLoad(grid, getNextWord(partner)).x;
        }
    }
    return candidate;
}

// Tests the partners of one level along one segment of the initiator's path. start is the start of the first segment.
void searchSegment(int level, bool isSecondSegment, vec2 start) {
    vec4 linearPath = isSecondSegment
        ? fitLinearPath(self.bend, self.end.xy, self.times.yz, self.end.zw)
        : fitLinearPath(self.start, self.bend, self.times.xy, self.end.zw);
    CellSearch search = beginSearch(level, isSecondSegment ? self.end.xy : start, self.bend, linearPath);
    int partner = 0; // not a do-while loop, because Mesa 22 miscompiles loops that test at the end
    while (partner >= 0) {
        partner = findCandidate(search, sampleListSelector(self.seed));
        // Cells can share a bucket, and each partner must be tested only once.
        if (partner >= 0 && imageLoad(grid, getCellHashWord(partner)).x == search.cellHash) {
            vec2 timeRange = isSecondSegment ? vec2(self.times[1], 0.0) : vec2(BEFORE_STEP, self.times[1]);
            testPartner(firstIndices[PARTNERS] + partner, timeRange);
        }
    }
}

// Stores the state for the event of bestMatch, and claims the partner if the reaction consumes it.
void claimPartner(int initiator, int texel) {
    bestMatch.firstKindIndex = isSwapped != 0 ? bestMatch.partner : selfIndex;
    Trajectory firstKindPath = loadTrajectory(int(bestMatch.firstKindIndex));
    vec4 state = vec4(sampleWorldPosition(firstKindPath, bestMatch.time), firstKindPath.end.zw);
    imageStore(matches, texel + 1, floatBitsToUint(state));
    if (consumedFlags[PARTNERS] != 0) {
        uint key = computeClaimKey(initiator, bestMatch.time);
        atomicMax(claims[bestMatch.partner - firstIndices[PARTNERS]], key);
        if (isSingleKind()) {
            atomicMax(claims[initiator], key); // it is also a partner, which others can claim
        }
    }
}

void findPartner(int initiator) {
    selfIndex = firstIndices[INITIATORS] + initiator;
    self = loadTrajectory(selfIndex);
    bool isNew = (self.flags & EVENT_SPAWNED) != 0;
    vec2 start = isNew ? self.start : sampleWorldPosition(self, max(lookbackSeconds, self.times[0]));
    attemptMask = sampleAttempts(isNew ? self.times[0] : lookbackSeconds);
    bestMatch = Match(NO_PARTNER, -1.0, 0, 0);
    bestPriority = 0;

    bool hasAttempts = attemptRate == 0.0 || attemptMask != 0 || isReportOnly();
    bool canReact = hasAttempts && self.flags != 0 && (self.flags & EVENT_CONSUMED_MASK) == 0;
    // The low 16 bits are the levels to search along the first segment, and the high 16 bits along the second.
    uint searchMask = canReact ? imageLoad(grid, LEVEL_MASK_WORD).x : 0;
    searchMask |= self.times[1] > self.times[2] ? searchMask << 16 : 0;
    for (uint pending = searchMask; pending != 0; pending &= pending - 1) {
        searchSegment(findLSB(pending) & 15, findLSB(pending) >= 16, start);
    }
    int texel = getInitiatorTexel(initiator);
    if (bestMatch.partner != NO_PARTNER) {
        claimPartner(initiator, texel);
    }
    imageStore(matches, texel, encodeMatch(bestMatch));
}

void main() {
    // After the first round, only the initiators that lost their claims search again.
    for (uint pending = findPendingInitiators(roundIndex == 0); pending != 0; pending &= pending - 1) {
        findPartner(getFirstInitiator() + findLSB(pending));
    }
}
