// A tracked particle's path through one step, approximated by two line segments that join at its first contact.
// The including file declares `tracked` and `contactRecords` first.
#include "particles/tracked_load.glsl"

// A time before the start of any step.
const float BEFORE_STEP = 1e30;

struct Trajectory {
    uint flags;
    uint seed;
    vec2 start;
    vec2 bend;  // the position at the first contact; without a contact, the end position
    vec4 end;   // position and velocity
    vec3 times; // of start, bend and end, in seconds before the end of the step
};

Trajectory loadTrajectory(int index) {
    TrackedStatus status = loadStatus(index);
    vec4 end = uintBitsToFloat(imageLoad(tracked, getEndStateTexel(index)));
    vec2 start = uintBitsToFloat(imageLoad(tracked, getStartStateTexel(index)).xy);
    vec3 times = vec3(status.startTime, status.endTime, status.endTime);
    Trajectory path = Trajectory(status.flags, status.seed, start, end.xy, end, times);
    if ((status.flags & EVENT_HIT) != 0) {
        ContactRecord contact = loadContact(index, 0);
        path.bend = contact.state.xy + contact.normal * contact.radius;
        path.times[1] = clamp(contact.time, path.times[2], path.times[0]);
    }
    return path;
}

// Returns the position `time` seconds before the end of the step, relative to origin. Before the path starts, as in a
// catch-up step, the position is extrapolated from the velocity.
vec2 samplePosition(Trajectory path, float time, vec2 origin) {
    vec2 fractions = clamp((time - path.times.zy) / max(path.times.yx - path.times.zy, 1e-9), 0.0, 1.0);
    vec2 fromEnd = (path.bend - path.end.xy) * fractions[0] + (path.start - path.bend) * fractions[1];
    return (path.end.xy - origin) + fromEnd - path.end.zw * max(time - path.times[0], 0.0);
}

// Returns the world position `time` seconds before the end of the step.
vec2 sampleWorldPosition(Trajectory path, float time) {
    return path.end.xy + samplePosition(path, time, path.end.xy);
}
