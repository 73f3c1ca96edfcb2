// The interface of both passes of the prefix sum. Each workgroup processes one block of values.

const uint SCAN_BLOCK_SIZE = 1024; // shared with Go
const uint SCAN_VALUES_PER_INVOCATION = 16; // shared with Go

layout(local_size_x = SCAN_BLOCK_SIZE / SCAN_VALUES_PER_INVOCATION) in;
#include "lib/dispatch.glsl"

layout(binding = 0) buffer Values { uint values[]; };
layout(push_constant) uniform ScanPush { uint count; };
