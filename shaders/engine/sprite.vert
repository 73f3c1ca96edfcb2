#version 460
#include "engine/sprite_vertex.glsl"
