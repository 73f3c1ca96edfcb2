// A water.Body is drawn as vertical strips. A strip has a fixed number of columns, each one pixel wide.
const int WATER_STRIP_COLUMNS = 64; // shared with Go

// One body in one view. Lengths are in world units. water.Settings documents the fields that it also has.
struct WaterBodyParams {
    vec4 tint;        // sRGB, and the mix factor in alpha
    vec4 borderColor; // premultiplied linear
    float contrast;
    float refraction;
    float reflection;
    float specular;
    float width;
    float depth;
    float halfBorderThickness;
    float absorption;
    vec2 origin; // the rest position of the first spring, relative to lens.center
    float spacing;
    int firstSpring;
    int springCount;
    float extrapolation;   // the fraction of a step by which the springs are extrapolated
    float distortionPhase; // from 0 to 1
};

struct WaterStrip {
    uint bodyIndex;
    float startX; // relative to the body's origin
};

layout(binding = 0) readonly buffer Bodies { WaterBodyParams bodies[]; };
layout(binding = 1) readonly buffer Strips { WaterStrip strips[]; };
