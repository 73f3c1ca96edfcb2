// Package shader is the Go interface of Brume's own shaders: an arguments struct for each program, the GLSL structs,
// and the constants marked "shared with Go". scripts/generate writes the files named *_gen.go.
package shader

import "github.com/brume-engine/brume/spirv"

// readCode returns the SPIR-V at path. The generator writes the files and the paths together, so it cannot fail.
func readCode(path string) string {
	code, err := spirv.Files.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(code)
}
