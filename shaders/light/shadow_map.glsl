// A light's shadow map is one-dimensional and polar: it stores the depth of rays cast against the exact edges. The rays
// are evenly spaced in pseudo-angle, at most about a pixel apart in the view. Only the sector that the view can sample
// is cast.
//
// A pseudo-angle (diamond angle) runs from 0 to 4, clockwise on the screen from the +x axis, along the perimeter of the
// diamond |x| + |y| = 1. It needs no trigonometry.

const uint SHADOW_RAY_GROUP_SIZE = 64; // shared with Go: a shadow map's ray count is a multiple of this

vec2 pseudoAngleToDirection(float angle) {
    float x = angle < 2.0 ? 1.0 - angle : angle - 3.0;
    return normalize(vec2(x, angle < 2.0 ? 1.0 - abs(x) : abs(x) - 1.0));
}

// Packs a silhouette, which is an occluder's corner that casts a penumbra. rayOffset, from -127 to 127, is relative to
// the ray that stores the silhouette, and replaces the low 8 bits of depth, which is in pixels.
uint packSilhouette(int rayOffset, float depth) {
    return floatBitsToUint(depth) & ~0xffu | uint(rayOffset + 128);
}

vec4 unpackSilhouetteOffsets(uvec4 silhouettes) {
    return vec4(ivec4(silhouettes & 0xffu) - 128);
}

vec4 unpackSilhouetteDepths(uvec4 silhouettes) {
    return uintBitsToFloat(silhouettes & ~0xffu);
}
