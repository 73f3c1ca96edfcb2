// The parameters of physics particles: those that collide, are liquid or gas, or are tracked (see tracked.glsl).
// They are stepped after the spawns, by physics.comp, which also ends their lives. Reserves binding 0.
#include "lib/table.glsl"
#include "particles/force_fields.glsl"
#include "particles/tracked.glsl"

// The values of collisionMode. With any other value, a particle bounces.
const uint COLLISION_STICK = 2; // shared with Go
const uint COLLISION_DIE = 3;   // shared with Go

// In world units. It limits the number of grid cells that one sweep visits.
const float MAX_COLLISION_RADIUS = 512.0; // shared with Go

// The longest step of physics particles. SPH neighbor lists stay valid for this long.
const float MAX_PHYSICS_STEP_SECONDS = 1.0 / 48.0; // shared with Go

// One emitter's parameters for a step.
struct ParticlePhysics {
    ParticleForces forces;
    ParticleClock clock;
    vec2 radiusRange;    // the collision radius at the spawn, before the size curve
    vec2 endRadiusRange; // the same at the end of the lifetime
    float hasEndSize;    // 1 if endRadiusRange applies
    uint firstCurveTexel;
    uvec2 padding;       // to a multiple of 16 bytes
    float tickSeconds;   // unlike clock.tickSeconds, never 0
    float thermalSpeed;  // of a gas, along each axis
    float restitution;
    float friction;
    float inverseMass;   // of a liquid: the lightest liquid's mass divided by its own
    float viscosity;
    uint collisionMode;
    uint countersIndex;
    uint sensorColumn;   // see sensor_readings.glsl
    int trackedOffset;   // slot + trackedOffset is the particle's tracked index
    int fluidOffset;     // slot + fluidOffset is its index in fluidParticles
};

TABLE(0, ParticlePhysics, rows)

// Returns the parameters of this workgroup's emitter.
ParticlePhysics findEmitter(uint rowCount) {
    uint row;
    FIND_LAST(row, rowCount, rowsAt(i).forces.spans.firstWorkgroup <= workgroup())
    return rowsAt(row);
}
