// Package gpu opens a Vulkan 1.3 device, and creates persistent buffers and images on it.
//
// All GPU work is declared through package graph, which orders it and derives the barriers. A buffer or an image can
// be closed at any time: it is destroyed when the GPU has finished with it.
//
// A Device and its resources are not safe for concurrent use. Different devices share no state.
package gpu
