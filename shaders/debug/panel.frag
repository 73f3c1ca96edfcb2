#version 460
// Shows a texture as an opaque panel, with no tone mapping.

layout(binding = 0) uniform sampler2D source;
layout(location = 0) noperspective in vec2 uv;
layout(location = 0) out vec4 result;

void main() {
    result = vec4(clamp(texture(source, uv).rgb, 0.0, 1.0), 1.0);
}
