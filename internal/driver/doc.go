// Package driver is the Vulkan 1.3 backend of packages gpu and graph: device memory, resources, pipelines, command
// buffers, the queue and the swapchain.
//
// It imports neither package, and its interface uses Vulkan's enumerations. gpu.Device, gpu.Buffer and gpu.Image are
// defined types of [Device], [Buffer] and [Image], so code in this module converts a pointer at no cost, as in
// (*driver.Device)(device). Code outside the module cannot. These three types must therefore have no exported field.
//
// A Vulkan driver does not validate its arguments, so each command is checked before it is recorded. The caller,
// package graph, is responsible for the order of the commands and for all barriers.
//
// A Device and its objects are not safe for concurrent use.
package driver
