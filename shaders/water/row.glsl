// For compute shaders that simulate the springs. A row is the springs of one water.Body. A spring's state is its
// height, which is positive below the rest level as y is, and its velocity in world units per step.
const int SPRING_GROUP_SIZE = 64; // shared with Go

layout(local_size_x = SPRING_GROUP_SIZE) in;
#include "lib/table.glsl"
#include "lib/dispatch.glsl"

// An impulse is a change of a spring's velocity at the next step. Impulses are summed in fixed point, so that the
// result does not depend on the order of the atomics.
const float SPRING_IMPULSE_SCALE = 262144.0; // shared with Go: the fixed-point value of one world unit per step

struct SpringRow {
    vec2 origin; // the rest position of the first spring
    float spacing;
    float springMass;
    float stiffness;
    float damping;
    float coupling; // water.Settings.Spread times Passes
    uint surfaceSolidId;
    int firstSpring;
    int springCount;
    uint firstWorkgroup;
    uint stepCount; // in this frame
};

TABLE(0, SpringRow, rows)
layout(push_constant) uniform SpringPush {
    uint rowCount;
    uint stepIndex; // within this frame
};

// Returns the buffer index of a spring of row. Beyond either end, it returns that of the spring at the end.
int getSpringIndex(SpringRow row, int spring) {
    return row.firstSpring + clamp(spring, 0, row.springCount - 1);
}
