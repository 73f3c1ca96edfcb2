package solidworld

import (
	"image"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// Draw fills the body's geometry at its current pose, in the frame's current layer. A closed body draws nothing.
func (b *Body) Draw(f *engine.Frame, paint engine.Paint) {
	if !b.isOpen {
		return
	}
	switch geometry := b.geometry.(type) {
	case Disc:
		engine.Circle{Center: b.pose.Position, Radius: float32(geometry), Paint: paint}.Draw(f)
	case Contour:
		b.drawContour(f, geometry, paint)
	case *lens:
		b.drawContour(f, geometry.Contour, paint)
	case *tileGrid:
		b.drawTiles(f, geometry, paint)
	}
}

func (b *Body) drawContour(f *engine.Frame, contour Contour, paint engine.Paint) {
	const segmentWidthInPixels = 2
	points := b.world.drawPoints[:0]
	for _, vertex := range contour {
		points = append(points, b.transform.toWorld(vec64.FromVec32(vertex)).ToVec32())
	}
	b.world.drawPoints = points
	switch {
	case len(contour) == 2:
		width := segmentWidthInPixels / f.Camera.PixelsPerUnit()
		engine.Line{From: points[0], To: points[1], Width: width, Paint: paint}.Draw(f)
	case contour.isBox():
		size := engine.BoundsOf(contour[0], contour[2]).Max.Mul(2)
		engine.Rect{Center: b.pose.Position, Size: size, Angle: b.pose.Angle, Paint: paint}.Draw(f)
	default:
		engine.Polygon{Points: points, Paint: paint}.Draw(f)
	}
}

// isBox reports whether c is an axis-aligned rectangle centered on the pivot, whose first side is horizontal.
func (c Contour) isBox() bool {
	return len(c) == 4 && c[2] == c[0].Mul(-1) && c[1] == engine.V(c[2][0], c[0][1]) && c[3] == c[1].Mul(-1)
}

// drawTiles draws the visible chunks.
func (b *Body) drawTiles(f *engine.Frame, tiles *tileGrid, paint engine.Paint) {
	visible := b.findVisibleChunks(f, tiles)
	if visible.Dx()*visible.Dy() > len(tiles.chunks) { // a linear scan is cheaper than the lookups
		for i := range tiles.chunks {
			chunk := &tiles.chunks[i]
			if image.Pt(int(chunk.key[0]), int(chunk.key[1])).In(visible) {
				b.drawChunk(f, tiles, chunk, visible, paint)
			}
		}
		return
	}
	for y := visible.Min.Y; y < visible.Max.Y; y++ {
		for x := visible.Min.X; x < visible.Max.X; x++ {
			if chunk := tiles.findChunk(chunkKey{int32(x), int32(y)}); chunk != nil {
				b.drawChunk(f, tiles, chunk, visible, paint)
			}
		}
	}
}

// drawChunk draws one rectangle for each horizontal run of filled cells that starts in chunk. A run continues through
// the visible chunks to its right.
func (b *Body) drawChunk(
	f *engine.Frame, tiles *tileGrid, chunk *tileChunk, visible image.Rectangle, paint engine.Paint,
) {
	left, top := int(chunk.key[0])*chunkSide, int(chunk.key[1])*chunkSide
	for line, mask := range chunk.lines[0] {
		y := top + line
		for mask != 0 {
			var start, end int
			start, end, mask = popRun(mask)
			if start == 0 && int(chunk.key[0]) > visible.Min.X && tiles.isFilled(left-1, y) {
				continue // the run starts in an earlier chunk
			}
			for end >= chunkSide && left+end < visible.Max.X*chunkSide && tiles.isFilled(left+end, y) {
				end++
			}
			size := tiles.computeCorner(end-start, 1)
			center := b.transform.toWorld(tiles.computeCorner(left+start, y).Add(size.Mul(0.5)))
			engine.Rect{Center: center.ToVec32(), Size: size.ToVec32(), Angle: b.pose.Angle, Paint: paint}.Draw(f)
		}
	}
}

// findVisibleChunks returns the keys of the chunks that the frame's current layer may show.
func (b *Body) findVisibleChunks(f *engine.Frame, tiles *tileGrid) image.Rectangle {
	const maxKey = 1 << 27
	view := f.LayerBounds()
	low, high := vec64.FromVec32(view.Min), vec64.FromVec32(view.Max)
	center := b.transform.toLocal(low.Add(high).Mul(0.5))
	radius := high.Sub(low).Length() / 2
	chunkSize := tiles.computeCorner(chunkSide, chunkSide)
	toKey := func(offset, size float64) int { return int(min(max(math.Floor(offset/size), -maxKey), maxKey)) }
	return image.Rect(toKey(center.X-radius, chunkSize.X), toKey(center.Y-radius, chunkSize.Y),
		toKey(center.X+radius, chunkSize.X)+1, toKey(center.Y+radius, chunkSize.Y)+1)
}
