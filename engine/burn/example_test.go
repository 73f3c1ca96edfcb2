package burn_test

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
)

// Call Fire.Draw instead of the sprite's own Draw.
func Example() {
	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()

	art, err := e.NewImage(image.NewGray(image.Rect(0, 0, 32, 32)))
	if err != nil {
		panic(err)
	}
	house, fire := art.Sprite(), burn.New(e)

	for _, progress := range []float32{0, 0.35, 1} {
		f := e.Begin(1.0 / 60)
		fire.SetProgress(progress)
		fire.Draw(f, house)
		if err := f.End(); err != nil {
			panic(err)
		}
		fmt.Printf("flame %.2f, char %.2f, dissolve %.2f\n", fire.Flame, fire.Char, fire.Dissolve)
	}
	// Output:
	// flame 0.00, char 0.00, dissolve 0.00
	// flame 1.00, char 0.45, dissolve 0.00
	// flame 1.00, char 1.00, dissolve 1.00
}
