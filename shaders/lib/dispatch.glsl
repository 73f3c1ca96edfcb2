// Linear indices for graph.Dispatch, which wraps a long dispatch into rows of workgroups.
// Include it after declaring the local size.
#ifndef DISPATCH_GLSL
#define DISPATCH_GLSL

// Returns the linear workgroup index.
uint workgroup() {
    return gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
}

// Returns the linear global invocation index. It can exceed the dispatch's invocation count.
uint invocation() {
    return workgroup() * gl_WorkGroupSize.x + gl_LocalInvocationIndex;
}

// Binary search: sets `found` to the last index i below `count` for which `predicate` is true.
// `predicate` is an expression in i that is true at 0 and, once false, stays false.
#define FIND_LAST(found, count, predicate)                              \
    found = 0;                                                          \
    for (uint bit = 1u << findMSB((count) | 1u); bit != 0; bit >>= 1) { \
        uint i = min(found | bit, (count) - 1);                         \
        found = (predicate) ? i : found;                                \
    }

#endif
