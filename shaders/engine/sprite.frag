#version 460
#include "engine/sprite.glsl"

void main() {
    result = litAsSprite(pictureAt(withinRegion(uv)));
}
