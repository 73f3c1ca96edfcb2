package tiled

import (
	"image"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brume-engine/brume/engine"
)

func TestCullingVisitsOnlyVisibleCellsInOrder(t *testing.T) {
	coordinate := rapid.IntRange(-6, 6)
	point := rapid.Custom(func(t *rapid.T) image.Point {
		return image.Pt(coordinate.Draw(t, "x"), coordinate.Draw(t, "y"))
	})
	rapid.Check(t, func(t *rapid.T) {
		var cells sparseCells
		for _, p := range rapid.SliceOfDistinct(point, rapid.ID).Draw(t, "cells") {
			cells = append(cells, filledCell{column: int32(p.X), row: int32(p.Y)})
		}
		slices.SortFunc(cells, filledCell.compare)
		from, to := point.Draw(t, "from"), point.Draw(t, "to")
		view := image.Rectangle{from, to}.Canon()
		view.Max = view.Max.Add(image.Pt(1, 1))

		var expected sparseCells
		var hierarchy bvh[filledCell]
		for _, c := range cells {
			hierarchy.add(c, engine.BoundsOf(toVec(c.position())))
			if c.position().In(view) {
				expected = append(expected, c)
			}
		}
		hierarchy.build()

		var actual sparseCells
		record := func(c filledCell) { actual = append(actual, c) }
		hierarchy.forEachOverlapping(engine.BoundsOf(toVec(from), toVec(to)), record)
		if !slices.Equal(actual, expected) {
			t.Fatalf("forEachOverlapping: got %v, expected %v", actual, expected)
		}

		actual = nil
		isReversed := rapid.Bool().Draw(t, "isReversed")
		cells.forEachInRect(view, renderOrder{isRightToLeft: isReversed, isBottomToTop: isReversed}, record)
		if isReversed {
			slices.Reverse(expected)
		}
		if !slices.Equal(actual, expected) {
			t.Fatalf("forEachInRect: got %v, expected %v", actual, expected)
		}
	})
}
