// The sRGB transfer functions.
#ifndef SRGB_GLSL
#define SRGB_GLSL

vec3 encodeSRGB(vec3 linear) {
    return mix(1.055 * pow(linear, vec3(1.0 / 2.4)) - 0.055, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

// Undoes sRGB decoding and premultiplication, for a texture that holds data such as normals.
vec3 toStoredValues(vec4 texel) {
    return encodeSRGB(texel.rgb / max(texel.a, 1e-4));
}

float luminance(vec3 color) {
    return dot(color, vec3(0.2126, 0.7152, 0.0722));
}

vec3 decodeSRGB(vec3 encoded) {
    return mix(pow((encoded + 0.055) / 1.055, vec3(2.4)), encoded / 12.92, lessThan(encoded, vec3(0.04045)));
}

// These two take values from 0 to 1. They replace the power with a polynomial, and are within 0.01 of an 8-bit level.
vec3 encodeUnitSRGB(vec3 linear) {
    vec3 q = sqrt(sqrt(linear));
    vec3 curve = -0.0617133 + q * (0.16586112 + q * (1.2406827 + q * (-0.55093826 + q * (0.2668796 - 0.06077185 * q))));
    return mix(curve, 12.92 * linear, lessThan(linear, vec3(0.0031308)));
}

vec3 decodeUnitSRGB(vec3 encoded) {
    vec3 base = (encoded + 0.055) * (1.0 / 1.055), s = sqrt(base);
    vec3 curve = base * base * (0.04484653 + s * (1.2547193 + s * (-0.52315421 + s * (0.30374419 - 0.08015581 * s))));
    return mix(curve, encoded * (1.0 / 12.92), lessThan(encoded, vec3(0.04045)));
}

#endif
