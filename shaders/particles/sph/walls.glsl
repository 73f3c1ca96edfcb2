// The solver's boundary handling: the geometry and the density of the solids' edges near a particle.
// Reserves specialization constant 1.
#include "particles/sph/wall_contacts.glsl"

// An edge, relative to one particle.
struct Wall {
    vec2 normal;
    float height; // the particle's signed distance from the edge
    vec2 velocity;
};

layout(constant_id = 1) const bool HAS_MOVING_SOLIDS = false;

// Returns the edge at texel relative to the point origin + displacement, at the time of remainingSolidMotion.
Wall loadWall(int texel, bool mayMove, vec2 origin, vec2 displacement) {
    vec4 edge = imageLoad(edges, texel);
    bool isCircle = edge.w == CIRCLE_SENTINEL;
    precise vec4 fromVertices = (origin.xyxy - edge) + displacement.xyxy;
    vec2 velocity = vec2(0.0);
    vec2 rotation = vec2(1.0, 0.0);
    vec4 edgeMotion = mayMove ? imageLoad(edges, texel + 1) : vec4(0.0);
    if (edgeMotion.xyz != vec3(0.0)) {
        // The edge is stored in its end-of-frame pose, so the point is transformed to that pose, and the results back.
        vec2 frameDisplacement = computeDisplacement(vec4(0.0), edgeMotion, fromVertices.xy);
        fromVertices += frameDisplacement.xyxy * remainingSolidMotion;
        float tangent = edgeMotion.z;
        vec2 rotationChord = vec2(-tangent, 1.0) * (2.0 * tangent / (1.0 + tangent * tangent));
        rotation = normalize(rotation + rotationChord * remainingSolidMotion);
        velocity = inverseRotate(frameDisplacement, rotation) * solidMotionPerSecond;
    }
    vec2 segment = edge.zw - edge.xy;
    vec2 normal = normalize((isCircle ? fromVertices.xy : -perpendicular(segment)) + 1e-9);
    // Each projection is negative beyond its vertex. Measuring from the nearer vertex is precise along a long edge.
    vec2 projections = vec2(dot(fromVertices.xy, segment), -dot(fromVertices.zw, segment));
    vec2 fromNearerVertex = isCircle || projections.x < projections.y ? fromVertices.xy : fromVertices.zw;
    float height = dot(fromNearerVertex, normal) - (isCircle ? edge.z : 0.0);
    if (!isCircle && min(projections.x, projections.y) < 0.0) {
        // Beyond a vertex, the wall is that vertex. A point that is also behind the edge's line ignores the wall,
        // unless it is almost directly behind the vertex.
        float vertexDistance = length(fromNearerVertex);
        bool isInFront = height > 1e-3;
        normal = isInFront ? fromNearerVertex / vertexDistance : normal;
        height = isInFront ? vertexDistance : vertexDistance > 1e-2 - height * 1.01 ? NO_POSITION : height;
    }
    return Wall(mayMove ? inverseRotate(normal, rotation) : normal, height, velocity);
}

// Returns the density that the wall contributes, as if it were filled with liquid (x), and the negative derivative of
// that by the height in support radii (y). With the factor of 0.57, the first row of particles comes to rest half a
// particle width from the wall.
vec2 computeWallDensity(Wall wall) {
    float q = clamp(wall.height / (SPH_SUPPORT_RADIUS * particleWidth), 0.0, 1.0);
    float falloff = 1.0 - q;
    return 0.57 * falloff * falloff * falloff * vec2(falloff * (1.0 + q), 3.0 + 5.0 * q);
}

// Returns a weight from 0, for a wall with the same normal as a nearer one, to 1, for one at 90° or more to them.
// nearerNormals holds two normals, and 0 for an absent wall.
float computeWallWeight(Wall wall, vec4 nearerNormals) {
    return min(1.0 - max(dot(wall.normal, nearerNormals.xy), dot(wall.normal, nearerNormals.zw)), 1.0);
}
