#version 460
// Updates pages of the lanterns' clear mask, or of a fog of war's visibility mask, with one invocation per sample.
//
// The low 16 bits of a sample are its peak value, which rises at once to the sources' current value. In the clear mask
// the peak then fades, and the high 16 bits are the ID of the lantern that contributed most to it. In the visibility
// mask the peak is the explored fraction, and the high 16 bits are the currently visible fraction.
#include "lib/table.glsl"
#include "solid/edges.glsl"
#include "solid/field.glsl"

layout(local_size_x = 64) in;
#include "lib/dispatch.glsl"

const float METABALL_SUPPORT = 1.6; // shared with Go: the multiple of a metaball's radius at which its field is 0

// A capsule: one frame's sweep of a lantern, or a shape that reveals the fog of war.
struct FogMaskSource {
    vec2 from;
    vec2 to;
    float radius;
    float strength;
    float softness;
    uint lanternId;
    FieldWindow fieldWindow; // if it has no pages, only the exact edges are used
    uint hasOccluders;       // 1 if solids may block the source
    float sweepFade;         // the amount by which the value at `from` fades until the source reaches `to`
};

// One page to update. Its range of jobWords starts with the IDs of the lanterns to erase. Groups follow, oldest first.
// A group is a set of simultaneous sources: their count, their fade since that time, and then their indices.
struct FogMaskJob {
    vec2 corner;
    int pageIndex;
    uint isInitialized; // 0 if the page's samples are undefined
    uint fade;          // to subtract from the stored peaks
    uint firstWord;
    uint firstGroupWord;
    uint endWord;
};

layout(constant_id = 0) const bool IS_FOG_OF_WAR = false;
layout(constant_id = 1) const bool HAS_SWEEP_FADE = false; // some source has a sweepFade

TABLE(0, FogMaskJob, jobs)
TABLE(1, FogMaskSource, sources)
layout(binding = 2) readonly buffer JobWords { uint jobWords[]; };
layout(binding = 3, r32ui) uniform uimageBuffer samples;
layout(binding = 4) writeonly buffer Readback { uint readback[]; }; // the samples of each job, for fog of war
layout(push_constant) uniform FogUpdateMaskPush {
    EdgeGrids grids;
    uint jobCount;
    float spacing;          // between samples
    float penetration;      // of a line of sight into a solid
    float metaballSoftness; // fog.War.Softness
};

// Tests the line of sight from eye to point, which are range apart. Sphere tracing of the distance field decides most
// samples in a few steps. Where the line grazes a solid the field is too coarse, and a raycast decides.
bool hasLineOfSight(FieldWindow window, vec2 eye, vec2 point, float range) {
    float fieldError = 0.71 * window.spacing;
    vec2 direction = range > 1e-4 ? (point - eye) / range : vec2(1.0, 0.0);
    bool hasField = window.pageCount.x != 0;
    float t = 0.0;
    float clearance = hasField ? 1.0 : 0.0;
    for (int step = 0; step < 24 && t < range && clearance > 0.0; step++) {
        clearance = sampleDistanceField(window, eye + direction * t) - fieldError;
        t += max(clearance, 0.0);
    }
    if (t < range) {
        vec2 hit = castRay(grids, eye, direction, range, penetration);
        if (range > hit.x + hit.y) {
            return false;
        }
    }
    // Bilinear filtering spreads a sample's value over this distance, which must not cross a back face.
    float filterRadius = 1.42 * spacing;
    bool isFarFromSolids = hasField && sampleDistanceField(window, point) - fieldError > filterRadius;
    return isFarFromSolids || !isNearBackFace(grids, eye, point, filterRadius);
}

// relativeRange is a distance divided by the metaball's radius.
float evaluateMetaball(float relativeRange) {
    float falloff = max(1.0 - relativeRange * relativeRange / (METABALL_SUPPORT * METABALL_SUPPORT), 0.0);
    return falloff * falloff;
}

float computeFalloff(FogMaskSource source, float range) {
    float relativeRange = range / source.radius;
    return source.strength * (IS_FOG_OF_WAR
        ? evaluateMetaball(relativeRange)
        : smoothstep(0.0, 1.0, (1.0 - relativeRange) / source.softness));
}

// Returns the value of source at point, or 0 if point is occluded.
float evaluateSource(FogMaskSource source, vec2 point) {
    vec2 eye = nearestOnSegment(point, source.from, source.to);
    float range = distance(eye, point);
    float value = computeFalloff(source, range);
    if (HAS_SWEEP_FADE) {
        // In a long frame the start of the sweep has faded, so a later position may have a greater value at point.
        // Search for it within one radius of the nearest position.
        const int SWEEP_STEP_COUNT = 16;
        int stepCount = source.sweepFade > 0.0 && value > 0.0 ? SWEEP_STEP_COUNT : 0;
        vec2 nearest = eye;
        for (int i = 0; i < stepCount; i++) {
            float nearestToEnd = distance(nearest, source.to);
            float sweepLength = max(distance(source.from, source.to), 1e-9);
            float toEnd = nearestToEnd - min(source.radius, nearestToEnd) * float(i) / float(SWEEP_STEP_COUNT - 1);
            vec2 candidate = source.to + (source.from - source.to) * (toEnd / sweepLength);
            float faded = computeFalloff(source, distance(candidate, point)) - source.sweepFade * toEnd / sweepLength;
            eye = i == 0 || faded > value ? candidate : eye;
            value = i == 0 ? faded : max(faded, value);
        }
        range = distance(eye, point);
    }
    bool isReached = value > 0.0 && (source.hasOccluders == 0 || hasLineOfSight(source.fieldWindow, eye, point, range));
    return isReached ? value : 0.0;
}

uint subtractSaturating(uint value, uint amount) {
    return max(value, amount) - amount;
}

uint toUnorm16(float value) {
    return uint(value * 65535.0 + 0.5);
}

void main() {
    if (invocation() >= jobCount * SAMPLES_PER_PAGE) {
        return;
    }
    FogMaskJob job = jobsAt(invocation() / SAMPLES_PER_PAGE);
    ivec2 sampleCoord = toSampleCoord(int(invocation() % SAMPLES_PER_PAGE));
    vec2 point = job.corner + vec2(sampleCoord) * spacing;

    uint stored = job.isInitialized != 0 ? imageLoad(samples, toSampleIndex(job.pageIndex, sampleCoord)).x : 0;
    uint peak = subtractSaturating(stored & 0xffffu, job.fade);
    uint highBits = stored >> 16;
    for (uint i = job.firstWord; !IS_FOG_OF_WAR && i < job.firstGroupWord; i++) {
        peak = jobWords[i] == highBits ? 0 : peak;
    }

    // Metaballs add up. Each lantern clears its fraction of the fog that the others leave.
    float groupValue = 0.0;
    // From this groupValue on, further sources cannot change the result.
    float saturatedValue = IS_FOG_OF_WAR ? (1.0 + metaballSoftness) * evaluateMetaball(1.0) : 1.0;
    float maxSourceValue = 0.0;
    uint strongestLanternId = 0;
    uint groupEnd = IS_FOG_OF_WAR ? job.endWord : job.firstGroupWord; // fog of war has exactly one group
    uint groupFade = 0;
    // One loop visits the sources of all groups, because a software driver runs a nested loop's body an extra time.
    const uint GROUP_HEADER_WORDS = 2;
    for (uint i = job.firstGroupWord + (IS_FOG_OF_WAR ? GROUP_HEADER_WORDS : 0); i < job.endWord;) {
        if (!IS_FOG_OF_WAR && i == groupEnd) { // begin a group
            groupEnd = i + GROUP_HEADER_WORDS + jobWords[i];
            groupFade = jobWords[i + 1];
            groupValue = 0.0;
            maxSourceValue = 0.0;
            strongestLanternId = 0;
            i += GROUP_HEADER_WORDS;
        }
        if (i < groupEnd) {
            FogMaskSource source = sourcesAt(jobWords[i]);
            float value = evaluateSource(source, point);
            groupValue += IS_FOG_OF_WAR ? value : value * (1.0 - groupValue);
            strongestLanternId = value > maxSourceValue ? source.lanternId : strongestLanternId;
            maxSourceValue = max(maxSourceValue, value);
        }
        i = groupValue < saturatedValue ? min(i + 1, groupEnd) : groupEnd;
        if (!IS_FOG_OF_WAR && i == groupEnd) { // end the group
            uint fadedValue = subtractSaturating(toUnorm16(groupValue), groupFade);
            highBits = fadedValue >= peak ? strongestLanternId : highBits;
            peak = max(fadedValue, peak);
        }
    }
    if (IS_FOG_OF_WAR) {
        float relativeValue = groupValue / evaluateMetaball(1.0); // 1 at the radius of a single source
        highBits = toUnorm16(smoothstep(1.0 - metaballSoftness, 1.0 + metaballSoftness, relativeValue));
        peak = max(highBits, peak);
    }

    uint result = peak | highBits << 16;
    imageStore(samples, toSampleIndex(job.pageIndex, sampleCoord), uvec4(result));
    if (IS_FOG_OF_WAR) {
        readback[invocation()] = result;
    }
}
