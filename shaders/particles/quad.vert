#version 460
// Positions one corner of a particle's quad. gl_InstanceIndex is the first slot of the pool segment.
#include "particles/footprint.glsl"

layout(binding = 0, r32ui) uniform readonly uimageBuffer drawOrder; // see order_count.comp
layout(push_constant) uniform ParticleRenderPush { ParticleRenderParams params; };

layout(location = 0) noperspective out vec2 localPixel; // from the center, along the particle's axes
layout(location = 1) flat out vec3 extentAndLevel;      // the size in pixels, and the mip level
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out vec4 uvScaleAndFrame;     // uvPerFragment, and the flipbook frame's column and row

void main() {
    int firstSlot = gl_InstanceIndex;
    int quadIndex = gl_VertexIndex / 4;
    vec2 corner = quadCorner(gl_VertexIndex);
    int entry = IS_ORDERED ? int(imageLoad(drawOrder, firstSlot + quadIndex).x) : quadIndex + 1;
    int slot = firstSlot + max(entry - 1, 0);
    float alpha;
    Appearance particle = loadVariedAppearance(params, slot, alpha);
    color = vec4(particle.color, IS_ORDERED || HAS_INVERSE_ALPHA ? alpha : 0.0);
    uvScaleAndFrame = vec4(uvPerFragment, selectFrame(params, particle));

    vec2 pixel;
    if (!IS_STRETCHED && isPointSprite(params, particle)) {
        PointSprite sprite = computePointSprite(params, particle);
        pixel = sprite.corner + corner * sprite.side;
        color *= sprite.coverage;
        localPixel = vec2(0.0);
        extentAndLevel = vec3(1.0, 1.0, POINT_MIP_LEVEL);
    } else {
        Footprint footprint = computeFootprint(params, particle, slot);
        color *= footprint.coverage;
        extentAndLevel = vec3(footprint.extent, footprint.mipLevel);
        localPixel = (corner - 0.5) * (footprint.extent + 1.0);
        pixel = footprint.center + rotate(localPixel, footprint.xAxis);
    }
    // A hidden particle's quad is degenerate and outside the clip volume.
    gl_Position = vec4(particle.isVisible && entry != 0 ? pixel * clipPerPixel - 1.0 : vec2(-2.0), 0.0, 1.0);
}
