// Compute rasterization of small additive particles, into the cells of splat_cell.glsl.
// The including file declares the cells, addToCell and setOverflowFlag first.
#define FORM_SHADING
#include "lib/table.glsl"
#include "particles/footprint.glsl"
#include "particles/footprint_shading.glsl"
#include "particles/span.glsl"
#include "particles/splat_cell.glsl"

struct ParticleSplat {
    ParticleRenderParams params;
    ParticleSpans spans;
    uvec2 padding; // to a multiple of 16 bytes
};

// All particles are point sprites of one size. Each writes only its top left cell, which splat_resolve.frag dilates.
layout(constant_id = 4) const bool CORNERS_ONLY = false;
// Some particles are larger than point sprites.
layout(constant_id = 5) const bool HAS_SHAPES = true;

TABLE(0, ParticleSplat, rows)
layout(push_constant) uniform ParticleSplatPush {
    SplatGrid grid;
    uint rowCount;
};

// Converts color to a cell's format. Stochastic rounding keeps the sum of many faint particles unbiased.
uvec2 quantizeColor(vec3 color, uint randomBits) {
    vec3 units = color * SPLAT_SCALE;
    return packCell(uvec3(ivec3(units) + ivec3(greaterThan(fract(units), vec3(toUnitFloat(randomBits))))));
}

void addToPixel(ivec2 pixel, uvec2 addend) {
    int cellIndex = getCellIndex(grid, pixel);
    uvec2 previous = addToCell(cellIndex, addend);
    uint low = previous.x + addend.x;
    uvec2 sum = uvec2(low, previous.y + addend.y + uint(low < addend.x));
    // The carry out of every bit, and then out of each channel's top bit.
    uvec2 bitCarries = previous & addend | (previous | addend) & ~sum;
    uvec3 channelCarries = uvec3(bitCarries.x >> 21, bitCarries.y >> 10, bitCarries.y >> 31) & 1u;
    if (channelCarries != uvec3(0)) {
        addToCell(grid.planeCellCount + cellIndex, packCell(channelCarries));
        setOverflowFlag(cellIndex);
    }
}

void splatPoint(ParticleRenderParams params, Appearance particle, float alpha) {
    PointSprite sprite = computePointSprite(params, particle);
    // The test uses floats, so that it also rejects a huge or NaN position.
    if (!(all(greaterThan(sprite.corner, vec2(-sprite.side))) && all(lessThan(sprite.corner, vec2(grid.size))))) {
        return;
    }
    vec4 pointColor = vec4(particle.color, alpha) * sprite.coverage;
    vec3 color = shadeFootprint(pointColor, vec2(0.0), vec2(1.0), POINT_MIP_LEVEL, selectFrame(params, particle)).rgb;
    uvec2 addend = quantizeColor(color, hash(getSeed(particle.header)));
    ivec2 corner = ivec2(sprite.corner);
    if (CORNERS_ONLY) {
        addToPixel(corner, addend);
        return;
    }
    ivec2 end = min(corner + int(sprite.side), grid.size);
    for (int y = corner.y; y < end.y; y++) {
        for (int x = corner.x; x < end.x; x++) {
            addToPixel(ivec2(x, y), addend);
        }
    }
}

// Scan-converts the footprint. The outer loop follows the screen axis that is nearer to the footprint's x axis, so a
// long thin footprint visits only the few pixels across it in each step, at any angle.
void splatShape(ParticleRenderParams params, Appearance particle, float alpha, int slot) {
    Footprint footprint = computeFootprint(params, particle, slot);
    vec2 halfExtent = 0.5 * footprint.extent + 0.5;
    // Until the pixel is formed, x is that major axis and y the minor one.
    bool isTransposed = abs(footprint.xAxis.y) > abs(footprint.xAxis.x);
    vec2 axis = isTransposed ? footprint.xAxis.yx : footprint.xAxis;
    vec2 center = isTransposed ? footprint.center.yx : footprint.center;
    vec2 viewSize = vec2(isTransposed ? grid.size.yx : grid.size);
    vec2 halfBounds = abs(axis) * halfExtent.x + abs(axis.yx) * halfExtent.y;
    vec2 first = max(ceil(center - halfBounds - 0.5), 0.0);
    vec2 last = min(floor(center + halfBounds - 0.5), viewSize - 1.0);
    // The second test rejects a NaN or an infinity, which min and max may discard.
    if (!all(lessThanEqual(first, last)) || !all(lessThan(abs(center) + halfBounds, vec2(1e30)))) {
        return;
    }
    float slope = axis.y / axis.x;
    float halfSpan = halfExtent.y / abs(axis.x);
    vec4 color = vec4(particle.color, alpha) * footprint.coverage;
    vec2 frame = selectFrame(params, particle);
    uint randomBits = hash(getSeed(particle.header));
    for (float major = first.x; major <= last.x; major++) {
        float spanCenter = center.y - 0.5 + (major + 0.5 - center.x) * slope;
        float spanEnd = min(spanCenter + halfSpan, last.y);
        for (float minor = max(ceil(spanCenter - halfSpan), first.y); minor <= spanEnd; minor++) {
            vec2 pixel = isTransposed ? vec2(minor, major) : vec2(major, minor);
            vec2 localPixel = inverseRotate(pixel + 0.5 - footprint.center, footprint.xAxis);
            vec3 shaded = shadeFootprint(color, localPixel, footprint.extent, footprint.mipLevel, frame).rgb;
            randomBits += 0x9e3779b9u; // the golden ratio sequence
            uvec2 addend = quantizeColor(shaded, randomBits);
            if (addend != uvec2(0)) {
                addToPixel(ivec2(pixel), addend);
            }
        }
    }
}

void main() {
    uint row;
    FIND_LAST(row, rowCount, rowsAt(i).spans.firstWorkgroup <= workgroup())
    ivec2 slotRange = getSlotRange(rowsAt(row).spans);
    ParticleRenderParams params = rowsAt(row).params;
    for (int slot = slotRange.x; slot < slotRange.y; slot += int(SPAN_INVOCATIONS)) {
        float alpha;
        Appearance particle = loadVariedAppearance(params, slot, alpha);
        if (particle.isVisible) {
            if (IS_STRETCHED || HAS_SHAPES && !isPointSprite(params, particle)) {
                splatShape(params, particle, alpha, slot);
            } else {
                splatPoint(params, particle, alpha);
            }
        }
    }
}
