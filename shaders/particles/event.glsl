// A particle event: a spawn, a hit, a death or a reaction. Lists of events drive sub-emitters, decals and water, and
// are read back for particles.Events.
//
// A list starts with a header element. Its `seed` is the number of events, including those beyond the list's
// capacity.
struct ParticleEvent {
    vec4 state;             // position and velocity
    uint normal;            // two snorm16: of the surface that was hit, or up
    uint seed;
    uint solidId;           // 0 for none; in a reaction's event, the tracked index of its first particle
    uint sourceIndex;       // in particleevent.List.Sources
    vec2 solidDisplacement; // of the position, by the solid's motion in the rest of the frame
    float time;             // in seconds before the end of the step
    float mass;             // of the particle; 0 in a reaction's event
};
