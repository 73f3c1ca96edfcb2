#version 460
// The second pass of a substep: applies pressure, viscosity and wall forces to each particle, and advances it.
#extension GL_EXT_control_flow_attributes : require
#include "particles/sph/sph.glsl"
#include "particles/sph/walls.glsl"

layout(constant_id = 0) const bool RECORDS_IMPULSES = false; // on walls, for events and sensors

layout(binding = 1, rgba32ui) uniform uimageBuffer fluidParticles;
layout(binding = 2, rgba32ui) uniform readonly uimageBuffer neighbors;
layout(binding = 3, rgba32f) uniform imageBuffer walls;
layout(binding = 4, rgba32ui) uniform readonly uimageBuffer pressures; // see density.comp
layout(binding = 5, rgba32f) uniform readonly imageBuffer properties;
layout(binding = 6, rgba32f) uniform readonly imageBuffer origins;

const float MIN_WALL_DISTANCE = 0.25;       // in particle widths
const float MAX_DEPENETRATION_SPEED = 4.0;  // in particle widths per second
const float WALL_FRICTION_RATE = 150.0;     // per second, at a friction of 1

// A drag on pressurized particles that are nearly at rest. It stops their jitter, but lets the surface level out.
const float SETTLING_DRAG = 4.0;  // per second
const float SETTLING_SPEED = 2.5; // in particle widths per second; the drag falls off above it

// Returns a pseudorandom offset that separates two coincident particles. It is opposite for the two.
vec2 sampleSeparation(int self, int other, uvec2 position) {
    uint randomBits = hash(uint(abs(self - other)) ^ position.x ^ position.y);
    vec2 offset = vec2(toUnitFloat(randomBits, 0, 16), toUnitFloat(randomBits, 16, 16)) - 0.5;
    return offset * (other > self ? 0.2 : -0.2);
}

// Returns the velocity after the wall forces. pressureImpulse is the change of speed for a density gradient of 1.
vec2 applyWalls(int self, uvec4 particle, vec4 wallList, vec2 velocity, float pressureImpulse) {
    vec2 origin = imageLoad(origins, self).xy;
    vec2 displacement = getDisplacement(origin, particle);
    float friction = WALL_FRICTION_RATE * unpackWallParameters(wallList).x * passSeconds;
    vec4 nearerNormals = vec4(0.0);
    [[unroll]] for (int i = 0; i < SPH_MAX_WALLS; i++) {
        if (wallList[i] != 0.0) {
            Wall wall = loadWall(int(wallList[i]), HAS_MOVING_SOLIDS, origin, displacement);
            vec2 densityAndGradient = computeWallDensity(wall) * computeWallWeight(wall, nearerNormals);
            vec2 relativeVelocity = velocity - wall.velocity;
            vec2 tangent = perpendicular(wall.normal);
            // The wall's force is the gradient of its density, so it adds no energy. It is at least enough to stop
            // the particle at MIN_WALL_DISTANCE.
            float gap = wall.height - MIN_WALL_DISTANCE * particleWidth;
            float minNormalSpeed = min(-gap / passSeconds, MAX_DEPENETRATION_SPEED * particleWidth);
            float normalImpulse = max(
                pressureImpulse * densityAndGradient.y, minNormalSpeed - dot(relativeVelocity, wall.normal));
            vec2 impulse = wall.normal * normalImpulse
                - tangent * dot(relativeVelocity, tangent) * min(friction * densityAndGradient.x, 1.0);
            velocity += impulse;
            if (RECORDS_IMPULSES) {
                int texel = getImpulseTexel(self, i, fluidCount);
                imageStore(walls, texel, imageLoad(walls, texel) - vec4(impulse * slowdown, 0.0, 0.0));
            }
            nearerNormals = vec4(wall.normal, nearerNormals.xy);
        }
    }
    return velocity;
}

void main() {
    int self = int(invocation());
    if (self >= fluidCount) {
        return;
    }
    vec4 property = imageLoad(properties, self);
    vec2 acceleration = property.xy;
    float inverseMass = property.z;
    float viscosity = property.w;
    vec4 wallList = imageLoad(walls, self);
    uvec4 particle = imageLoad(fluidParticles, self);
    uvec4 pressureTexel = imageLoad(pressures, self);
    float inverseRadius = getInverseSupportRadius();
    float pressure = uintBitsToFloat(pressureTexel.w);
    vec2 roundedVelocity = unpackHalf2x16(pressureTexel.z); // as its neighbors read it, so the forces are symmetric

    vec2 pressureSum = vec2(0.0);
    vec2 viscositySum = vec2(0.0);
    int coincidentIndex = self;
    ivec4 indices = ivec4(-1); // Mesa 22 miscompiles this loop if its test is at the end
    for (int n = 0; indices.w != self; n++) {
        indices = ivec4(imageLoad(neighbors, getNeighborTexel(self, n)));
        [[unroll]] for (int i = 0; i < 4; i++) {
            uvec4 other = imageLoad(pressures, indices[i]);
            vec2 offset = subtractPositions(particle.xy, other.xy, positionUnit * inverseRadius);
            float q = length(offset);
            float gradientScale = evaluateGradientScale(q);
            pressureSum += offset * gradientScale * (pressure + uintBitsToFloat(other.w));
            viscositySum += (unpackHalf2x16(other.z) - roundedVelocity) * gradientScale;
            coincidentIndex = q < 1e-3 && indices[i] != self ? indices[i] : coincidentIndex;
        }
    }
    pressureSum += coincidentIndex == self
        ? vec2(0.0)
        : sampleSeparation(self, coincidentIndex, pressureTexel.xy) * evaluateGradientScale(0.0) * pressure;

    float soundSpeed = SPH_SOUND_SPEED * particleWidth / maxSubstepSeconds;
    float impulsePerPressure = soundSpeed * soundSpeed * inverseRadius * inverseMass * passSeconds;
    vec2 velocity = getVelocity(particle) + acceleration * passSeconds + pressureSum * impulsePerPressure
        + viscositySum * min(viscosity * passSeconds, 0.1);
    float settlingSpeed = SETTLING_SPEED * particleWidth;
    float settlingDecay = pressure > 0.0
        ? passSeconds * SETTLING_DRAG * settlingSpeed * settlingSpeed
            / (settlingSpeed * settlingSpeed + dot(velocity, velocity))
        : 0.0;
    velocity /= 1.0 + settlingDecay;

    if (wallList.x != 0.0) {
        velocity = applyWalls(self, particle, wallList, velocity, pressure * impulsePerPressure);
    }
    ivec2 displacement = ivec2(roundEven(clamp(velocity * (passSeconds / positionUnit), -2e9, 2e9)));
    imageStore(fluidParticles, self, uvec4(particle.xy + uvec2(displacement), floatBitsToUint(velocity)));
}
