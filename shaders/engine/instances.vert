#version 460
#define INSTANCED
#include "engine/sprite_vertex.glsl"
