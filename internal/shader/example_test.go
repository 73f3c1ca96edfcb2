package shader_test

import (
	"fmt"

	"github.com/brume-engine/brume/internal/shader"
)

// Each program has a struct of its arguments. The generator writes the same code for a user's own shaders.
func Example() {
	call := shader.ScanScan{Push: shader.ScanPush{Count: 100}}.Call()
	fmt.Println(call.Program.Name, call.Program.Bindings, call.Program.PushBytes)
	// Output: scan/scan [values totals] 4
}
