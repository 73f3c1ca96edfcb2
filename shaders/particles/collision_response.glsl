// Resolves a physics particle's collisions with solids in one step.
// The including file declares recordImpulse and recordContact first.
#include "solid/sweep.glsl"

// A particle's motion through one step, ignoring solids. Positions are relative to origin.
struct FreeMotion {
    vec2 origin;
    vec4 start; // position and velocity
    vec4 end;
    vec2 acceleration;
    float seconds;
    float radius;
    float radiusDecrease; // during the step
};

// After this many contacts in a step the particle stops advancing, so that it comes to rest in a wedge.
const int MAX_ADVANCING_CONTACTS = 4;

// Returns the state at the end of the step, relative to motion.origin. The particle never passes a static wall.
// If a moving wall crushes it against one, it ends inside the moving solid, which it can then leave freely.
vec4 resolveCollisions(
    ParticlePhysics emitter, FreeMotion motion, EdgeGrids grids, bool hasMovingSolids, bool isDisc,
    MotionInterval interval
) {
    float skin = computeSkinWidth(motion.origin);
    float stickDistance = emitter.collisionMode == COLLISION_STICK ? 1.5 * skin + motion.radiusDecrease : 0.0;
    Sweep sweep = Sweep(
        motion.origin, motion.start.xy, motion.end.xy, vec2(0.0), 0.0, skin, motion.radius, stickDistance, true);
    vec2 startVelocity = motion.start.zw;
    vec2 velocity = motion.end.zw;
    // Below the speed that two maximum steps of acceleration produce, a contact is resting, and not an impact.
    float restingSpeed = 2.0 * length(motion.acceleration) * max(motion.seconds, MAX_PHYSICS_STEP_SECONDS) + 1.0;

    for (int contactCount = 0; contactCount < MAX_ADVANCING_CONTACTS + 2; contactCount++) {
        SweepHit hit = sweepColliders(grids, hasMovingSolids, isDisc, sweep, interval);
        if (hit.t > 1.0) {
            return vec4(sweep.to, velocity);
        }
        float solidId = loadSolidId(hit.texel);
        vec2 wallVelocity = hit.displacement * interval.fractionPerSecond;
        vec2 incomingVelocity = mix(startVelocity, velocity, hit.t);
        bool isSink = solidId < 0.0;
        bool dies = isSink || emitter.collisionMode == COLLISION_DIE;
        bool sticks = sweep.stickDistance > 0.0;
        bool stops = sticks || dies;
        bool isImpact = sticks ? hit.t > 0.0 : dot(wallVelocity - incomingVelocity, hit.normal) > restingSpeed;
        motion.seconds *= 1.0 - hit.t;
        if (dies || isImpact) {
            // hit.point is on the solid's end-of-step pose, so it is moved back to the time of the impact.
            vec2 stepDisplacement = wallVelocity * motion.seconds;
            vec2 point = hit.point + hit.normal * (max(hit.depenetration, 0.0) - motion.radius) - stepDisplacement;
            vec4 state = vec4(motion.origin + point, incomingVelocity);
            vec2 frameDisplacement = stepDisplacement + hit.displacement * interval.remainingAtEnd;
            recordContact(
                emitter, ContactRecord(state, hit.normal, solidId, motion.seconds, motion.radius, frameDisplacement));
        }
        incomingVelocity = isImpact ? incomingVelocity : velocity;

        // Restitution and Coulomb friction, in the wall's frame of reference.
        vec2 relativeVelocity = incomingVelocity - wallVelocity;
        vec2 tangent = perpendicular(hit.normal);
        float normalSpeed = dot(relativeVelocity, hit.normal);
        float tangentSpeed = dot(relativeVelocity, tangent);
        float normalImpulse = max(-normalSpeed, 0.0) * (isImpact ? 1.0 + emitter.restitution : 1.0);
        float tangentScale = stops
            ? 0.0
            : max(1.0 - emitter.friction * normalImpulse / max(abs(tangentSpeed), 1e-6), 0.0);
        velocity = wallVelocity + tangent * tangentSpeed * tangentScale
            + hit.normal * (stops ? 0.0 : normalSpeed + normalImpulse);
        startVelocity = velocity;
        recordImpulse(emitter, abs(solidId), isImpact ? incomingVelocity : velocity, incomingVelocity - velocity);

        // For the rest of the step, the particle slides along the wall or bounces.
        vec2 remainingOffset = tangent * dot(sweep.to - hit.point, tangent) * tangentScale;
        if (isImpact && !stops) {
            vec4 bounced = integrateState(
                vec4(0.0, 0.0, velocity), motion.acceleration, emitter.forces.drag, motion.seconds);
            remainingOffset = bounced.xy - wallVelocity * motion.seconds;
            velocity = bounced.zw;
        }
        bool advances = contactCount < MAX_ADVANCING_CONTACTS;
        sweep.to = hit.point + (advances ? remainingOffset + hit.normal * hit.depenetration : vec2(0.0));
        bool isWallStatic = hit.displacement == vec2(0.0);
        bool needsDepenetration = isDisc && hit.depenetration > 0.25 * skin;
        if (stops && isWallStatic && !needsDepenetration || dies) {
            return vec4(hit.point + hit.normal * min(hit.depenetration, 0.0), velocity);
        }
        sweep.from = isWallStatic ? hit.point : sweep.from;
        sweep.carrierContact = hit.point;
        sweep.carrierId = isWallStatic ? 0.0 : solidId;
        sweep.stickDistance = 0.0;
        sweep.allowsRestingContact = false;
    }
    return vec4(sweep.from, velocity);
}
