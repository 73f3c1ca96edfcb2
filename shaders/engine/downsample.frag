#version 460
// An exact box filter, which reads no texel outside its own cell.
#include "engine/downsample.glsl"
#include "lib/srgb.glsl"

layout(constant_id = 0) const bool NORMAL_MAP = false; // average the stored values instead of linear colors

layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 result;

void main() {
    ivec2 texel = ivec2(gl_FragCoord.xy) - targetCorner;
    ivec2 cell = texel / targetCellSize;
    ivec2 corner = sourceCorner + cell * sourcePitch;
    // The footprint is in units of 1 / targetCellSize source texels, which makes every overlap an integer.
    ivec2 from = (texel - cell * targetCellSize) * sourceCellSize;
    ivec2 to = from + sourceCellSize;
    vec4 sum = vec4(0.0);
    for (int y = from.y / targetCellSize.y; y * targetCellSize.y < to.y; y++) {
        int height = min(to.y, (y + 1) * targetCellSize.y) - max(from.y, y * targetCellSize.y);
        for (int x = from.x / targetCellSize.x; x * targetCellSize.x < to.x; x++) {
            int width = min(to.x, (x + 1) * targetCellSize.x) - max(from.x, x * targetCellSize.x);
            vec4 color = texelFetch(source, corner + ivec2(x, y), 0);
            sum += float(width * height) * (NORMAL_MAP ? vec4(toStoredValues(color) * color.a, color.a) : color);
        }
    }
    result = sum / float(sourceCellSize.x * sourceCellSize.y);
    if (NORMAL_MAP) {
        result.rgb = decodeSRGB(result.rgb / max(result.a, 1e-4)) * result.a;
    }
}
