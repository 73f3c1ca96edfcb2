// Package spirv holds Brume's compiled shaders, and the generated types that appear in public signatures.
// scripts/generate writes both from the GLSL in shaders/.
package spirv

import "embed"

// Files holds the SPIR-V of each shader, at its path under shaders/ with ".spv" appended.
// The paths and the shaders' interfaces change between versions.
//
//go:embed */*.spv */*/*.spv
var Files embed.FS
