package enginetest

import (
	"bytes"
	"image"
	"image/draw"
	"image/png"
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
)

// FrameCapture holds the pixels of a rendered frame in two encodings.
type FrameCapture struct {
	*image.NRGBA              // 8-bit sRGB
	Linear       [][4]float32 // linear RGBA, in row-major order
}

// RenderFrame runs one frame of stepSeconds, in which it calls drawFrame, and reads the pixels back.
func RenderFrame(t testing.TB, e *engine.Engine, stepSeconds float64, drawFrame func(*engine.Frame)) FrameCapture {
	t.Helper()
	f := e.Begin(stepSeconds)
	drawFrame(f)
	readback := f.Capture()
	RequireNoError(t, f.End())
	return FrameCapture{Must(readback.Image())(t), Must(readback.Light())(t)}
}

// LinearAt returns the linear RGBA value of pixel (x, y).
func (c FrameCapture) LinearAt(x, y int) [4]float32 { return c.Linear[y*c.Rect.Dx()+x] }

// SumColor returns the sum of linear RGB over all pixels.
func (c FrameCapture) SumColor() (sum [3]float64) {
	for _, pixel := range c.Linear {
		for channel := range sum {
			sum[channel] += float64(pixel[channel])
		}
	}
	return sum
}

// FindLitPixels returns the center of each pixel that is not black, relative to the image center.
func (c FrameCapture) FindLitPixels() (points []engine.Vec) {
	size := c.Rect.Size()
	for i, pixel := range c.Linear {
		if pixel[0]+pixel[1]+pixel[2] > 0 {
			x := float32(i%size.X) + 0.5 - float32(size.X)/2
			y := float32(i/size.X) + 0.5 - float32(size.Y)/2
			points = append(points, engine.V(x, y))
		}
	}
	return points
}

// Centroid returns the mean pixel position, weighted by linear red, relative to the image center.
func (c FrameCapture) Centroid() engine.Vec {
	var x, y, totalWeight float64
	size := c.Rect.Size()
	for i, pixel := range c.Linear {
		weight := float64(pixel[0])
		x += weight * (float64(i%size.X) + 0.5)
		y += weight * (float64(i/size.X) + 0.5)
		totalWeight += weight
	}
	return engine.V(float32(x/totalWeight)-float32(size.X)/2, float32(y/totalWeight)-float32(size.Y)/2)
}

// AssertMatchesReference compares the output of a fast path with that of [engine.Options.Reference]. It requires at
// least 35 dB PSNR over the pixels that are not black in both images, and a sum of linear RGB within 2%.
func AssertMatchesReference(t testing.TB, fast, reference FrameCapture) {
	t.Helper()
	const minPSNR = 35
	var squaredError, sampleCount float64
	for i := 0; i < len(fast.Pix); i += 4 {
		a, b := [3]byte(fast.Pix[i:]), [3]byte(reference.Pix[i:])
		if a == [3]byte{} && b == [3]byte{} {
			continue
		}
		for channel := range a {
			squaredError += math.Pow(float64(a[channel])-float64(b[channel]), 2)
			sampleCount++
		}
	}
	psnr := 10 * math.Log10(255*255*sampleCount/squaredError)
	if sampleCount == 0 || psnr < minPSNR {
		t.Errorf("PSNR over %v samples: got %.1f dB, expected at least %d dB", sampleCount, psnr, minPSNR)
	}

	fastSum, referenceSum := fast.SumColor(), reference.SumColor()
	actual := fastSum[0] + fastSum[1] + fastSum[2]
	expected := referenceSum[0] + referenceSum[1] + referenceSum[2]
	AssertNear(t, "sum of linear RGB", actual, expected, 0.02*expected)
}

// MaxPixelDifference returns the largest absolute difference in any 8-bit channel between two images of equal size.
func MaxPixelDifference(a, b *image.NRGBA) (maxDifference int) {
	for i := range a.Pix {
		difference := int(a.Pix[i]) - int(b.Pix[i])
		maxDifference = max(maxDifference, difference, -difference)
	}
	return maxDifference
}

// DecodePNG decodes data and converts the image to NRGBA.
func DecodePNG(t testing.TB, data []byte) *image.NRGBA {
	t.Helper()
	decoded := Must(png.Decode(bytes.NewReader(data)))(t)
	pixels := image.NewNRGBA(decoded.Bounds())
	draw.Draw(pixels, pixels.Rect, decoded, image.Point{}, draw.Src)
	return pixels
}
