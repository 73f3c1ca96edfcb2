// The dispatch layout of kernels that visit every slot. A workgroup processes a span, a run of one emitter's slots,
// so that it loads the emitter's parameters once for many particles.

const uint SPAN_SLOTS = 1024;     // shared with Go
const uint SPAN_INVOCATIONS = 64; // shared with Go

layout(local_size_x = SPAN_INVOCATIONS) in;
#include "lib/dispatch.glsl"

// One emitter's slots in a slab, and the first of the workgroups that process them.
struct ParticleSpans {
    uint firstWorkgroup;
    uint firstSlot;
    uint slotCount;
};

// Returns this invocation's first slot (x) and the end of its span (y). Its slots are SPAN_INVOCATIONS apart.
ivec2 getSlotRange(ParticleSpans spans) {
    uint spanStart = (workgroup() - spans.firstWorkgroup) * SPAN_SLOTS;
    uvec2 range = uvec2(spanStart + gl_LocalInvocationIndex, min(spanStart + SPAN_SLOTS, spans.slotCount));
    return ivec2(spans.firstSlot + range);
}
