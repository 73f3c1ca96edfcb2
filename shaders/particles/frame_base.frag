#version 460
// Builds mip level 0 of a flipbook: copies its frames to a grid of whole texels. A texel that straddles the border
// between two frames is omitted.
#include "particles/premultiplied.glsl"

// Converts from premultiplied linear RGB to premultiplied sRGB values.
layout(constant_id = 0) const bool ENCODE = false;
// Only a render target can hold additive color. In any other texture, RGB above alpha is a rounding error.
layout(constant_id = 1) const bool ADDITIVE = false;

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform ParticleFrameBasePush {
    ivec2 grid; // the number of columns and rows
};

layout(location = 0) out vec4 result;

void main() {
    ivec2 sourceSize = textureSize(source, 0);
    ivec2 frameSize = sourceSize / grid;
    ivec2 texel = ivec2(gl_FragCoord.xy);
    ivec2 frame = texel / frameSize;
    ivec2 firstSourceTexel = (frame * sourceSize + grid - 1) / grid;
    ivec2 lastSourceTexel = (frame + 1) * sourceSize / grid - 1;
    result = texelFetch(source, min(firstSourceTexel + texel - frame * frameSize, lastSourceTexel), 0);
    if (ENCODE) {
        result = encodePremultiplied(ADDITIVE ? result : min(result, result.a));
    }
}
