// Package light implements 2D dynamic lighting, with shadows from the engine's solids.
//
// Lights are values that a program draws each frame, in any order and in any number. A view's lights accumulate in one
// light buffer, which multiplies the sprites, shapes, tiles, fog and lit particles of every layer that is not Unlit.
// A view without lights is not darkened. A view with lights and no [Ambient] is black outside their radii.
// A light follows the Parallax of the layer that it is drawn in.
//
// Use the package only on its engine's goroutine.
package light

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// Ambient is uniform light over the whole view. Several ambient lights add up.
type Ambient struct{ Color engine.Color }

// Source holds the parameters that [Point], [Spot] and [Line] have in common. Lengths are in world units.
// A zero field does not select a default: start from [Lamp] or [Torch].
type Source struct {
	// Color is the light's color. Its alpha scales the light, as Intensity does.
	Color engine.Color
	// Intensity multiplies Color at the center. The attenuation is (1 − distance/Radius)², which is 0 at Radius.
	Intensity, Radius float32
	// NoShadows lets the light pass through solids.
	NoShadows bool
	// Softness is the source radius, which sets the width of penumbras. At 0, shadows are hard.
	Softness float32
	// Depth is the penetration depth: the distance over which the light fades out inside a solid. It lights the face
	// toward the light, and never passes through the solid.
	Depth float32
	// Height is the light's distance above the world's plane, for normal mapping.
	Height float32
	// Burn is the fog dissipation. The opacity of fog is multiplied by 2^(−Burn·b), where b is the largest channel of
	// the light that it receives from this source.
	Burn float32
	// Flicker is the fraction of Intensity, from 0 to 1, that fluctuates like a flame.
	Flicker float32
	// Seed selects the phase of the flicker.
	Seed uint32
}

// Point is an omnidirectional light.
type Point struct {
	Position engine.Vec
	Source
}

// Spot is a light that is limited to a cone.
type Spot struct {
	Position engine.Vec
	// Direction is the angle of the cone's axis, and Spread is the cone's full angle. Both are in radians.
	Direction, Spread float32 `unit:"degrees"`
	// Feather is the fraction of the cone's angle, from its edge inward, over which the light fades.
	Feather float32
	Source
}

// Line is an area light in the shape of a segment, so its shadows are soft. Intensity applies at its midpoint.
type Line struct {
	From, To engine.Vec
	Source
}

// Lamp returns a constant white point light with hard shadows.
func Lamp(position engine.Vec, radius float32) Point {
	source := Source{Color: engine.White, Intensity: 1, Radius: radius, Depth: radius / 16, Height: radius / 5}
	return Point{Position: position, Source: source}
}

// Torch returns an amber point light that flickers, has soft shadows and dissipates fog.
func Torch(position engine.Vec) Point {
	torch := Lamp(position, 320)
	torch.Color = engine.RGB(0xffb060)
	torch.Intensity = 2.2
	torch.Softness = 10
	torch.Burn = 2.5
	torch.Flicker = 0.25
	return torch
}

// Draw adds the light to the view f.
func (a Ambient) Draw(f *engine.Frame) {
	view := getViewLights(f, validate.Check("Ambient.Draw", validate.Color("Color", a.Color)))
	if view == nil {
		return
	}
	view.isLit = true
	color := a.Color.Linear()
	for channel := range 3 {
		view.ambient[channel] += color[channel]
	}
}

// Draw adds the light to the view f. A light inside a solid has no effect, unless it has NoShadows.
func (p Point) Draw(f *engine.Frame) {
	if view := getViewLights(f, p.Check()); view != nil {
		view.isLit = true
		view.lights = append(view.lights, newInstance(f, &p.Source, p.Position))
	}
}

// DrawIfLit is [Point.Draw] for a light that takes effect only if the view also has a light from a Draw method.
// It is for emissive effects, whose lights must not turn an otherwise unlit view black.
func (p Point) DrawIfLit(f *engine.Frame) {
	if view := getViewLights(f, p.Check()); view != nil {
		view.lights = append(view.lights, newInstance(f, &p.Source, p.Position))
	}
}

// minFeatherAngle, in radians, antialiases the edge of a cone whose Feather is 0.
const minFeatherAngle = 0.01

// Draw adds the light to the view f.
func (s Spot) Draw(f *engine.Frame) {
	view := getViewLights(f, s.Check())
	if view == nil {
		return
	}
	outerAngle := float64(s.Spread) / 2
	innerAngle := max(outerAngle-max(outerAngle*float64(s.Feather), minFeatherAngle), 0)
	scale := 1 / max(math.Cos(innerAngle)-math.Cos(outerAngle), 1e-6)
	light := newInstance(f, &s.Source, s.Position)
	light.cone = cone{
		axis:      engine.UnitVector(s.Direction).Mul(float32(scale)),
		bias:      float32(-math.Cos(outerAngle) * scale),
		direction: s.Direction,
		spread:    s.Spread,
	}
	view.isLit = true
	view.lights = append(view.lights, light)
}

const (
	// linePointsPerRadius is the density of the point lights that approximate a Line.
	linePointsPerRadius = 8
	// maxLineRadii is the maximum length of a Line, as a multiple of its Radius.
	maxLineRadii = 1000
)

// Draw adds the light to the view f.
func (l Line) Draw(f *engine.Frame) {
	view := getViewLights(f, l.Check())
	if view == nil {
		return
	}
	view.isLit = true
	if l.Radius == 0 {
		return
	}
	segment := l.To.Sub(l.From)
	pointCount := int(segment.Len()/l.Radius*linePointsPerRadius) + 1
	spacing := segment.Len() / float32(pointCount)
	var midpointAttenuation float32 // summed over the points
	for i := range pointCount {
		spacingsFromMidpoint := float32(math.Abs(float64(i) + 0.5 - float64(pointCount)/2))
		falloff := max(1-spacingsFromMidpoint*spacing/l.Radius, 0)
		midpointAttenuation += falloff * falloff
	}
	l.Intensity /= midpointAttenuation
	l.Softness = max(l.Softness, spacing) // merges the shadows of adjacent points
	point := newInstance(f, &l.Source, l.From)
	for i := range pointCount {
		point.position = l.From.Add(segment.Mul((float32(i) + 0.5) / float32(pointCount)))
		view.lights = append(view.lights, point)
	}
}

// Check returns an error that names the first invalid field. It needs no device.
func (p Point) Check() error {
	const call = "Point.Draw"
	return cmp.Or(validate.Check(call, validate.Position("Position", p.Position)), p.check(call))
}

// Check returns an error that names the first invalid field. It needs no device.
func (s Spot) Check() error {
	const call = "Spot.Draw"
	return cmp.Or(s.check(call), validate.Check(call,
		validate.Position("Position", s.Position),
		validate.InRange("Direction", s.Direction, -engine.MaxCoordinate, engine.MaxCoordinate),
		validate.InRange("Spread", s.Spread, 0, 2*math.Pi),
		validate.InRange("Feather", s.Feather, 0, 1),
	))
}

// Check returns an error that names the first invalid field. It needs no device.
func (l Line) Check() error {
	const call = "Line.Draw"
	maxLength := maxLineRadii * l.Radius
	if l.Radius == 0 {
		maxLength = math.MaxFloat32 // nothing is drawn
	}
	return cmp.Or(l.check(call), validate.Check(call,
		validate.Position("From", l.From),
		validate.Position("To", l.To),
		validate.InRange("the length (at most 1000 × Radius)", l.To.Sub(l.From).Len(), 0, maxLength),
	))
}

func (s *Source) check(call string) error {
	return validate.Check(call,
		validate.Color("Color", s.Color),
		validate.InRange("Intensity", s.Intensity, 0, 1e4),
		validate.InRange("Radius", s.Radius, 0, engine.MaxCoordinate),
		validate.InRange("Softness", s.Softness, 0, engine.MaxCoordinate),
		validate.InRange("Depth", s.Depth, 0, engine.MaxCoordinate),
		validate.InRange("Height", s.Height, 0, engine.MaxCoordinate),
		validate.InRange("Burn", s.Burn, 0, 1e4),
		validate.InRange("Flicker", s.Flicker, 0, 1),
	)
}
