#version 460
// Converts the sink events of particles into impulses. The rows are sorted by surfaceSolidId.
#include "particles/event.glsl"
#include "water/row.glsl"

layout(binding = 1) readonly buffer Events { ParticleEvent events[]; };
layout(binding = 2) buffer Impulses { int impulses[]; };

const float STEPS_PER_SECOND = 60.0;
const float MAX_VELOCITY_CHANGE = 20.0; // of one particle, in world units per step

void main() {
    uint eventCount = events[0].seed; // from the list's header
    if (invocation() >= min(eventCount, events.length() - 1)) {
        return;
    }
    ParticleEvent event = events[1 + invocation()];
    uint rowIndex;
    FIND_LAST(rowIndex, rowCount, rowsAt(i).surfaceSolidId <= event.solidId)
    SpringRow row = rowsAt(rowIndex);
    if (row.surfaceSolidId != event.solidId) {
        return;
    }

    // The particle collides inelastically with the nearest spring.
    float velocityChange = event.state.w / STEPS_PER_SECOND * event.mass / (event.mass + row.springMass);
    velocityChange = clamp(velocityChange, -MAX_VELOCITY_CHANGE, MAX_VELOCITY_CHANGE);
    int spring = int(round((event.state.x - row.origin.x) / row.spacing));
    int quarterImpulse = int(velocityChange * SPRING_IMPULSE_SCALE / 4.0);
    // The weights sum to zero, which conserves the volume. Otherwise, a steady stream would depress the surface.
    for (int offset = -3; offset <= 3; offset++) {
        int weight = offset == 0 ? 4 : abs(offset) == 1 ? 2 : -2;
        atomicAdd(impulses[getSpringIndex(row, spring + offset)], weight * quarterImpulse);
    }
}
