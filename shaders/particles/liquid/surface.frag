#version 460
// Shades a liquid's surface: the body color, a rim with a highlight, and foam where the particles are fast.
#extension GL_EXT_control_flow_attributes : require
#include "lib/lit_output.glsl"
#include "particles/liquid/surface.glsl"
#include "particles/shading.glsl"

layout(binding = 0, r32ui) uniform readonly uimageBuffer cells;

layout(location = 0) noperspective in vec2 gridPoint;

layout(location = 0) out vec4 result;

const float SURFACE_DENSITY = 0.55; // the isovalue
const float INTERIOR_DENSITY = 1.7; // at which the rim ends
const vec2 HIGHLIGHT_DIRECTION = vec2(0.35, 0.94); // in which the highlight's light travels

void main() {
    // A quadratic B-spline over 3×3 cells has a continuous gradient.
    vec2 centerCell = clamp(round(gridPoint), vec2(1.0), vec2(tileCounts * SURFACE_TILE - 2));
    vec2 t = gridPoint - centerCell;
    vec2 weights[3] = {0.5 * (0.5 - t) * (0.5 - t), 0.75 - t * t, 0.5 * (0.5 + t) * (0.5 + t)};
    vec2 derivatives[3] = {t - 0.5, -2.0 * t, t + 0.5};
    vec2 densityAndFoam = vec2(0.0);
    vec2 gradient = vec2(0.0);
    [[unroll]] for (int i = 0; i < 9; i++) {
        int x = i % 3;
        int y = i / 3;
        uint bits = imageLoad(cells, getCellIndex(ivec2(centerCell)) + getCellIndex(ivec2(x, y) - 1)).x;
        vec2 cellValues = vec2(ivec2(bits & (1u << FOAM_SHIFT) - 1u, bits >> FOAM_SHIFT)) / SURFACE_SCALE;
        densityAndFoam += cellValues * weights[x].x * weights[y].y;
        gradient += cellValues.x * vec2(derivatives[x].x * weights[y].y, weights[x].x * derivatives[y].y);
    }
    float density = densityAndFoam.x;
    float gradientLength = length(gradient) + 1e-4;
    float pixelsInside = (density - SURFACE_DENSITY) / gradientLength * cellSize * length(lens.xAxis);
    float rim = 1.0 - smoothstep(SURFACE_DENSITY, INTERIOR_DENSITY, density);
    float highlight = max(dot(gradient, HIGHLIGHT_DIRECTION) / gradientLength, 0.0);
    float foam = densityAndFoam.y / max(density, SURFACE_DENSITY);

    float foamFraction = min(0.3 * foam + rim * (0.08 + 0.5 * highlight * highlight * rim + 0.35 * foam), 1.0);
    vec4 color = mix(bodyColor, foamColor, foamFraction) * clamp(pixelsInside + 0.5, 0.0, 1.0);
    result = ditherLit(applyViewTextures(color, gl_FragCoord.xy / lens.size));
}
