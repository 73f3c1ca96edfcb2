// The vertex shader of sprites and glyphs. QuadInstance.params holds the minimum and maximum corners of the texture
// region, in texels. With SHADED defined, it also writes the inputs of shaded.glsl. With INSTANCED defined, it computes
// the quads from compact instances.
#include "lib/table.glsl"
#include "engine/quad_instance.glsl"

layout(constant_id = 0) const bool NORMAL_MAPPED = false;

#ifdef INSTANCED
#include "lib/srgb.glsl"
#include "engine/sprite_instance.glsl"
#define loadQuad expandInstance
#else
TABLE(0, QuadInstance, quadInstances)
#define loadQuad quadInstancesAt
#endif

layout(location = 0) noperspective out vec2 uv;
layout(location = 1) flat out vec4 uvLimits;             // the minimum and maximum uv that may be sampled
layout(location = 2) flat out vec4 color;
layout(location = 3) flat out vec4 flagsAndNormalOffset; // the paint flags, and the normal map's offset in texels
layout(location = 4) flat out vec4 tangentFrame;         // the sprite's unit x and y axes, in screen space

#ifdef SHADED
struct SpriteShading {
    vec4 values[3];
    vec4 paddedBounds; // the minimum and maximum corners to rasterize, where the sprite spans 0 to 1
    vec2 cornerOffset; // QuadInstance.corner minus Sprite.Position
};

layout(binding = 3) readonly buffer Shadings { SpriteShading shadings[]; };

layout(location = 5) noperspective out vec2 spritePoint;
layout(location = 6) flat out vec4 uvPerUnit;
layout(location = 7) flat out vec4 spriteValues[3];
#endif

void main() {
    QuadInstance quad = loadQuad(gl_InstanceIndex + gl_VertexIndex / 4);
    vec2 corner = quadCorner(gl_VertexIndex);
#ifdef SHADED
    SpriteShading shading = shadings[quad.flags >> SHADING_INDEX_SHIFT];
    corner = mix(shading.paddedBounds.xy, shading.paddedBounds.zw, corner);
    spritePoint = shading.cornerOffset + corner.x * quad.xAxis + corner.y * quad.yAxis;
    mat2 worldToLocal = inverse(mat2(quad.xAxis, quad.yAxis));
    uvPerUnit = vec4(worldToLocal[0], worldToLocal[1]) * ((quad.params.zw - quad.params.xy) * uvPerTexel).xyxy;
    spriteValues = shading.values;
#endif
    // Snapping in world space keeps sprites from jittering relative to each other as the camera moves.
    if (snapPixelsPerUnit != 0.0) {
        quad.corner = floor(quad.corner * snapPixelsPerUnit + 0.5) / snapPixelsPerUnit;
    }
    // `precise` makes a vertex that adjacent sprites have in common bit-identical, which prevents seams.
    precise vec2 offset = (quad.corner - lens.center) + (corner.x * quad.xAxis + corner.y * quad.yAxis);
    gl_Position = offsetToClip(lens, offset);

    uv = mix(quad.params.xy, quad.params.zw, corner) * uvPerTexel;
    uvLimits = (quad.params + vec4(0.5, 0.5, -0.5, -0.5)) * uvPerTexel.xyxy;
    color = quad.color;
    flagsAndNormalOffset = vec4(unpackPaintFlags(quad.flags), 0.0, 0.0);
    if (NORMAL_MAPPED) {
        flagsAndNormalOffset.zw = vec2(ivec2(quad.normalMapOffset << 16, quad.normalMapOffset) >> 16);
        tangentFrame = vec4(normalize(rotate(quad.xAxis, lens.xAxis)), normalize(rotate(quad.yAxis, lens.xAxis)));
    }
}
