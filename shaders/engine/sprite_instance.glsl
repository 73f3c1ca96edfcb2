// Expands the compact instances of engine.Sprite.DrawInstances and engine.SpriteBatch into quads.

// engine.SpriteInstance has this layout.
struct SpriteInstance {
    vec2 position;
    vec2 scale;
    float angle;
    uint tint; // sRGB with straight alpha, 8 bits per channel
    uint regionIndex;
    uint padding;
};

// One region of the sprite's image, at one pair of minification levels.
struct SpriteRegion {
    vec4 texels; // the minimum and maximum corners in the bound texture
    vec2 size;   // in pixels of the image, negative along a flipped axis
    uint normalMapOffset;
    uint padding;
};

TABLE(0, SpriteInstance, spriteInstances)
TABLE(3, SpriteRegion, spriteRegions)

// The values that all instances of a draw have in common.
layout(binding = 12) uniform InstancedSprite {
    vec4 color; // sRGB with straight alpha
    vec2 position;
    vec2 scale;
    vec2 origin;
    // spriteRegions has an element for each region and each pair of levels in this range.
    ivec2 minLevels;
    ivec2 maxLevels;
    ivec2 levelStrides;
    int regionStride;
    int firstRegion;
    float angle;
    float zoom;              // in pixels per world unit
    float minPixelsPerTexel; // the scale below which the next level is used
    float coverage;          // 0 for additive blending, and otherwise 1
    uint flags;
} sprite;

// Returns how often each scale must double to reach sprite.minPixelsPerTexel. Doubling a float adds 1 to its exponent,
// so integer arithmetic gives the exact count.
ivec2 selectLevels(vec2 pixelsPerTexel) {
    const int MANTISSA_BITS = 23;
    ivec2 deficit = floatBitsToInt(sprite.minPixelsPerTexel) - floatBitsToInt(abs(pixelsPerTexel));
    return clamp((deficit + (1 << MANTISSA_BITS) - 1) >> MANTISSA_BITS, sprite.minLevels, sprite.maxLevels);
}

// Returns heading(angle). Vulkan specifies the precision of sin and cos only from -PI to PI, and not exactly at 0.
vec2 computeXAxis(float angle) {
    // 2 PI, split so that the product of the first term and the turn count is exact.
    const float TURN_HIGH = 6.28125, TURN_LOW = 1.9353071795864769e-3;
    float turnCount = round(angle / (2.0 * PI));
    precise float reducedAngle = (angle - turnCount * TURN_HIGH) - turnCount * TURN_LOW;
    return angle == 0.0 ? vec2(1.0, 0.0) : heading(reducedAngle);
}

QuadInstance expandInstance(uint index) {
    SpriteInstance instance = spriteInstancesAt(index);
    precise vec2 scale = sprite.scale * instance.scale;
    precise vec2 pixelsPerTexel = scale * sprite.zoom;
    ivec2 levelOffsets = (selectLevels(pixelsPerTexel) - sprite.minLevels) * sprite.levelStrides;
    int regionStart = sprite.firstRegion + int(instance.regionIndex) * sprite.regionStride;
    SpriteRegion region = spriteRegionsAt(regionStart + levelOffsets.x + levelOffsets.y);

    // `precise` keeps the rounding of Sprite.Draw, on which pixel snapping depends.
    vec2 unitXAxis = computeXAxis(sprite.angle + instance.angle);
    precise vec2 size = region.size * scale;
    precise vec2 xAxis = unitXAxis * size.x;
    precise vec2 yAxis = perpendicular(unitXAxis) * size.y;
    precise vec2 corner = (sprite.position + instance.position) - sprite.origin.x * xAxis - sprite.origin.y * yAxis;

    vec4 encoded = sprite.color * unpackUnorm4x8(instance.tint);
    vec3 linear = mix(decodeSRGB(encoded.rgb), vec3(1.0), equal(encoded.rgb, vec3(1.0))); // white stays exact
    vec4 color = vec4(linear, sprite.coverage) * encoded.a;
    return QuadInstance(color, region.texels, corner, xAxis, yAxis, sprite.flags, region.normalMapOffset);
}
