#version 460
// splat.glsl for devices with 64-bit atomics.
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require

layout(binding = 8) buffer Cells { uint64_t cells[]; };

// Returns the cell's previous value.
uvec2 addToCell(int cellIndex, uvec2 addend) {
    return unpackUint2x32(atomicAdd(cells[cellIndex], packUint2x32(addend)));
}

void setOverflowFlag(int cellIndex) {
    atomicOr(cells[cellIndex], 1ul);
}

#include "particles/splat.glsl"
