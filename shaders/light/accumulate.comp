#version 460
// Tiled light accumulation. A workgroup shades one tile, and visits only the lights in that tile's mask. An invocation
// shades several pixels of one column, so that it reads each light once for all of them.
#extension GL_EXT_control_flow_attributes : require
#include "lib/srgb.glsl"
#include "lib/table.glsl"
#include "light/instance.glsl"
#include "light/shadow_map.glsl"

const int LIGHT_TILE_SIZE = 32; // shared with Go: in pixels
const int LIGHT_TILE_INVOCATIONS = 128; // shared with Go
const int PIXELS_PER_INVOCATION = LIGHT_TILE_SIZE * LIGHT_TILE_SIZE / LIGHT_TILE_INVOCATIONS;
const int ROW_STRIDE = LIGHT_TILE_SIZE / PIXELS_PER_INVOCATION;

layout(local_size_x = LIGHT_TILE_INVOCATIONS) in;
#include "lib/dispatch.glsl"

layout(constant_id = 0) const bool HAS_SHADOWS = true;
layout(constant_id = 1) const bool HAS_SOFT_SHADOWS = true;
layout(constant_id = 2) const bool HAS_SPOT_LIGHTS = true;
layout(constant_id = 3) const bool WRITES_DIRECTION = false;
// Between batches of lights, the direction image holds the sum of the directions, before the division by its z.
layout(constant_id = 4) const bool IS_FIRST_BATCH = true;
layout(constant_id = 5) const bool IS_LAST_BATCH = true;

TABLE(0, LightInstance, lights)
layout(binding = 1, r32ui) uniform readonly uimageBuffer tileLightMasks; // a bit for each tile and light
layout(binding = 2, rgba32f) uniform readonly imageBuffer depths;        // from shadow_map.comp
layout(binding = 3, rgba32ui) uniform readonly uimageBuffer silhouettes; // from penumbra.comp
layout(binding = 4, rgba16f) uniform writeonly image2D lightImage;
layout(binding = 5, rgba16f) uniform writeonly image2D directionImage;
layout(binding = 6) uniform sampler2D previousLightImage;
layout(binding = 7) uniform sampler2D previousDirectionImage;
layout(push_constant) uniform LightAccumulatePush {
    vec4 ambient;
    ivec2 viewSize;
    int tileColumnCount;
    int maskWordsPerTile;
};

// In the following functions, offset runs from the light to the pixel, and range is its length.

// Returns the visibility in the penumbras near a ray, for a pixel that is rayOffset rays away from it.
// A penumbra darkens only the lit side of a shadow's edge, so a soft light leaks no more than a hard one.
float computePenumbra(LightInstance light, int ray, float rayOffset, vec2 offset, float range) {
    uvec4 nearby = imageLoad(silhouettes, ray);
    vec4 raysAway = abs(unpackSilhouetteOffsets(nearby) - rayOffset);
    vec4 silhouetteDepths = unpackSilhouetteDepths(nearby);
    float l1Range = abs(offset.x) + abs(offset.y);
    float pixelsPerRay = l1Range * l1Range / (max(range, 1e-3) * light.raysPerQuadrant);
    // By similar triangles, a penumbra's width is sourceRadius * (range - silhouetteDepth) / silhouetteDepth.
    vec4 widthFractions = max(raysAway - 0.5, 0.0) * (pixelsPerRay * light.inverseSourceRadius) * silhouetteDepths
        / max(range - silhouetteDepths, 1e-6);
    // A penumbra ends within penumbraRayCount rays, and does not affect pixels in front of its silhouette.
    vec4 visibility = max(widthFractions, raysAway * (1.0 / (light.penumbraRayCount - 1.0)));
    visibility = mix(visibility, vec4(1.0), greaterThanEqual(silhouetteDepths, vec4(range)));
    return smoothstep(0.0, 1.0, min(min(visibility.x, visibility.y), min(visibility.z, visibility.w)));
}

// Returns the visibility of the light from 0 to 1, filtered between the two adjacent rays.
float sampleShadowMap(LightInstance light, vec2 offset, float range) {
    float raysFromVertical = offset.x * light.raysPerQuadrant / (abs(offset.x) + abs(offset.y) + 1e-20);
    float coordinate = mix(light.upRayIndex + raysFromVertical, light.downRayIndex - raysFromVertical, offset.y >= 0.0);
    // A pixel outside the sector receives no light, and may read any of its rays.
    coordinate = clamp(coordinate, 0.0, light.maxRayCoordinate);
    float fraction = fract(coordinate);
    int ray = int(light.firstRay) + int(coordinate);
    vec4 rayPair = imageLoad(depths, ray);
    vec2 pairVisibility = clamp(1.0 - (range - rayPair.xz) * rayPair.yw, 0.0, 1.0);
    float visibility = mix(pairVisibility.x, pairVisibility.y, fraction);
    if (HAS_SOFT_SHADOWS && light.inverseSourceRadius > 0.0) {
        int toNearestRay = fraction > 0.5 && coordinate + 1.0 < light.maxRayCoordinate ? 1 : 0;
        visibility *= computePenumbra(light, ray + toNearestRay, fraction - float(toNearestRay), offset, range);
    }
    return light.raysPerQuadrant == 0.0 ? 1.0 : visibility;
}

float computeAttenuation(LightInstance light, vec2 offset) {
    float range = length(offset);
    float attenuation = max(1.0 - range * light.inverseRadius, 0.0);
    attenuation *= attenuation;
    if (HAS_SPOT_LIGHTS) {
        attenuation *= smoothstep(0.0, 1.0, dot(light.coneAxis, offset) / max(range, 1e-3) + light.coneBias);
    }
    if (HAS_SHADOWS) {
        attenuation *= sampleShadowMap(light, offset, range);
    }
    return attenuation;
}

void main() {
    int tile = int(workgroup());
    int lane = int(gl_LocalInvocationIndex);
    ivec2 tileCorner = ivec2(tile % tileColumnCount, tile / tileColumnCount) * LIGHT_TILE_SIZE;
    ivec2 firstPixel = tileCorner + ivec2(lane % LIGHT_TILE_SIZE, lane / LIGHT_TILE_SIZE);
    if (any(greaterThanEqual(firstPixel, viewSize))) {
        return;
    }

    vec4 lightSums[PIXELS_PER_INVOCATION];
    // Unit vectors toward the lights, weighted by luminance. Ambient light comes from straight above.
    vec3 directionSums[PIXELS_PER_INVOCATION];
    [[unroll]] for (int i = 0; i < PIXELS_PER_INVOCATION; i++) {
        lightSums[i] = ambient;
        directionSums[i] = vec3(0.0, 0.0, luminance(ambient.rgb) + 1e-4);
        if (!IS_FIRST_BATCH) {
            ivec2 pixel = min(firstPixel + ivec2(0, i * ROW_STRIDE), viewSize - 1);
            lightSums[i] = texelFetch(previousLightImage, pixel, 0);
            directionSums[i] = WRITES_DIRECTION ? texelFetch(previousDirectionImage, pixel, 0).xyz : directionSums[i];
        }
    }

    for (int word = 0; word < maskWordsPerTile; word++) {
        for (uint bits = imageLoad(tileLightMasks, tile * maskWordsPerTile + word).x; bits != 0; bits &= bits - 1) {
            LightInstance light = lightsAt(32 * word + findLSB(bits));
            [[unroll]] for (int i = 0; i < PIXELS_PER_INVOCATION; i++) {
                vec2 offset = vec2(firstPixel + ivec2(0, i * ROW_STRIDE)) + 0.5 - light.center;
                vec4 incident = computeAttenuation(light, offset) * light.color;
                lightSums[i] += incident;
                if (WRITES_DIRECTION) {
                    directionSums[i] += luminance(incident.rgb) * normalize(vec3(-offset, light.height));
                }
            }
        }
    }

    [[unroll]] for (int i = 0; i < PIXELS_PER_INVOCATION; i++) {
        ivec2 pixel = firstPixel + ivec2(0, i * ROW_STRIDE);
        if (pixel.y < viewSize.y) {
            imageStore(lightImage, pixel, min(lightSums[i], 1000.0));
            if (WRITES_DIRECTION) {
                vec3 slope = vec3(clamp(directionSums[i].xy / directionSums[i].z, -4.0, 4.0), 0.0);
                vec3 partialSum = clamp(directionSums[i], -6e4, 6e4); // within the range of a half float
                imageStore(directionImage, pixel, vec4(IS_LAST_BATCH ? slope : partialSum, 0.0));
            }
        }
    }
}
