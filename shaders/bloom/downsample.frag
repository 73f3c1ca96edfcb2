#version 460
// Halves the resolution, and keeps the color above threshold. Four bilinear samples make a 4×4 tent filter,
// so the glow of a small moving source does not flicker.

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform BloomDownsamplePush {
    vec2 uvPerPixel;
    float threshold;
};

layout(location = 0) out vec4 result;

vec3 sampleExcess(vec2 offset) {
    vec3 color = min(texture(source, (gl_FragCoord.xy + offset) * uvPerPixel).rgb, 65504.0);
    float peak = max(color.r, max(color.g, color.b));
    // The limit keeps the sum of the levels within a half float.
    return color * (clamp(peak - threshold, 0.0, 1000.0) / max(peak, 1e-6));
}

void main() {
    const vec2 d = vec2(0.375, -0.375);
    vec3 sum = sampleExcess(d.xx) + sampleExcess(d.xy) + sampleExcess(d.yx) + sampleExcess(d.yy);
    result = vec4(0.25 * sum, 0.0);
}
