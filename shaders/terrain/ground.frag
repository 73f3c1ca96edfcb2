#version 460
// Composites the ground's layers: base, patches, grass detail, snow and decals. The cost per pixel is constant,
// and so independent of the zoom.
#include "lib/cover.glsl"
#include "lib/hash.glsl"
#include "lib/lens.glsl"
#include "lib/view_textures.glsl"

layout(binding = 2) uniform TerrainParams {
    vec4 base;
    vec4 colors[4];
    vec4 edgeStarts;        // the lower bound of each patch's smoothstep
    vec4 inverseEdgeWidths;
    vec4 noiseMap;          // the uv of the view's center (xy), and uv per world unit (zw)
    vec4 grassMap;          // the uv of the view's center (xy), uv per world unit (z), and the mip level (w)
    vec4 secondGrassMap;    // the same for a second grass layer, which is transposed and larger
    vec4 snowColor;
    vec4 area;              // min (xy) and max (zw), relative to the view's center
    vec4 decalMap;          // the uv of the first decal (xy), and one decal's size in uv (zw)
    vec2 decalInset;        // half a texel, as a fraction of a decal
    ivec2 decalCell;        // the grid cell of the view's center
    vec2 decalOffset;       // and the position within it
    float decalCellsPerUnit;
    float decalDensity;     // the fraction of the cells that have a decal
    float decalVariantCount;
    float decalMipLevel;
    float decalFade;        // the decals' opacity, which falls to 0 as they are minified
    float grassStrength;
    float snow;
    uint seed;
};

layout(binding = 3) uniform sampler2D noise;
layout(binding = 4) uniform sampler2D grass;
layout(binding = 5) uniform sampler2D decals;
layout(push_constant) uniform TerrainPush { Lens lens; };

const float MID_GRAY = 0.216;

// Each grid cell has at most one decal, with a random size, offset, variant and flip.
vec4 sampleDecal(vec2 point, float density) {
    vec2 coord = decalOffset + point * decalCellsPerUnit, floored = floor(coord);
    ivec2 cell = decalCell + ivec2(floored);
    uint random = hash(uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x7feb352du + seed);
    float size = 0.25 + 0.25 * toUnitFloat(random, 0, 4);
    vec2 jitter = vec2(toUnitFloat(random, 4, 6), toUnitFloat(random, 10, 6));
    vec2 uv = (coord - floored - (1.0 - size) * jitter) * (1.0 / size);
    bool isVisible = all(lessThan(abs(uv - 0.5), vec2(0.5))) && toUnitFloat(random, 16, 8) < density;
    uv = clamp(uv, decalInset, 1.0 - decalInset);
    uv.x = floor(toUnitFloat(random, 24, 7) * decalVariantCount) + (int(random) < 0 ? 1.0 - uv.x : uv.x);
    return textureLod(decals, decalMap.xy + uv * decalMap.zw, decalMipLevel) * (isVisible ? decalFade : 0.0);
}

void main() {
    vec2 point = pixelToOffset(lens, vec2(coverPixel()) + 0.5);
    vec3 detail = textureLod(grass, grassMap.xy + point * grassMap.z, grassMap.w).rgb
        + textureLod(grass, (secondGrassMap.xy + point * secondGrassMap.z).yx, secondGrassMap.w).rgb;
    detail = mix(vec3(1.0), detail * (0.5 / MID_GRAY), grassStrength);

    // The grass detail perturbs each patch's edge.
    vec4 noiseValues = textureLod(noise, noiseMap.xy + point * noiseMap.zw, 0.0) + 0.06 * (detail.g - 1.0);
    vec4 weights = smoothstep(0.0, 1.0, (noiseValues - edgeStarts) * inverseEdgeWidths);
    vec4 color = base;
    color = color * (1.0 - weights.x * colors[0].a) + weights.x * colors[0];
    color = color * (1.0 - weights.y * colors[1].a) + weights.y * colors[1];
    color = color * (1.0 - weights.z * colors[2].a) + weights.z * colors[2];
    color = color * (1.0 - weights.w * colors[3].a) + weights.w * colors[3];

    // Snow appears first where the weighted sum of the noises is low. Decals show through it.
    float snowThreshold = clamp(0.5 + 2.2 * (dot(noiseValues, vec4(0.3, 0.5, 0.5, 0.3)) - 0.8), 0.0, 1.0);
    float snowWeight = smoothstep(0.0, 1.0, (1.12 * snow - snowThreshold) * (1.0 / 0.12));
    vec3 snowShade = (0.9 + 0.1 * detail.g) * (1.0 - 0.35 * (snowThreshold - 0.5) * vec3(1.0, 0.8, 0.3));
    color = color * vec4(detail, 1.0) * (1.0 - snowWeight * snowColor.a)
        + snowWeight * snowColor * vec4(snowShade, 1.0);
    vec4 decal = sampleDecal(point, decalDensity) * (1.0 - 0.75 * snowWeight);
    color = color * (1.0 - decal.a) + decal;

    vec2 inside = min(point - area.xy, area.zw - point);
    color.rgb *= lightAt(coverPixel()).rgb;
    cover(color * clamp(0.5 + min(inside.x, inside.y) * length(lens.xAxis), 0.0, 1.0));
}
