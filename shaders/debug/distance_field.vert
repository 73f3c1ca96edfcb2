#version 460
#include "sparsegrid/quad.glsl"
