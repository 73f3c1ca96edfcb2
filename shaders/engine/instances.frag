#version 460
#include "engine/sprite.glsl"

void main() {
    result = litAsSprite(sampleSpriteColor(clampToRegion(uv)));
}
