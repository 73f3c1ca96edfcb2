// The color of a pixel in a particle's footprint, for quads and splats. Reserves bindings 6 and 7.
// Define FORM_SHADING, and include form.glsl and quad.glsl, first.

// The per-frame mip levels of a flipbook, from level 1 on, for FRAME_FILTER_LEVELS.
layout(binding = 6) uniform sampler2D oddLevels;
layout(binding = 7) uniform sampler2D evenLevels;

// Samples a rectangle of texels, with origin xy and size zw. The filter is clamped to the rectangle's edge.
vec4 sampleRect(sampler2D image, vec4 rect, vec2 uv, float mipLevel) {
    float inset = 0.5 * exp2(ceil(mipLevel));
    vec2 texel = rect.xy + clamp(uv * rect.zw, vec2(inset), rect.zw - inset);
    return textureLod(image, texel / vec2(textureSize(image, 0)), mipLevel);
}

// Returns a frame's rectangle in oddLevels or evenLevels, for a mipLevel of at least 1. The levels are packed along
// the frame's longer axis. levelStride is the flipbook's frame count along that axis, and 0 along the other.
vec4 getFrameRect(vec2 frame, int mipLevel) {
    ivec2 baseSize = ivec2(frameTexels);
    vec2 size = vec2(max(baseSize >> mipLevel, 1));
    vec2 offset = vec2((baseSize >> (1 - (mipLevel & 1))) - (baseSize >> (mipLevel - 1)));
    return vec4(offset * levelStride + frame * size, size);
}

// Samples the flipbook frame at a column and row, without bleeding from the adjacent frames.
vec4 sampleFrame(vec2 frame, vec2 uv, float mipLevel) {
    vec4 baseRect = vec4(frame * frameTexels, frameTexels);
    mipLevel = min(mipLevel, lastLevel);
    if (FRAME_FILTER == FRAME_FILTER_MIPMAPS) {
        return sampleRect(colorTexture, baseRect, uv, mipLevel);
    }
    // Trilinear filtering always blends one odd level and one even level.
    int lowerLevel = min(int(mipLevel), int(lastLevel) - 1);
    int oddLevel = lowerLevel | 1;
    int evenLevel = lowerLevel + (lowerLevel & 1);
    vec4 evenColor;
    if (evenLevel == 0) {
        evenColor = sampleRect(colorTexture, baseRect, uv, 0.0);
    } else {
        evenColor = sampleRect(evenLevels, getFrameRect(frame, evenLevel), uv, 0.0);
    }
    vec4 oddColor = sampleRect(oddLevels, getFrameRect(frame, oddLevel), uv, 0.0);
    return mix(evenColor, oddColor, abs(mipLevel - float(evenLevel)));
}

// Returns a particle's premultiplied color at localPixel, an offset from its center along its own axes.
// frame is the column and the row of its flipbook frame.
vec4 shadeFootprint(vec4 color, vec2 localPixel, vec2 extent, float mipLevel, vec2 frame) {
    vec2 uv = localPixel / extent + 0.5;
    if (IS_STRETCHED && isFormRound()) {
        // A stretched circle is a capsule.
        localPixel.x = max(abs(localPixel.x) - 0.5 * (extent.x - extent.y), 0.0);
        extent.x = extent.y;
    }
    if (FRAME_FILTER != FRAME_FILTER_NONE) {
        color = color * computeBoxCoverage(localPixel, extent) * sampleFrame(frame, uv, mipLevel);
    } else {
        color *= shadeForm(localPixel, extent, uv, mipLevel);
    }
    return HAS_INVERSE_ALPHA ? vec4(color.rgb * (1.0 - color.a), IS_ORDERED ? color.a : 0.0) : color;
}
