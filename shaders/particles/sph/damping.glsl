// A deep liquid oscillates as a whole, in sound waves that are too long for forces between neighbors to damp. So it has
// a bulk viscosity on a coarse grid: for one step, its stiffness is raised where it is being compressed, and lowered
// where it is expanding. That only removes energy, and does not affect a flow that preserves volume.
// Reserves bindings 4 and 5.

// The size of the hash table of grid nodes. Nodes that collide are damped together.
const int SPH_DAMPING_NODES = 1024; // shared with Go

// Weighted fixed-point sums over the particles around a node. Excess densities are scaled by inverseReferenceExcess.
struct SphDampingNode {
    int power;   // excess * rate * relaxationSeconds
    uint energy; // excess^2
};

layout(binding = 4) buffer Nodes { SphDampingNode nodes[]; };
layout(binding = 5) uniform SphDamping {
    float inverseCellSize;
    float inverseReferenceExcess; // the inverse of the excess density under the liquid's full load
    float relaxationSeconds;
};

// Returns the weight of one of the four nodes around position, and sets its index. The weight has a continuous
// gradient; otherwise liquid that barely enters a cell would be overdamped, and vibrate.
float computeNodeWeight(vec2 position, int corner, out uint nodeIndex) {
    vec2 gridPoint = clamp(position * inverseCellSize, -2e9, 2e9);
    vec2 cornerOffset = quadCorner(corner);
    vec2 fraction = smoothstep(0.0, 1.0, fract(gridPoint));
    vec2 weights = mix(1.0 - fraction, fraction, cornerOffset);
    uvec2 node = uvec2(ivec2(floor(gridPoint)) + ivec2(cornerOffset));
    nodeIndex = hash(hash(node.x), node.y) % SPH_DAMPING_NODES;
    return weights.x * weights.y;
}
