// The solver stores positions in fixed point, modulo 2^32, so that its precision is the same anywhere in the world.
// Only the difference of two positions is meaningful, and only up to about 8,000 particle widths.

const int SPH_FRACTION_BITS = 18; // shared with Go: below the particle width, which is rounded down to a power of two

// `unit` is the length of one fixed-point increment. It is a power of two, so the range reduction is exact.
uvec2 encodePosition(vec2 position, float unit) {
    const float halfRange = 2147483648.0;
    precise vec2 periods = position * (0.5 / halfRange / unit);
    precise vec2 reduced = periods - roundEven(periods);
    return uvec2(ivec2(roundEven(reduced * halfRange))) << 1;
}

vec2 subtractPositions(uvec2 a, uvec2 b, float unit) {
    return vec2(ivec2(a - b)) * unit;
}

vec2 getVelocity(uvec4 particle) {
    return uintBitsToFloat(particle.zw);
}

// Returns a particle's position relative to origin, and its velocity.
vec4 decodeFluidParticle(uvec4 particle, vec2 origin, float unit) {
    return vec4(subtractPositions(particle.xy, encodePosition(origin, unit), unit), getVelocity(particle));
}
