#version 460
// Blurs a level of the bloom pyramid, and adds it to the next larger level.

layout(binding = 0) uniform sampler2D source;
layout(push_constant) uniform BloomUpsamplePush { vec2 uvPerPixel; };

layout(location = 0) out vec4 result;

vec4 sampleAt(vec2 offset) {
    return texture(source, (gl_FragCoord.xy + offset) * uvPerPixel);
}

void main() {
    const vec2 d = vec2(1.0, -1.0);
    result = 0.25 * (sampleAt(d.xx) + sampleAt(d.xy) + sampleAt(d.yx) + sampleAt(d.yy));
}
