package grade

import (
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/validate"
)

// Layout is the arrangement of a 3D LUT's entries in an image.
type Layout uint8

const (
	// Unknown detects the layout from the image. An ambiguous layout is an error.
	Unknown Layout = iota
	// Squares has one square slice per blue value, in row-major order. In a slice, red increases to the right and
	// green downward. Examples are 8×8 slices in 512×512 pixels, and a 1024×32 strip.
	Squares
	// SquaresGreenUp is Squares flipped vertically, as Unity's strips are.
	SquaresGreenUp
	// Hald is a Hald CLUT: all entries in row-major order, in a square of n³ pixels a side.
	Hald
)

var layoutNames = [...]string{Unknown: "auto", Squares: "squares", SquaresGreenUp: "green-up", Hald: "hald"}

func (l Layout) String() string { return layoutNames[min(l, Hald)] }

// UnmarshalText parses "auto", "squares", "green-up" or "hald".
func (l *Layout) UnmarshalText(text []byte) error {
	i := slices.IndexFunc(layoutNames[:], func(name string) bool { return strings.EqualFold(name, string(text)) })
	if i < 0 {
		return fmt.Errorf("%.40q is not one of %s", text, strings.Join(layoutNames[:], ", "))
	}
	*l = Layout(i)
	return nil
}

// FromImage reads a LUT from an image of one, or from a screenshot in which [Neutral] embedded one.
func FromImage(source image.Image, layout Layout) (*LUT, error) {
	area := source.Bounds()
	if hasEmbeddedStrip(source) {
		area = image.Rect(0, 0, stripSize*stripSize, stripSize).Add(area.Min)
		layout = Squares
	}
	width, height := area.Dx(), area.Dy()
	size := int(math.Round(math.Cbrt(float64(width * height))))
	isCube := size >= 2 && size*size*size == width*height && width%size == 0 && height%size == 0
	if !isCube || size > MaxSize {
		const format = "the image is %d×%d pixels, expected n squares of n×n (n ≤ %d), as in 512×512 or 1024×32"
		return nil, fmt.Errorf(format, width, height, MaxSize)
	}
	if err := validate.Check("", validate.IntInRange("layout", int(layout), 0, int(Hald))); err != nil {
		return nil, err
	}
	if layout == Hald && width != height {
		return nil, fmt.Errorf("the image is %d×%d pixels, expected a square for the hald layout", width, height)
	}
	readAs := func(layout Layout) table { return readTable(source, area, size, layout) }
	if layout != Unknown {
		return &LUT{cube: restoreIdentity(readAs(layout))}, nil
	}
	cube, err := detectLayout(readAs, width == height)
	if err != nil {
		return nil, err
	}
	return &LUT{cube: restoreIdentity(cube)}, nil
}

func readTable(source image.Image, area image.Rectangle, size int, layout Layout) table {
	t := newUnitTable(size)
	columns := area.Dx() / size
	t.entries = make([]RGB, size*size*size)
	for i := range t.entries {
		r, g, b := i%size, i/size%size, i/size/size
		x, y := b%columns*size+r, b/columns*size+g
		switch layout {
		case Hald:
			x, y = i%area.Dx(), i/area.Dx()
		case SquaresGreenUp:
			y = area.Dy() - 1 - y
		case Unknown, Squares:
		}
		t.entries[i] = readPixel(source, area.Min.X+x, area.Min.Y+y)
	}
	return t
}

// restoreIdentity removes the 8-bit rounding error from each channel that is the identity throughout the table.
func restoreIdentity(t table) table {
	for channel, stride := range [...]int{1, t.size, t.size * t.size} {
		identityAt := func(index int) float64 { return float64(index/stride%t.size) / float64(t.size-1) }
		isNeutral := true
		for i := 0; i < len(t.entries) && isNeutral; i++ {
			isNeutral = math.Abs(255*float64(t.entries[i][channel])-math.Round(255*identityAt(i))) < 1e-3
		}
		for i := 0; i < len(t.entries) && isNeutral; i++ {
			t.entries[i][channel] = float32(identityAt(i))
		}
	}
	return t
}

func readPixel(source image.Image, x, y int) RGB {
	c, _ := color.NRGBA64Model.Convert(source.At(x, y)).(color.NRGBA64)
	return RGB{float32(c.R) / 0xffff, float32(c.G) / 0xffff, float32(c.B) / 0xffff}
}

// detectLayout returns the table in the one layout that is clearly the most plausible. A square image that is read in
// the wrong layout is discontinuous, and a flipped one has no gray axis from black to white.
func detectLayout(readAs func(Layout) table, isSquare bool) (table, error) {
	squares := readAs(Squares)
	if isSquare {
		hald := readAs(Hald)
		squaresVariation, haldVariation := squares.computeTotalVariation(), hald.computeTotalVariation()
		switch {
		case slices.Equal(squares.entries, hald.entries):
		case 2*haldVariation < squaresVariation:
			return hald, nil
		case 2*squaresVariation >= haldVariation:
			return table{}, errors.New("the layout could be squares or hald: specify the layout")
		}
	}
	flipped := readAs(SquaresGreenUp)
	squaresContrast, flippedContrast := squares.computeContrast(), flipped.computeContrast()
	switch {
	case squaresContrast > 1.4*flippedContrast+0.05 || slices.Equal(squares.entries, flipped.entries):
		return squares, nil
	case flippedContrast > 1.4*squaresContrast+0.05:
		return flipped, nil
	}
	return table{}, errors.New("the layout could be squares or green-up: specify the layout")
}

func computeL1Distance(a, b RGB) float64 {
	return math.Abs(float64(a[0]-b[0])) + math.Abs(float64(a[1]-b[1])) + math.Abs(float64(a[2]-b[2]))
}

// computeTotalVariation sums the distances between neighboring entries along the green and blue axes.
func (t *table) computeTotalVariation() (sum float64) {
	for i, entry := range t.entries {
		for _, stride := range [...]int{t.size, t.size * t.size} {
			if i/stride%t.size > 0 {
				sum += computeL1Distance(entry, t.entries[i-stride])
			}
		}
	}
	return sum
}

// computeContrast returns the difference in brightness between the outputs for black and for white.
func (t *table) computeContrast() float64 {
	black, white := t.entries[0], t.entries[len(t.entries)-1]
	return math.Abs(float64(white[0]+white[1]+white[2]-black[0]-black[1]-black[2])) / 3
}
