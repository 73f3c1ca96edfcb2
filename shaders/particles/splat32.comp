#version 460
// splat.glsl for devices without 64-bit atomics. The cells get the same values as from splat64.comp.

layout(binding = 8) buffer Cells { uint cells[]; };

// Returns the value of each half of the cell before its atomic addition.
uvec2 addToCell(int cellIndex, uvec2 addend) {
    uint previousLow = atomicAdd(cells[2 * cellIndex], addend.x);
    uint carry = uint(previousLow + addend.x < previousLow);
    uint previousHigh = atomicAdd(cells[2 * cellIndex + 1], addend.y + carry);
    return uvec2(previousLow, previousHigh);
}

void setOverflowFlag(int cellIndex) {
    atomicOr(cells[2 * cellIndex], 1u);
}

#include "particles/splat.glsl"
