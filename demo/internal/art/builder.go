// Package art generates the demo's images procedurally, so that the repository needs no asset files. It also has the
// sprites, patterns and shapes that several scenes share.
//
// The numeric constants in this package and in each scene's art.go were tuned by eye.
package art

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"sync"

	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// texelsPerUnit is the resolution of the sprites that are defined in world units.
const texelsPerUnit = 2

// PixelFunc returns the color of pixel (x, y). It is called concurrently.
type PixelFunc func(x, y int) color.NRGBA

// ColorFunc returns the color at (x, y), in world units from a sprite's top-left corner. It is called concurrently.
type ColorFunc func(x, y float64) color.NRGBA

// SurfaceFunc is a [ColorFunc] that also returns the height of the surface, in world units.
type SurfaceFunc func(x, y float64) (c color.NRGBA, height float64)

// GenerateImage evaluates pixel for each pixel of a new image, with one goroutine per row.
func GenerateImage(width, height int, pixel PixelFunc) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	var workers sync.WaitGroup
	for y := range height {
		workers.Go(func() {
			for x := range width {
				pixels.SetNRGBA(x, y, pixel(x, y))
			}
		})
	}
	workers.Wait()
	return pixels
}

// Builder generates images and uploads them as sprites. After a failed upload it returns a zero sprite, and
// [Builder.Err] reports the error.
type Builder struct {
	engine *engine.Engine
	err    error
}

// NewBuilder returns a Builder that uploads to e.
func NewBuilder(e *engine.Engine) *Builder { return &Builder{engine: e} }

// Err returns the first upload error.
func (b *Builder) Err() error { return b.err }

// Seed returns the engine's seed, as a seed for the noise package.
func (b *Builder) Seed() int { return int(b.engine.Options().Seed) }

// NewPixelSprite returns a sprite of width×height pixels, with one pixel per world unit.
func (b *Builder) NewPixelSprite(width, height int, pixel PixelFunc) engine.Sprite {
	uploaded, err := b.engine.NewImage(GenerateImage(width, height, pixel))
	if err != nil {
		b.err = cmp.Or(b.err, err)
		return engine.Sprite{}
	}
	return uploaded.Sprite()
}

// NewBackdrop returns a sprite that covers the design area of package view, with one pixel per world unit.
func (b *Builder) NewBackdrop(pixel PixelFunc) engine.Sprite {
	return b.NewPixelSprite(view.Width, view.Height, pixel)
}

// NewSprite returns a sprite of the given size in world units.
func (b *Builder) NewSprite(size engine.Vec, colorAt ColorFunc) engine.Sprite {
	width, height := toTexelSize(size)
	sprite := b.NewPixelSprite(width, height, func(x, y int) color.NRGBA { return colorAt(toTexelCenter(x, y)) })
	sprite.Scale = engine.V(1.0/texelsPerUnit, 1.0/texelsPerUnit)
	return sprite
}

// NewNormalMappedSprite returns a sprite of the given size in world units, with a normal map derived from the
// surface's height. The normals wrap around at the edges, so that the sprite can tile.
func (b *Builder) NewNormalMappedSprite(size engine.Vec, surfaceAt SurfaceFunc) engine.Sprite {
	columnCount, rowCount := toTexelSize(size)
	heightMap := make([]float64, columnCount*rowCount) // in texels
	sprite := b.NewPixelSprite(columnCount, rowCount, func(x, y int) color.NRGBA {
		c, height := surfaceAt(toTexelCenter(x, y))
		heightMap[y*columnCount+x] = texelsPerUnit * height
		return c
	})
	heightAt := func(x, y int) float64 {
		return heightMap[(y+rowCount)%rowCount*columnCount+(x+columnCount)%columnCount]
	}
	normalMap := b.NewPixelSprite(columnCount, rowCount, func(x, y int) color.NRGBA {
		// Central differences span two texels, so the unnormalized normal is (right, up, 2).
		right := heightAt(x-1, y) - heightAt(x+1, y)
		up := heightAt(x, y+1) - heightAt(x, y-1)
		scale := 127 / math.Sqrt(right*right+up*up+4)
		return color.NRGBA{uint8(128 + right*scale), uint8(128 + up*scale), uint8(128 + 2*scale), 255}
	})
	sprite.Normals = normalMap.Image
	sprite.Scale = engine.V(1.0/texelsPerUnit, 1.0/texelsPerUnit)
	return sprite
}

func toTexelSize(size engine.Vec) (width, height int) {
	return int(size[0] * texelsPerUnit), int(size[1] * texelsPerUnit)
}

// toTexelCenter returns the center of a texel in world units.
func toTexelCenter(column, row int) (x, y float64) {
	return (float64(column) + 0.5) / texelsPerUnit, (float64(row) + 0.5) / texelsPerUnit
}

// maxSolidDepth is the distance, in world units, at which RasterizeSolids clamps the depth.
const maxSolidDepth = 40

// RasterizeSolids returns a backdrop that shows the engine's current solids and is transparent elsewhere. pixel
// receives the depth of each pixel: its distance to the nearest edge, up to maxSolidDepth.
func (b *Builder) RasterizeSolids(pixel func(x, y int, depth float64) color.NRGBA) engine.Sprite {
	// Away from the edges, one distance query per block of pixels is accurate enough.
	const blockSize = 4
	world := solid.Of(b.engine)
	var blockDepths [view.Height / blockSize][view.Width / blockSize]float32
	for y := range blockDepths {
		for x := range blockDepths[y] {
			blockDepths[y][x] = querySignedDepth(world, blockSize*(float32(x)+0.5), blockSize*(float32(y)+0.5))
		}
	}
	return b.NewBackdrop(func(x, y int) color.NRGBA {
		depth := blockDepths[y/blockSize][x/blockSize]
		if max(depth, -depth) < 2*blockSize {
			depth = querySignedDepth(world, float32(x)+0.5, float32(y)+0.5)
		}
		if depth < -0.5 {
			return color.NRGBA{}
		}
		c := pixel(x, y, float64(depth))
		c.A = uint8(255 * min(depth+0.5, 1))
		return c
	})
}

// querySignedDepth returns the distance from backdrop position (x, y) to the nearest edge, negated outside solids.
func querySignedDepth(world *solid.World, x, y float32) float32 {
	position := view.TopLeft().Add(engine.V(x, y))
	distance := float32(maxSolidDepth)
	if hit, ok := world.Nearest(position, maxSolidDepth, solid.Everything); ok {
		distance = hit.Distance
	}
	if world.At(position, solid.Everything) == nil {
		return -distance
	}
	return distance
}
