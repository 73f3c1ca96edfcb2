#version 460
// Visualizes a signed distance field: red inside solids and blue outside, with contour lines.
vec4 unpackSample(uint bits) {
    return vec4(uintBitsToFloat(bits));
}

#include "sparsegrid/filter.glsl"

layout(binding = 2) uniform DebugFieldScale { float inverseRange; }; // 1 / the largest distance that the field stores
layout(location = 0) out vec4 result;

void main() {
    float normalizedDistance = filterSamples().x * inverseRange;
    float proximity = 1.0 - min(abs(normalizedDistance), 1.0);
    vec3 hue = normalizedDistance < 0.0 ? vec3(1.0, 0.15, 0.05) : vec3(0.05, 0.3, 1.0);
    float contour = 0.75 + 0.25 * cos(50.0 * normalizedDistance);
    result = vec4(hue * proximity * proximity * contour, 1.0);
}
