// One point or spot light. Positions and lengths are in scene pixels. Each group of fields is one texel of the table.
struct LightInstance {
    vec2 center;
    float inverseRadius;
    float raysPerQuadrant; // the density of the shadow map; 0 if the light casts no shadows

    vec4 color; // linear RGB, and the fog dissipation in alpha

    // The cone's attenuation in a unit direction is smoothstep(0, 1, dot(coneAxis, direction) + coneBias).
    vec2 coneAxis;
    float coneBias;
    float padding0;

    float inverseSourceRadius; // 0 for hard shadows
    float height;              // above the world, for normal maps
    float penumbraRayCount;    // the maximum width of a penumbra
    float padding1;

    // The indices within the sector of the rays that point down (pseudo-angle 1) and up (3). They may lie outside it.
    float downRayIndex;
    float upRayIndex;
    float maxRayCoordinate; // the largest float below the sector's ray count
    float firstRay;         // the index of the sector's first ray in the depth buffer
};
