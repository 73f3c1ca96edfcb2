package effect_test

import (
	"fmt"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/effect"
)

// A file loads with no device, from any fs.FS. To hot-reload one from disk, use [effect.Watch].
func Example() {
	files := fstest.MapFS{"sparks.toml": {Data: []byte(`
[[emitter]]
burst = 50
speed = [40, 90]
spread = 360
`)}}
	file, err := effect.Load(files, "sparks.toml")
	if err != nil {
		panic(err)
	}

	e, err := engine.New(engine.Options{Width: 64, Height: 64})
	if err != nil {
		panic(err)
	}
	defer e.Close()
	sparks, err := effect.New(e, file)
	if err != nil {
		panic(err)
	}

	f := e.Begin(1.0 / 60)
	sparks.Draw(f)
	if err := f.End(); err != nil {
		panic(err)
	}
	if err := e.Wait(); err != nil { // without this, Stats would be engine.Latency frames old
		panic(err)
	}
	fmt.Println(sparks.Particles.Stats().Live, "particles")
	// Output: 50 particles
}
