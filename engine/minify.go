package engine

import (
	"cmp"
	"image"
	"math/bits"

	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/engine/internal/lattice"
	"github.com/brume-engine/brume/engine/internal/mipmap"
	"github.com/brume-engine/brume/gpu/graph"
)

// This file selects the texels to sample for an image that is drawn smaller than its size: a mip level where that is
// exact, and otherwise a minifiedCopy.

// hasAlignedMipLevel reports whether the image has the mip level that levels specifies for both axes, and whether that
// level keeps regions separate. edgeBits is the bitwise OR of the coordinates of the regions' edges.
func (i *Image) hasAlignedMipLevel(levels image.Point, edgeBits int) bool {
	maxBleedFreeLevel := min(len(i.atlasEntries)-1, bits.TrailingZeros(uint(edgeBits|i.size.X|i.size.Y)))
	return levels.X == levels.Y && levels.X <= maxBleedFreeLevel
}

// locateMinified is [Sprite.locate] for a sprite that may be minified. levels counts the halvings of each axis.
func (s *Sprite) locateMinified(f *Frame, key *batchKey, levels image.Point) (image.Rectangle, image.Point) {
	i, region := s.Image, s.Region
	reducedSize := mipmap.ReduceSize(region.Size(), levels)
	level := levels.X
	switch {
	case reducedSize == region.Size():
		return s.locate(key)
	case s.Normals != nil || i.isTarget || levels.X != levels.Y:
		return s.locateMinifiedCopy(f, key, reducedSize)
	case region.Size() == i.size:
		level = min(level, len(i.atlasEntries)-1)
		region = i.texture.Spec().MipBounds(level)
	case i.hasAlignedMipLevel(levels, region.Min.X|region.Min.Y|region.Max.X|region.Max.Y):
		region = image.Rectangle{Min: region.Min.Div(1 << level), Max: region.Max.Div(1 << level)}
	default:
		return s.locateMinifiedCopy(f, key, reducedSize)
	}
	var corner image.Point
	key.texture, corner = i.locateLevel(level)
	return region.Add(corner), image.Point{}
}

// locateMinifiedCopy is [Sprite.locate] for copies of the sprite's region that have size texels.
func (s *Sprite) locateMinifiedCopy(f *Frame, key *batchKey, size image.Point) (image.Rectangle, image.Point) {
	cache := &f.engine.minifiedCopies
	request := downsample.Request{
		Source:         downsample.NewSingleCellGrid(s.Region),
		ResultCellSize: downsample.ToInt32Pair(size),
	}
	colors := cache.acquire(f, minifiedCopyKey{s.Image, request})
	if colors == nil {
		return s.locate(key)
	}
	key.texture = textureLevel{image: colors.texture}
	if s.Normals == nil {
		return colors.region(), image.Point{}
	}
	request.IsNormalMap = true
	normals := cache.acquire(f, minifiedCopyKey{s.Normals, request})
	if normals == nil {
		return s.locate(key)
	}
	key.normalMap = normals.texture
	return colors.region(), normals.atlasEntry.Corner.Sub(colors.atlasEntry.Corner)
}

// gridTexture is a mip level that holds a grid of cells, such as the tiles of a sheet.
type gridTexture struct {
	textureLevel
	grid downsample.Grid // in texels of that level
}

func (t *gridTexture) toUV(texels [2]int32) Vec {
	uv := t.uvPerTexel()
	return V(float32(texels[0])*uv[0], float32(texels[1])*uv[1])
}

// inset returns half a texel, as a fraction of a cell.
func (t *gridTexture) inset() Vec {
	return V(0.5/float32(t.grid.CellSize[0]), 0.5/float32(t.grid.CellSize[1]))
}

// locateGrid returns the cells of grid in i, filtered for scale, which is in pixels per texel.
func (c *Canvas) locateGrid(i *Image, grid downsample.Grid, scale Vec) gridTexture {
	result := gridTexture{textureLevel{image: i.textureForDraws()}, grid}
	levels := mipmap.SelectAxisLevels(scale[0], scale[1])
	cellSize := image.Pt(int(grid.CellSize[0]), int(grid.CellSize[1]))
	reducedSize := mipmap.ReduceSize(cellSize, levels)
	if reducedSize == cellSize {
		return result
	}

	var edgeBits int32
	for axis := range 2 {
		edgeBits |= grid.Corner[axis] | grid.CellSize[axis] | grid.Pitch[axis]
	}
	if i.hasAlignedMipLevel(levels, int(edgeBits)) {
		result.level = levels.X
		for axis := range 2 {
			result.grid.Corner[axis] >>= levels.X
			result.grid.CellSize[axis] >>= levels.X
			result.grid.Pitch[axis] >>= levels.X
		}
		return result
	}

	cache := &c.frame.engine.minifiedCopies
	request := downsample.Request{Source: grid, ResultCellSize: downsample.ToInt32Pair(reducedSize)}
	if minified := cache.acquire(c.frame, minifiedCopyKey{i, request}); minified != nil {
		cache.update(c.frame)
		result.image = minified.texture
		result.grid = request.ResultGrid()
		result.grid.Corner = downsample.ToInt32Pair(minified.atlasEntry.Corner)
	}
	return result
}

// TextureCells is [Canvas.Texture] for an image that is a row of square cells, each of which is drawn cellPixels wide.
// It returns a texture and a mip level in which no cell bleeds into another, and the first cell's rectangle in texels
// of that level. The other cells follow it with no gaps.
func (c *Canvas) TextureCells(
	i *Image, cellPixels float32,
) (texture graph.Image, mipLevel int, firstCell image.Rectangle, cellCount int) {
	i = c.resolveImage("Canvas.TextureCells", i)
	cellCount = max(i.size.X/i.size.Y, 1)
	cellSize := downsample.ToInt32Pair(image.Pt(i.size.X/cellCount, i.size.Y))
	grid := downsample.Grid{CellSize: cellSize, Pitch: cellSize, CellCount: [2]int32{int32(cellCount), 1}}
	located := c.locateGrid(i, grid, V(cellPixels/float32(cellSize[0]), cellPixels/float32(cellSize[1])))
	corner, size := located.grid.Corner, located.grid.CellSize
	firstCell = image.Rect(0, 0, int(size[0]), int(size[1])).Add(image.Pt(int(corner[0]), int(corner[1])))
	return c.Graph.ImportImage("image", located.image), located.level, firstCell, cellCount
}

// ComputeTextureTiling returns the mapping of a seamless image that repeats every period world units, starting at
// (offsetX, offsetY). Its elements are the u and v at the camera's center, which stay precise at any distance from the
// origin, then the uv per world unit, and the mip level.
func (c *Canvas) ComputeTextureTiling(i *Image, period float32, offsetX, offsetY float64) [4]float32 {
	_, u := lattice.SplitCoord((float64(c.Camera.Center[0]) - offsetX) / float64(period))
	_, v := lattice.SplitCoord((float64(c.Camera.Center[1]) - offsetY) / float64(period))
	size := cmp.Or(i, c.frame.engine.whiteImage).size
	maxSide := max(size.X, size.Y)
	level := mipmap.SelectLevel(period/c.UnitsPerPixel()/float32(maxSide), bits.Len(uint(maxSide)))
	return [4]float32{u, v, 1 / period, float32(level)}
}
