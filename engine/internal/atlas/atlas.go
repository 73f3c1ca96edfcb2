// Package atlas allocates regions of one texture, so that sprites and glyphs from many images batch into one draw call.
//
// The atlas is a cache. When it grows or is full, it is recreated empty in a new generation, and its clients upload
// their texels again as they draw. Shaders clamp to a region, so regions have no padding.
package atlas

import (
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// The texture's side starts at minSide texels, and doubles up to maxSide or the device's limit.
const minSide, maxSide = 256, 4096

// resetCooldownFrames is the minimum number of frames between two resets of a full atlas for [Optional] allocations.
// Without it, a working set that exceeds the atlas would be uploaded again in every frame.
const resetCooldownFrames = 300

// Priority selects what [Atlas.Allocate] does when the atlas is full.
type Priority uint8

const (
	// Optional is for texels that also have a texture of their own. The allocation fails during the reset cooldown.
	Optional Priority = iota
	// Required resets the atlas at once.
	Required
)

// Entry is the position of a region in one generation of an [Atlas]. No atlas contains the zero Entry.
type Entry struct {
	generation int
	// Corner is the region's minimum corner, in texels.
	Corner image.Point
}

// IsZero reports whether the entry is not from a successful allocation.
func (e Entry) IsZero() bool { return e.generation == 0 }

// Atlas is a texture with a shelf allocator.
type Atlas struct {
	device *gpu.Device
	// texture is nil until the first allocation, and after Invalidate.
	texture    *gpu.Image
	generation int
	// retired holds the textures of earlier generations, which this frame's draws may still sample.
	retired []*gpu.Image

	shelves []image.Rectangle // the free part of each shelf
	// nextShelfY is the first row below all shelves.
	nextShelfY int
	// releasedTexels counts the part of allocatedTexels that is unused. Only a new generation reclaims it.
	allocatedTexels, releasedTexels int
	ageInFrames                     int
}

// New returns an empty atlas, which has no GPU memory yet.
func New(device *gpu.Device) Atlas { return Atlas{device: device} }

// Texture returns the texture of the current generation.
func (a *Atlas) Texture() *gpu.Image { return a.texture }

// Import returns the texture of the current generation as a resource of g.
func (a *Atlas) Import(g *graph.Graph) graph.Image { return g.ImportImage("atlas", a.texture) }

// Contains reports whether entry belongs to the current generation.
func (a *Atlas) Contains(entry Entry) bool {
	return entry.generation == a.generation && a.texture != nil
}

// Allocate reserves a region of size, which the caller fills. It may start a new generation. It returns the zero Entry
// if the region does not fit, as one with a side above half of the largest texture's never does.
func (a *Atlas) Allocate(size image.Point, priority Priority) (Entry, error) {
	sideLimit := min(maxSide, a.device.Limits().MaxImageSize)
	if max(size.X, size.Y) > sideLimit/2 {
		return Entry{}, nil
	}
	for {
		if corner, ok := a.pack(size); ok {
			a.allocatedTexels += size.X * size.Y
			return Entry{a.generation, corner}, nil
		}
		side := a.chooseNextSide(size)
		if side > sideLimit && priority == Optional && a.ageInFrames < resetCooldownFrames {
			return Entry{}, nil
		}
		if err := a.recreate(min(side, sideLimit)); err != nil {
			return Entry{}, err
		}
	}
}

// pack puts a region on the first shelf that it fills to more than half of its height, or else on a new shelf.
func (a *Atlas) pack(size image.Point) (corner image.Point, ok bool) {
	if a.texture == nil {
		return image.Point{}, false
	}
	for i := range a.shelves {
		if shelf := &a.shelves[i]; size.X <= shelf.Dx() && size.Y <= shelf.Dy() && 2*size.Y > shelf.Dy() {
			corner = shelf.Min
			shelf.Min.X += size.X
			return corner, true
		}
	}
	side := a.texture.Spec().Width
	if size.X > side || a.nextShelfY+size.Y > side {
		return image.Point{}, false
	}
	corner = image.Pt(0, a.nextShelfY)
	a.shelves = append(a.shelves, image.Rect(size.X, corner.Y, side, corner.Y+size.Y))
	a.nextShelfY += size.Y
	return corner, true
}

// chooseNextSide returns the side of the next generation, which must hold a region of size.
func (a *Atlas) chooseNextSide(size image.Point) int {
	side := minSide
	if a.texture != nil {
		side = a.texture.Spec().Width
		// If more than half of the contents were released, a reset frees enough without growth.
		if 2*a.releasedTexels <= a.allocatedTexels {
			side *= 2
		}
	}
	for side < max(size.X, size.Y) {
		side *= 2
	}
	return side
}

func (a *Atlas) recreate(side int) error {
	texture, err := a.device.NewImage(gpu.ImageSpec{Width: side, Height: side, Format: gpu.RGBA8SRGB})
	if err != nil {
		return err
	}
	a.Invalidate()
	a.texture = texture
	return nil
}

// Invalidate starts a new, empty generation. Call it if uploads to the texture were lost.
func (a *Atlas) Invalidate() {
	*a = Atlas{
		device:     a.device,
		generation: a.generation + 1,
		retired:    append(a.retired, a.texture),
		shelves:    a.shelves[:0],
	}
}

// Release marks the region of entry, which has size, as unused. It ignores an entry of another generation.
func (a *Atlas) Release(entry Entry, size image.Point) {
	if a.Contains(entry) {
		a.releasedTexels += size.X * size.Y
	}
}

// EndFrame frees the textures of earlier generations. Call it after each frame's submission.
func (a *Atlas) EndFrame() {
	a.ageInFrames++
	a.closeRetired()
}

// Close frees all textures.
func (a *Atlas) Close() {
	a.Invalidate()
	a.closeRetired()
}

func (a *Atlas) closeRetired() {
	for _, texture := range a.retired {
		texture.Close()
	}
	clear(a.retired)
	a.retired = a.retired[:0]
}
