#version 460
// Computes the surface's height and slope in each column of each strip, so that a fragment needs only one read.
#include "water/strip.glsl"

layout(local_size_x = WATER_STRIP_COLUMNS) in;
#include "lib/dispatch.glsl"

layout(binding = 2, rg32f) uniform readonly imageBuffer springStates;
layout(binding = 3, rg32f) uniform writeonly imageBuffer columns;

layout(push_constant) uniform WaterProfilePush {
    float unitsPerPixel;
};

float loadHeight(WaterBodyParams body, int spring) {
    vec2 state = imageLoad(springStates, body.firstSpring + clamp(spring, 0, body.springCount - 1)).xy;
    return dot(state, vec2(1.0, body.extrapolation));
}

// Returns the height and the slope of the Catmull-Rom spline through the springs. x is relative to body.origin.
vec2 evaluateSpline(WaterBodyParams body, float x) {
    float coordinate = clamp(x / body.spacing, 0.0, float(body.springCount - 1));
    float t = fract(coordinate);
    int i = int(coordinate);
    vec4 h = vec4(loadHeight(body, i - 1), loadHeight(body, i), loadHeight(body, i + 1), loadHeight(body, i + 2));
    // The coefficients of t, t² and t³.
    vec3 c = 0.5 * vec3(h.z - h.x, dot(h, vec4(2.0, -5.0, 4.0, -1.0)), dot(h, vec4(-1.0, 3.0, -3.0, 1.0)));
    return vec2(h.y + t * (c.x + t * (c.y + t * c.z)), (c.x + t * (2.0 * c.y + 3.0 * t * c.z)) / body.spacing);
}

void main() {
    if (workgroup() >= strips.length()) {
        return;
    }
    WaterStrip strip = strips[workgroup()];
    WaterBodyParams body = bodies[strip.bodyIndex];
    float x = strip.startX + (float(gl_LocalInvocationIndex) + 0.5) * unitsPerPixel;

    // A tent filter prevents aliasing where the springs are denser than the pixels.
    int tapRadius = int(min(2.0 * unitsPerPixel / body.spacing, 32.0));
    float tapSpacing = max(0.5 * body.spacing, unitsPerPixel / 32.0);
    vec2 sum = vec2(0.0);
    for (int tap = -tapRadius; tap <= tapRadius; tap++) {
        sum += evaluateSpline(body, x + float(tap) * tapSpacing) * float(tapRadius + 1 - abs(tap));
    }
    float weightSum = float((tapRadius + 1) * (tapRadius + 1));
    imageStore(columns, int(invocation()), vec4(sum / weightSum, 0.0, 0.0));
}
