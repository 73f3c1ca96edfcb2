#version 460
// Advances every spring of every body by one step of 1/60 s, with semi-implicit Euler integration. The passes of
// water.Settings change only velocities, so each adds the same amount, and row.coupling applies their sum at once.
#include "water/row.glsl"

layout(constant_id = 0) const bool HAS_IMPULSES = false;

layout(binding = 1, rg32f) uniform readonly imageBuffer previousStates;
layout(binding = 2, rg32f) uniform writeonly imageBuffer nextStates;
layout(binding = 3, r32ui) uniform readonly uimageBuffer impulses;

// Returns the next state of a spring, without the coupling. Clamping the index makes the row's ends free boundaries.
vec2 integrateSpring(SpringRow row, int spring) {
    int index = getSpringIndex(row, spring);
    vec2 state = imageLoad(previousStates, index).xy;
    if (HAS_IMPULSES) {
        state.y += float(int(imageLoad(impulses, index).x)) / SPRING_IMPULSE_SCALE;
    }
    precise float velocity = state.y + (-row.stiffness * state.x - row.damping * state.y);
    return vec2(state.x + velocity, velocity);
}

void main() {
    uint rowIndex;
    FIND_LAST(rowIndex, rowCount, rowsAt(i).firstWorkgroup <= workgroup())
    SpringRow row = rowsAt(rowIndex);
    int spring = int(invocation() - row.firstWorkgroup * SPRING_GROUP_SIZE);
    int index = row.firstSpring + spring;
    if (spring < row.springCount && stepIndex >= row.stepCount) { // the row has taken all of its steps
        imageStore(nextStates, index, imageLoad(previousStates, index));
    } else if (spring < row.springCount) {
        vec2 state = integrateSpring(row, spring);
        precise float laplacian =
            (integrateSpring(row, spring - 1).x - state.x) + (integrateSpring(row, spring + 1).x - state.x);
        imageStore(nextStates, index, vec4(state.x, state.y + row.coupling * laplacian, 0.0, 0.0));
    }
}
