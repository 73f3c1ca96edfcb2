package sheet

import (
	"cmp"
	"image"
	"image/draw"
	"math"
	"slices"

	"github.com/brume-engine/brume/internal/imagefile"
)

// maxGeneratedPageSide is the image size that every Vulkan device supports. A generated page exceeds it only if a
// single frame does.
const maxGeneratedPageSide = 4096

// unrotateFrames copies the frames at frameIndexes, which are rotated clockwise on source, to new pages without the
// rotation. Rotating the sprite at draw time instead would interfere with the user's angle, flips and scale.
func (l *loader) unrotateFrames(source *Page, frameIndexes []int) error {
	// Identical frames have the same region, which is copied once.
	framesByRegion := map[image.Rectangle][]*Frame{}
	var regions []image.Rectangle
	pixelCount := 0
	for _, i := range frameIndexes {
		frame := &l.file.Frames[i]
		if framesByRegion[frame.Region] == nil {
			regions = append(regions, frame.Region)
			pixelCount += countPixels(frame.Region)
		}
		framesByRegion[frame.Region] = append(framesByRegion[frame.Region], frame)
	}
	if pixelCount > maxPixelCount { // possible if regions overlap; fail before any copy
		return l.pixelBudget.Spend(pixelCount)
	}

	// Aim for a square page, and pack the tallest frames first. A region's Dy is its frame's width, and Dx its height.
	shelfWidth := min(int(math.Sqrt(float64(pixelCount))), maxGeneratedPageSide)
	for _, region := range regions {
		shelfWidth = max(shelfWidth, min(region.Dy(), maxGeneratedPageSide))
	}
	slices.SortStableFunc(regions, func(a, b image.Rectangle) int { return cmp.Compare(b.Dx(), a.Dx()) })

	for len(regions) > 0 {
		destinations, bounds := packShelves(regions, shelfWidth)
		if err := l.pixelBudget.Spend(countPixels(bounds)); err != nil {
			return err
		}
		page := &Page{Image: copyUnrotated(source.Image, regions, destinations, bounds), Scale: source.Scale}
		if source.Normals != nil {
			page.Normals = copyUnrotated(source.Normals, regions, destinations, bounds)
		}
		for i, destination := range destinations {
			for _, frame := range framesByRegion[regions[i]] {
				frame.Page = page
				frame.Region = destination
			}
		}
		regions = regions[len(destinations):]
	}
	return nil
}

// packShelves lays out regions on one page, with their sides swapped, in rows (shelves) of about shelfWidth. It
// returns the destinations of the leading regions that fit, at least one, and their union.
func packShelves(regions []image.Rectangle, shelfWidth int) (destinations []image.Rectangle, bounds image.Rectangle) {
	var cursor image.Point
	for _, region := range regions {
		size := image.Pt(region.Dy(), region.Dx())
		if cursor.X+size.X > shelfWidth {
			cursor = image.Pt(0, bounds.Max.Y)
		}
		destination := image.Rectangle{cursor, cursor.Add(size)}
		newBounds := bounds.Union(destination)
		if len(destinations) > 0 && max(newBounds.Dx(), newBounds.Dy()) > maxGeneratedPageSide {
			break
		}
		destinations = append(destinations, destination)
		bounds = newBounds
		cursor.X = destination.Max.X
	}
	return destinations, bounds
}

// copyUnrotated returns an image in which destinations[i] holds regions[i] of source, rotated counterclockwise.
func copyUnrotated(source image.Image, regions, destinations []image.Rectangle, bounds image.Rectangle) image.Image {
	result := image.NewNRGBA(bounds)
	for i, destination := range destinations {
		unrotated := imagefile.RotateCounterclockwise.Apply(source, regions[i])
		draw.Draw(result, destination, unrotated, image.Point{}, draw.Src)
	}
	return result
}
