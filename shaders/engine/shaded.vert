#version 460
#define SHADED
#include "engine/sprite_vertex.glsl"
