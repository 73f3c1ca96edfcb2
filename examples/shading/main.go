// Command shading uses a custom sprite shader and a custom particle force.
//
// go generate compiles the shaders in glsl, and writes their Go types (Outline, Orbit and others) to spirv_gen.go.
package main

//go:generate go run github.com/brume-engine/brume/spirv/gen -shaders glsl -out . -package main

import (
	"image"
	"image/color"
	"log"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/window"
	"github.com/brume-engine/brume/gpu/graph"
)

// outlineShader selects glsl/outline.frag as a sprite's fragment shader.
type outlineShader struct{}

func (outlineShader) Call(*engine.Canvas) graph.Call { return Outline{}.Call() }

// orbitForce selects glsl/orbit.comp as a particle force, and supplies its push constants.
type orbitForce struct{ radius float32 }

func (o *orbitForce) Call(*graph.Graph) graph.Call {
	return Orbit{Push: OrbitPush{Radius: o.radius}}.Call()
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	win, err := window.Open("Shading", 960, 540)
	if err != nil {
		return err
	}
	defer win.Close()

	blue := color.RGBA{B: 255, A: 255}
	square, err := win.Engine.NewImage(image.NewPaletted(image.Rect(0, 0, 80, 80), color.Palette{blue}))
	if err != nil {
		return err
	}
	sprite := square.Sprite()
	const outlineWidth = 8
	outline := &engine.Shading{
		Shader: outlineShader{},
		Values: [3][4]float32{engine.RGB(0xffff00).Linear(), {outlineWidth}},
		Reach:  engine.Bounds{}.Grown(outlineWidth), // pads the sprite's quad, so that it contains the outline
	}

	swarm := particles.New(win.Engine, newSwarmEffect())
	orbit := &orbitForce{radius: 200}

	return win.Run(func(f *engine.Frame) error {
		particles.ApplyShader(f, orbit)
		swarm.Draw(f)
		sprite.DrawWith(f, outline)
		return nil
	})
}

func newSwarmEffect() particles.Effect {
	green := engine.RGB(0x00ff00)
	emitter := particles.Plain()
	emitter.Rate = 1500
	emitter.Life = particles.Exactly(3)
	emitter.Speed = particles.Exactly(100)
	emitter.Spread = 2 * math.Pi
	emitter.Response = 1 // scales the forces that act on the particles
	emitter.Color = engine.Evenly(green.WithAlpha(0), green, green)
	return particles.Effect{Emitters: []particles.Emitter{emitter}}
}
