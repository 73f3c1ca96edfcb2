#version 460
// Renders the density into a low-resolution noise texture. Its texels lie on a lattice that is fixed to the world, so
// camera motion causes no temporal aliasing.
#include "fog/density.glsl"

layout(location = 0) out vec4 result;

void main() {
    result = vec4(computeDensity(floor(gl_FragCoord.xy) * noise.texelSpacing));
}
