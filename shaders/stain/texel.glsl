// A texel stores the square root of a premultiplied linear color, which avoids banding of dark colors in 8 bits.

uint packSample(vec4 color) {
    return packUnorm4x8(sqrt(color));
}

// sparsegrid/filter.glsl calls this.
vec4 unpackSample(uint texel) {
    vec4 root = unpackUnorm4x8(texel);
    return root * root;
}
