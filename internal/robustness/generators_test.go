package robustness

import (
	"image"
	"reflect"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/bloom"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/grade"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/stain"
	"github.com/brume-engine/brume/engine/terrain"
	"github.com/brume-engine/brume/engine/water"
)

// This file lists what a randomProgram can create and draw. Add each new public type here.

type drawable interface{ Draw(*engine.Frame) }

type drawFunc func(*engine.Frame)

func (d drawFunc) Draw(f *engine.Frame) { d(f) }

// temperateDay is shared, because building its LUTs is slow.
var temperateDay = grade.Temperate()

// pickPoint returns a point in or near the view.
func (p *randomProgram) pickPoint() engine.Vec {
	return engine.V(80*p.random.Float32()-40, 60*p.random.Float32()-30)
}

func (p *randomProgram) pickPoints() []engine.Vec {
	return []engine.Vec{p.pickPoint(), p.pickPoint(), p.pickPoint(), p.pickPoint()}
}

// pickImage returns p.texture or a render target, which may be closed.
func (p *randomProgram) pickImage() *engine.Image {
	images := []*engine.Image{p.texture}
	for _, object := range p.objects {
		if target, ok := reflect.TypeAssert[*engine.Image](object); ok {
			images = append(images, target)
		}
	}
	return pick(p, images...)
}

func (p *randomProgram) createSprite() engine.Sprite { return *p.texture.Sprite().At(p.pickPoint()) }

// createMinifiedSprite returns an unaligned region of any image, with any image as its normal map.
func (p *randomProgram) createMinifiedSprite() engine.Sprite {
	sprite := p.pickImage().Sprite()
	sprite.Region = image.Rect(1, 2, 14, 15)
	sprite.Scale = engine.V(p.random.Float32(), p.random.Float32())
	sprite.Normals = pick(p, nil, p.pickImage())
	return sprite
}

// createInstances returns enough mutated instances for an instanced draw.
func (p *randomProgram) createInstances() []engine.SpriteInstance {
	instances := make([]engine.SpriteInstance, 100)
	for i := range instances {
		instances[i] = engine.InstanceAt(p.pickPoint())
	}
	return mutate(p, instances)
}

// listTypicalArguments returns a valid value of each parameter type that has no useful zero value.
func (p *randomProgram) listTypicalArguments() []any {
	decal := stain.Mark{Position: p.pickPoint(), Size: engine.V(9, 6), Color: engine.White}
	savedState := slices.Clone(pick(p, append(p.savedStates, nil)...))
	return []any{
		float32(20), 0.1, 2, decal, savedState,
		p.pickPoint(),
		engine.Paint{Color: engine.White},
		p.createSprite(),
		engine.InstanceAt(p.pickPoint()),
		engine.BoundsOf(p.pickPoint(), p.pickPoint()),
		particles.Particle{Position: p.pickPoint(), Age: 0.1, Seed: 1},
		particles.Region{Size: engine.V(30, 30)},
		solid.Filter{Layers: 1},
		solid.Layers(2),
		solid.Point{X: 1, Y: 0},
	}
}

// listDrawables returns a mutated value of each stateless drawable type.
func (p *randomProgram) listDrawables() []drawable {
	paint := engine.Paint{Color: engine.White}
	source := light.Torch(p.pickPoint()).Source
	day := temperateDay // Only scalars are mutated, because the copy shares its slices.
	day.Hour = mutate(p, 7.0)
	day.Strength = mutate(p, day.Strength)
	return []drawable{
		new(mutate(p, p.createSprite())),
		new(mutate(p, p.createMinifiedSprite())),
		drawFunc(func(f *engine.Frame) {
			sprite := mutate(p, pick(p, p.createSprite(), p.createMinifiedSprite()))
			sprite.DrawInstances(f, p.createInstances(), mutate(p, image.Rect(0, 0, 8, 8)))
		}),
		drawFunc(temperateDay.Lamps.DrawQuantized),
		mutate(p, engine.Rect{Center: p.pickPoint(), Size: engine.V(20, 10), Paint: paint}),
		mutate(p, engine.Circle{Center: p.pickPoint(), Radius: 9, Paint: paint}),
		mutate(p, engine.Line{From: p.pickPoint(), To: p.pickPoint(), Width: 2, Paint: paint}),
		mutate(p, engine.Path{Points: p.pickPoints(), Width: 2, Paint: paint}),
		mutate(p, engine.Polygon{Points: p.pickPoints()[:3], Paint: paint}),
		mutate(p, engine.Text{Text: "Brume\xff\x00", Size: 12, Paint: paint}),
		mutate(p, light.Ambient{Color: engine.RGB(0x404040)}),
		mutate(p, light.Torch(p.pickPoint())),
		mutate(p, light.Spot{Position: p.pickPoint(), Spread: 1, Source: source}),
		mutate(p, light.Line{From: p.pickPoint(), To: p.pickPoint(), Source: source}),
		mutate(p, fog.Mist()),
		mutate(p, fog.Cloud(p.pickPoint(), 20)),
		mutate(p, terrain.Meadow()),
		mutate(p, bloom.Soft()),
		day,
		drawFunc(mutate(p, particles.Force{Position: p.pickPoint(), Radius: 30, Swirl: 50}).Apply),
	}
}

// pickShape returns a mutated shape of any type.
func (p *randomProgram) pickShape() solid.Shape {
	cellSize := engine.V(8, 8)
	filled := []bool{true, false, true, true}
	return pick[solid.Shape](p,
		mutate(p, solid.Box{Center: p.pickPoint(), Size: engine.V(20, 8)}),
		mutate(p, solid.Circle{Center: p.pickPoint(), Radius: 8}),
		mutate(p, solid.Segment{From: p.pickPoint(), To: p.pickPoint()}),
		mutate(p, solid.Polygon{Points: p.pickPoints()}),
		mutate(p, solid.Lens{Center: p.pickPoint(), Height: 20, Thickness: 6, Radii: [2]float32{30, 30}}),
		mutate(p, solid.SparseTiles{CellSize: cellSize, Filled: []image.Rectangle{image.Rect(-2, 0, 2, 1)}}),
		mutate(p, solid.Tiles{Corner: p.pickPoint(), CellSize: cellSize, Columns: 2, Filled: filled}))
}

// pickEffect returns a mutated particle preset.
func (p *randomProgram) pickEffect() particles.Effect {
	newPreset := pick(p, particles.Fire, particles.Sparks, particles.Smoke, particles.Water, particles.Steam,
		particles.Blood, particles.Explosion)
	return mutate(p, newPreset())
}

// createObject creates a stateful object of any type from mutated arguments, and tracks it.
func (p *randomProgram) createObject() {
	e := p.engine
	world, tracer := solid.Of(e), beam.Of(e)
	constructors := []func(){
		func() { p.track(particles.New(e, p.pickEffect())) },
		func() { p.track(particles.Play(e, p.pickEffect(), mutate(p, p.pickPoint()))) },
		func() { p.track(particles.NewSensor(e, mutate(p, particles.Region{Size: engine.V(30, 30)}))) },
		func() { p.track(world, world.Add(p.pickShape())) },
		func() {
			box := solid.Character{Position: p.pickPoint(), Size: engine.V(4, 8)}
			circle := solid.Character{Position: p.pickPoint(), Radius: 3}
			p.track(world, new(mutate(p, pick(p, box, circle))))
		},
		func() { p.track(particles.NewSolidSensor(e, world.Add(p.pickShape()))) },
		func() {
			p.track(fog.LanternsOf(e), fog.NewLantern(e, mutate(p, p.pickPoint()), mutate[float32](p, 20)))
		},
		func() { p.track(fog.NewWar(e, mutate[float32](p, 4))) },
		func() { p.track(water.New(e, mutate(p, water.Pond(p.pickPoint(), 60, 20)))) },
		func() { p.track(water.NewObject(e, mutate(p, p.pickPoint()), mutate(p, engine.V(8, 8)))) },
		func() { p.track(water.NewLake(e, p.pickShape())) },
		func() { p.track(burn.New(e), stain.Of(e)) },
		func() { p.track(tracer, tracer.Add(mutate(p, beam.White(p.pickPoint(), p.random.Float32())))) },
		func() { p.track(tracer.AddHole(mutate(p, beam.BlackHole(p.pickPoint(), 4)))) },
		func() {
			s := world.Add(p.pickShape())
			p.track(tracer.SetOptic(s, mutate(p, pick(p, beam.Prism(), beam.Mirror()))))
		},
		func() { p.track(beam.NewHeat(e, world.Add(p.pickShape()), mutate(p, beam.Wood()))) },
		func() {
			sheet := mutate(p, engine.TileSheet{Image: p.texture, TileSize: image.Pt(8, 8)})
			layer, _ := e.NewTileLayer(sheet, mutate(p, 6), mutate(p, 4))
			target, _ := e.NewTarget(mutate(p, 16), 16)
			p.track(layer, target)
		},
		func() {
			if batch, err := e.NewSpriteBatch(mutate(p, p.createMinifiedSprite())); err == nil {
				batch.Append(p.createInstances()...)
				p.track(batch)
			}
		},
	}
	pick(p, constructors...)()
}
