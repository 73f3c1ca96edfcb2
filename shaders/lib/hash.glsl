// Integer hashing, with identical results on every device.
#ifndef HASH_GLSL
#define HASH_GLSL

// A permutation of the 32-bit integers: MurmurHash3's finalizer.
uint hash(uint x) {
    x = (x ^ x >> 16) * 0x85ebca6bu;
    x = (x ^ x >> 13) * 0xc2b2ae35u;
    return x ^ x >> 16;
}

// The n-th of a family of hashes of a seed.
uint hash(uint seed, uint n) {
    return hash(seed + n * 0x9e3779b9u);
}

// Maps `count` bits, from bit `first`, to a uniform value in (0, 1).
float toUnitFloat(uint bits, int first, int count) {
    return (float(int(bits >> first & (1u << count) - 1u)) + 0.5) / float(1u << count);
}

float toUnitFloat(uint bits) {
    return toUnitFloat(bits, 9, 23);
}

#endif
