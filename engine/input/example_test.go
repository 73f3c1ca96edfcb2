package input_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine/input"
)

// A host or a test can set the state itself. A press lasts one frame.
func Example() {
	var in input.State
	in.Set(input.Space, true)
	fmt.Println("pressed:", in.Pressed(input.Space), "held:", in.Held(input.Space))

	in.Advance()
	fmt.Println("pressed:", in.Pressed(input.Space), "held:", in.Held(input.Space))
	// Output:
	// pressed: true held: true
	// pressed: false held: true
}
