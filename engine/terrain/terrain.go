// Package terrain draws procedural top-down ground that does not repeat. A fragment shader generates it for the visible
// pixels, so neither time nor memory depends on the map's size or on the zoom.
//
// The ground receives light from package light. Use it on the engine's goroutine.
package terrain

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// Ground is a plane with colored patches, grass, decals and snow. It is a value, drawn each frame.
// Zero fields have no implicit defaults: start from [Meadow].
type Ground struct {
	// Seed is the noise seed, which is combined with the engine's.
	Seed uint32
	// Area is the bounds of the map. The zero value is unbounded.
	Area engine.Bounds
	// Base is the bottom color. Patches are blended over it in order.
	Base    engine.Color
	Patches [shader.MaxPatches]Patch

	// Grass is a tileable detail texture that multiplies the ground; mid-gray is neutral. If nil, a default is used.
	Grass *engine.Image
	// GrassSize is the period of Grass in world units, and GrassStrength its blend weight from 0 to 1.
	GrassSize, GrassStrength float32

	// Decals is a row of square images with transparent borders.
	// If nil, default tufts, stones, flowers and dirt are used.
	Decals *engine.Image
	// DecalSpacing is the size of a grid cell, and DecalShare the fraction of the cells that have a decal.
	// A decal is from a quarter to half as wide as its cell.
	DecalSpacing, DecalShare float32

	// Snow is the snow coverage, from 0 to 1.
	Snow      float32
	SnowColor engine.Color
}

// Patch is a color that is applied where Perlin noise exceeds a threshold. A transparent patch is unused.
type Patch struct {
	Color engine.Color
	// Size is the noise's scale: the approximate width of one patch.
	Size float32
	// Offset translates the noise.
	Offset engine.Vec
	// Cover is the approximate fraction of the ground that it covers, from 0 to 1.
	Cover float32
	// Softness is the width of its edge, from 0 to 1.
	Softness float32
}

// Meadow returns unbounded green grassland.
func Meadow() Ground {
	return Ground{
		Base: engine.RGB(0x5c8c3c),
		Patches: [...]Patch{
			{Color: engine.RGBA(0x98a04cc0), Size: 6100, Cover: 0.35, Softness: 0.35},
			{Color: engine.RGBA(0x2c6034c0), Size: 1900, Cover: 0.3, Softness: 0.2},
			{Color: engine.RGBA(0x88b04878), Size: 330, Cover: 0.35, Softness: 0.18},
			{Color: engine.RGBA(0x94784ce0), Size: 740, Cover: 0.04, Softness: 0.08},
		},
		GrassSize:     190,
		GrassStrength: 0.8,
		DecalSpacing:  56,
		DecalShare:    0.45,
		SnowColor:     engine.RGB(0xdce6f4),
	}
}

// Check returns an error that names the first invalid field. It needs no device.
func (g *Ground) Check() error {
	err := validate.Check("terrain.Ground",
		validate.Position("Area", g.Area.Min),
		validate.Position("Area", g.Area.Max),
		validate.VecInRange("Area's size", g.Area.Size(), 0, 2*engine.MaxCoordinate),
		validate.Color("Base", g.Base),
		validate.InRange("GrassSize", g.GrassSize, 0.01, 1e6),
		validate.InRange("GrassStrength", g.GrassStrength, 0, 1),
		validate.InRange("DecalSpacing", g.DecalSpacing, 0.01, 1e6),
		validate.InRange("DecalShare", g.DecalShare, 0, 1),
		validate.InRange("Snow", g.Snow, 0, 1),
		validate.Color("SnowColor", g.SnowColor),
	)
	for i := range g.Patches {
		err = cmp.Or(err, g.Patches[i].Check())
	}
	return err
}

// Check returns an error that names the first invalid field.
func (p *Patch) Check() error {
	if p.Color == (engine.Color{}) {
		return nil
	}
	return validate.Check("terrain.Patch",
		validate.Color("Color", p.Color),
		validate.InRange("Size", p.Size, 0.01, 1e8),
		validate.Position("Offset", p.Offset),
		validate.InRange("Cover", p.Cover, 0, 1),
		validate.InRange("Softness", p.Softness, 0, 1),
	)
}

func (g *Ground) checkTextures(f *engine.Frame) error {
	return validate.Check("Ground.Draw",
		validate.NoError("Grass:", f.CheckTexture(g.Grass)),
		validate.NoError("Decals:", f.CheckTexture(g.Decals)),
	)
}

// Draw draws the ground in the frame's current layer. In a y-sorted layer it is drawn first.
func (g Ground) Draw(f *engine.Frame) {
	e := f.Engine()
	defaults := e.System(newDefaultTextures)
	if err := cmp.Or(g.Check(), g.checkTextures(f), defaults.err); err != nil {
		e.Fail(err)
		return
	}
	g.Seed = (g.Seed + uint32(e.Options().Seed*0x9e3779b97f4a7c15>>32)) * 0x85ebca6b
	g.Grass = cmp.Or(g.Grass, defaults.grass)
	g.Decals = cmp.Or(g.Decals, defaults.decals)
	if g.Area == (engine.Bounds{}) {
		g.Area = g.Area.Grown(4 * engine.MaxCoordinate)
	}
	engine.Queue(f, g, -math.MaxFloat32, drawGround)
}
