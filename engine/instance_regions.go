package engine

import (
	"image"
	"math/bits"

	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/engine/internal/mipmap"
	"github.com/brume-engine/brume/internal/shader"
)

// An instance's minification depends on its scale. The CPU locates each region at every level that the range of scales
// can need, and the vertex shader selects from that table. So a change of zoom needs no work for each instance.

// levelRange is a range of minification levels for each axis, with inclusive limits.
type levelRange struct {
	min, max image.Point
	// isDiagonal restricts the range to the pairs of equal levels.
	isDiagonal bool
}

// selectLevelRange returns the levels of the instances of s in summary. zoom is in pixels per world unit.
func selectLevelRange(s *Sprite, summary *instanceSummary, maxRegionSize Vec, zoom float32) levelRange {
	// From this level on, every region is one texel.
	lastLevel := bits.Len(uint(max(maxRegionSize[0], maxRegionSize[1])) - 1)
	selectLevels := func(scale magnitude) image.Point {
		levels := mipmap.SelectAxisLevels(s.Scale[0]*scale.toFloat()*zoom, s.Scale[1]*scale.toFloat()*zoom)
		return image.Pt(min(levels.X, lastLevel), min(levels.Y, lastLevel))
	}
	return levelRange{
		min:        selectLevels(summary.maxScale),
		max:        selectLevels(summary.minScale),
		isDiagonal: !summary.isStretched && toMagnitude(s.Scale[0]) == toMagnitude(s.Scale[1]),
	}
}

// computeLayout returns the number of pairs in the range, and the distance between consecutive levels of each axis.
func (r *levelRange) computeLayout() (pairCount int, strides image.Point) {
	size := r.max.Sub(r.min).Add(image.Pt(1, 1))
	if r.isDiagonal {
		return size.X, image.Pt(1, 0)
	}
	return size.X * size.Y, image.Pt(1, size.X)
}

func (r *levelRange) getPair(index int) image.Point {
	if r.isDiagonal {
		return r.min.Add(image.Pt(index, index))
	}
	width := r.max.X - r.min.X + 1
	return r.min.Add(image.Pt(index%width, index/width))
}

// buildRegionTable sets the regions, the levels and the textures of draw. It returns false if the table would cost more
// than separate sprites, or if its elements are in several textures, as they can be outside the atlas. It also does
// if a render scale gives the instances different filters.
func (d *instanceDrawer) buildRegionTable(
	f *Frame, r *instanceRequest, draw *instancedDraw, summary *instanceSummary,
) bool {
	sprite, regionCount := *r.sprite, summary.maxRegionIndex+1
	for i := range regionCount {
		size := toVec(r.getRegion(i).Size())
		draw.maxRegionSize = V(max(draw.maxRegionSize[0], size[0]), max(draw.maxRegionSize[1], size[1]))
	}
	minTexelSize := sprite.Scale.Mul(summary.minScale.toFloat())
	maxTexelSize := sprite.Scale.Mul(summary.maxScale.toFloat())
	isNearest, zoom := f.Camera.selectsNearest(sprite.Nearest, &minTexelSize), f.Camera.mipZoom()
	if isNearest != f.Camera.selectsNearest(sprite.Nearest, &maxTexelSize) {
		return false
	}
	var levels levelRange
	if !isNearest {
		levels = selectLevelRange(&sprite, summary, draw.maxRegionSize, zoom)
	}
	pairCount, strides := levels.computeLayout()
	if int(regionCount)*pairCount > len(r.instances) {
		return false
	}

	start := len(d.regions)
	for i := range regionCount {
		sprite.Region = r.getRegion(i)
		for pair := range pairCount {
			key := batchKey{isNearest: isNearest}
			region, normalMapOffset := sprite.locateMinified(f, &key, levels.getPair(pair))
			if len(d.regions) > start && key != draw.batchKey {
				return false
			}
			draw.batchKey = key
			element := shader.SpriteRegion{NormalMapOffset: packOffset(normalMapOffset)}
			setTexelCorners(&element.Texels, region)
			element.Size[0], element.Size[1] = sprite.computeSignedSize()
			d.regions = append(d.regions, element)
		}
	}
	if draw.normalMap != nil {
		f.RequestLightDirection()
	}
	draw.regions = d.regions[start:]
	draw.sprite.MinLevels = downsample.ToInt32Pair(levels.min)
	draw.sprite.MaxLevels = downsample.ToInt32Pair(levels.max)
	draw.sprite.LevelStrides = downsample.ToInt32Pair(strides)
	draw.sprite.RegionStride = int32(pairCount)
	draw.sprite.Zoom = zoom
	draw.sprite.MinPixelsPerTexel = mipmap.MinPixelsPerTexel
	return true
}
