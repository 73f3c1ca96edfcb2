// The sums that sensors accumulate. They are integers, so the order of the atomics does not matter.
// `readings` is a matrix with one row per sensor and one column per sensors.Column: a kind, a mass and a gravity.
// Reserves binding 9.

const float READING_SCALE = 1024.0; // shared with Go: fixed-point units per world unit per second

struct ParticleReading {
    // Four 64-bit sums, low word first: the velocity's x and y, then the x and y of the impulse per unit mass.
    uint sums[8];
    uint count;      // particles that are in the region, or touch the solid
    uint entryCount; // particles that entered the region, or hit the solid
};

layout(binding = 9) buffer Readings { ParticleReading readings[]; };

// Adds value to the two 64-bit sums that start at sums[firstWord].
void addToSums(uint reading, uint firstWord, vec2 value) {
    ivec2 units = ivec2(round(clamp(value * READING_SCALE, -2e9, 2e9)));
    for (uint axis = 0; axis < 2; axis++) {
        uint word = firstWord + 2 * axis;
        uint low = uint(units[axis]);
        uint previousLow = atomicAdd(readings[reading].sums[word], low);
        uint carry = uint(previousLow + low < low);
        uint high = uint(units[axis] >> 31) + carry;
        if (high != 0) {
            atomicAdd(readings[reading].sums[word + 1], high);
        }
    }
}

void addParticles(uint reading, uint count, vec2 velocitySum) {
    atomicAdd(readings[reading].count, count);
    addToSums(reading, 0, velocitySum);
}

void addEntries(uint reading, uint count) {
    atomicAdd(readings[reading].entryCount, count);
}

void addImpulse(uint reading, vec2 impulse) {
    addToSums(reading, 4, impulse);
}
