#version 460
// Copies the pixels of a texture that has the size of the render target.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) out vec4 result;

void main() {
    result = texelFetch(source, ivec2(gl_FragCoord.xy), 0);
}
