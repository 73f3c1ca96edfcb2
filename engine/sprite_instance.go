package engine

import (
	"fmt"
	"image"
	"image/color"

	"github.com/brume-engine/brume/internal/validate"
)

// SpriteInstance is one of many copies of a [Sprite], for [Sprite.DrawInstances] or a [SpriteBatch]. Start from
// [InstanceAt]: the zero SpriteInstance is invisible.
type SpriteInstance struct {
	// Position is added to the sprite's Position.
	Position Vec
	// Scale multiplies the sprite's Scale. A negative component flips the instance, and zero hides it.
	Scale Vec
	// Angle is added to the sprite's Angle.
	Angle float32
	// Tint multiplies each channel of the sprite's Color.
	Tint color.NRGBA
	// RegionIndex selects one of the draw's regions. If the draw has none, it must be 0, for the sprite's Region.
	RegionIndex uint32

	_ uint32 // the layout is that of shaders/engine/sprite_instance.glsl
}

// InstanceAt returns an instance at position, with a scale of 1 and a white tint.
func InstanceAt(position Vec) SpriteInstance {
	return SpriteInstance{Position: position, Scale: V(1, 1), Tint: color.NRGBA{0xff, 0xff, 0xff, 0xff}}
}

// DrawInstances draws a copy of the sprite for each instance, in order. It has the result of as many calls to
// [Sprite.Draw], for a fraction of their CPU time. regions holds the source rectangles that RegionIndex selects from,
// such as the frames of an animation. The caller may reuse both slices after the call.
//
// In a layer with SortByY, each instance is sorted separately, and costs as much as [Sprite.Draw].
// An invalid instance is skipped, and fails the frame.
func (s *Sprite) DrawInstances(f *Frame, instances []SpriteInstance, regions ...image.Rectangle) {
	request := instanceRequest{sprite: s, instances: instances, regions: regions}
	if request.validate(f) {
		f.engine.getInstanceDrawer().queueCopy(f, &request)
	}
}

// instanceRequest holds the arguments of a call that draws instances. It does not outlive that call.
type instanceRequest struct {
	sprite    *Sprite
	instances []SpriteInstance
	regions   []image.Rectangle
	// isBatch identifies the call. A string here would reach an error, and move the other arguments to the heap.
	isBatch bool
}

func (r *instanceRequest) getCallName() string {
	if r.isBatch {
		return "SpriteBatch.Draw"
	}
	return "Sprite.DrawInstances"
}

// validate checks everything except the instances. It reports whether there is something to draw.
func (r *instanceRequest) validate(f *Frame) bool {
	call := r.getCallName()
	if err := r.sprite.check(f, call); err != nil {
		f.engine.Fail(err)
		return false
	}
	bounds := r.sprite.Image.Bounds()
	for i, region := range r.regions {
		if region.Empty() || !region.In(bounds) {
			f.engine.Fail(fmt.Errorf("%s: region %d is %v, expected a nonempty part of %v", call, i, region, bounds))
			return false
		}
	}
	return f.requireQuadCapacity(call, len(r.instances)) && len(r.instances) > 0
}

func (r *instanceRequest) countRegions() uint32 { return uint32(max(len(r.regions), 1)) }

func (r *instanceRequest) getRegion(index uint32) image.Rectangle {
	if len(r.regions) == 0 {
		return r.sprite.Region
	}
	return r.regions[index]
}

// drawSeparately draws each instance as a sprite, which defines the result of the instanced draw.
func (r *instanceRequest) drawSeparately(f *Frame) {
	base, sprite := r.sprite, *r.sprite
	multiplyChannel := func(channel float32, tint uint8) float32 { return channel * (float32(tint) / 255) }
	for i := range r.instances {
		instance := &r.instances[i]
		if !instance.isValid() || instance.RegionIndex >= r.countRegions() {
			f.engine.Fail(instance.check(r.getCallName(), i, int(r.countRegions())))
			continue
		}
		for axis := range 2 {
			sprite.Position[axis] = base.Position[axis] + instance.Position[axis]
			sprite.Scale[axis] = base.Scale[axis] * instance.Scale[axis]
		}
		sprite.Angle = base.Angle + instance.Angle
		sprite.Region = r.getRegion(instance.RegionIndex)
		sprite.Color.R = multiplyChannel(base.Color.R, instance.Tint.R)
		sprite.Color.G = multiplyChannel(base.Color.G, instance.Tint.G)
		sprite.Color.B = multiplyChannel(base.Color.B, instance.Tint.B)
		sprite.Color.A = multiplyChannel(base.Color.A, instance.Tint.A)
		sprite.Draw(f)
	}
}

// isValid is the fast form of [SpriteInstance.check], for every field except RegionIndex.
func (s *SpriteInstance) isValid() bool {
	maxPosition := max(toMagnitude(s.Position[0]), toMagnitude(s.Position[1]))
	maxScale := max(toMagnitude(s.Scale[0]), toMagnitude(s.Scale[1]))
	return max(maxPosition, maxScale, toMagnitude(s.Angle)) <= toMagnitude(MaxCoordinate)
}

func (s *SpriteInstance) check(call string, index, regionCount int) error {
	return validate.Check(fmt.Sprintf("%s: instance %d", call, index),
		validate.Position("Position", s.Position),
		validate.Position("Scale", s.Scale),
		checkAngle(s.Angle),
		validate.IntInRange("RegionIndex", int(s.RegionIndex), 0, regionCount-1))
}
