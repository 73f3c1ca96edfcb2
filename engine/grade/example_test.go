package grade_test

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/grade"
)

// A LUT grades everything drawn before it. LUTs usually come from files, through [grade.Load].
func Example() {
	swap, err := grade.Make(2, func(c grade.RGB) grade.RGB { return grade.RGB{c[2], c[1], c[0]} })
	if err != nil {
		panic(err)
	}
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	f := e.Begin(1.0 / 60)
	f.Background = engine.RGB(0xff0000)
	swap.Draw(f)
	source := f.Capture()
	if err := f.End(); err != nil {
		panic(err)
	}
	pixels, err := source.Image()
	if err != nil {
		panic(err)
	}
	fmt.Println(pixels.At(0, 0))
	// Output: {0 0 255 255}
}
