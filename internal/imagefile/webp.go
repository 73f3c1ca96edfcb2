package imagefile

import (
	"image"
	"image/color"
)

// expandVideoRange converts a lossy WebP image to RGB. Its luma has the limited (video) range, 16 to 235, but the
// decoder returns an [image.YCbCr], which assumes the full range of JPEG and so would show black as gray.
func expandVideoRange(decoded image.Image) image.Image {
	var planes image.NYCbCrA
	switch decoded := decoded.(type) {
	case *image.YCbCr:
		planes.YCbCr = *decoded
	case *image.NYCbCrA:
		planes = *decoded
	default:
		return decoded // lossless WebP is already RGB
	}
	result := image.NewNRGBA(planes.Rect)
	for y := range result.Rect.Dy() {
		for x := range result.Rect.Dx() {
			luma := (float32(planes.Y[planes.YOffset(x, y)]) - 16) * (255.0 / 219)
			cb, cr := sampleChroma(&planes.YCbCr, x, y)
			pixel := color.NRGBA{ // BT.601
				R: roundToByte(luma + 1.596*cr),
				G: roundToByte(luma - 0.392*cb - 0.813*cr),
				B: roundToByte(luma + 2.017*cb),
				A: 0xff,
			}
			if planes.A != nil {
				pixel.A = planes.A[planes.AOffset(x, y)]
			}
			result.SetNRGBA(x, y, pixel)
		}
	}
	return result
}

// sampleChroma returns the signed chroma of pixel (x, y). It upsamples the 4:2:0 planes bilinearly, as browsers do,
// so that color edges are not blocky.
func sampleChroma(planes *image.YCbCr, x, y int) (cb, cr float32) {
	// The second nearest sample is that of the previous pixel for an even coordinate, and of the next for an odd one.
	findNeighbor := func(coordinate, size int) int { return min(max(coordinate+2*(coordinate%2)-1, 0), size-1) }
	neighborX, neighborY := findNeighbor(x, planes.Rect.Dx()), findNeighbor(y, planes.Rect.Dy())
	nearest := planes.COffset(x, y)
	horizontal := planes.COffset(neighborX, y)
	vertical := planes.COffset(x, neighborY)
	diagonal := planes.COffset(neighborX, neighborY)
	interpolate := func(plane []uint8) float32 {
		sum := 9*int(plane[nearest]) + 3*int(plane[horizontal]) + 3*int(plane[vertical]) + int(plane[diagonal])
		return float32(sum)/16 - 128
	}
	return interpolate(planes.Cb), interpolate(planes.Cr)
}

func roundToByte(value float32) uint8 { return uint8(min(max(value, 0), 255) + 0.5) }
