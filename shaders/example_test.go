package shaders_test

import (
	"fmt"
	"strings"

	"github.com/brume-engine/brume/shaders"
)

// The path of each file is its include path.
func Example() {
	source, err := shaders.Files.ReadFile("particles/force.glsl")
	if err != nil {
		panic(err)
	}
	fmt.Println(strings.Contains(string(source), "accelerationAt"))
	// Output: true
}
