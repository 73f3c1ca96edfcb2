// Package grade is color grading: it applies lookup tables to a view, and interpolates them over a day-night cycle.
//
// A [LUT] maps sRGB values to sRGB values, as in a photo editor, with tetrahedral interpolation. An HDR color is scaled
// into the LUT's range, and back. A LUT needs no device and is immutable, so engines may share one.
// Draw it on the engine's goroutine.
package grade

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

const (
	// MaxSize is the maximum number of entries along a side of a 3D table.
	MaxSize = 256
	// maxShaperSize is the maximum number of entries in a 1D table.
	maxShaperSize = 1 << 16
	// maxFloat16 limits the entries, which the GPU stores as half floats.
	maxFloat16 = 65504
)

// RGB is an sRGB color. Its channels are from 0 to 1, unless a table has another domain.
type RGB [3]float32

// LUT is a color lookup table: a 1D shaper, a 3D cube, or a shaper followed by a cube.
type LUT struct {
	// Title is the TITLE of a .cube file, if it has one.
	Title        string
	shaper, cube table
}

// table holds evenly spaced entries over a domain. In a cube, red varies fastest, then green, then blue.
type table struct {
	size                 int
	domainMin, domainMax RGB
	entries              []RGB
}

// newUnitTable returns a table over the domain from 0 to 1, with no entries yet.
func newUnitTable(size int) table { return table{size: size, domainMax: RGB{1, 1, 1}} }

// Make returns a 3D LUT that samples transform at size points along each axis. size is from 2 to [MaxSize].
func Make(size int, transform func(RGB) RGB) (*LUT, error) {
	if err := validate.Check("grade.Make", validate.IntInRange("size", size, 2, MaxSize)); err != nil {
		return nil, err
	}
	lut := &LUT{cube: newUnitTable(size)}
	maxIndex := float32(size - 1)
	for i := range size * size * size {
		in := RGB{float32(i%size) / maxIndex, float32(i/size%size) / maxIndex, float32(i/size/size) / maxIndex}
		out := transform(in)
		if !out.fitsFloat16() {
			const format = "grade.Make: transform(%v) is %v, expected channels from %d to %d"
			return nil, fmt.Errorf(format, in, out, -maxFloat16, maxFloat16)
		}
		lut.cube.entries = append(lut.cube.entries, out)
	}
	return lut, nil
}

func (c RGB) fitsFloat16() bool {
	return min(c[0], c[1], c[2]) >= -maxFloat16 && max(c[0], c[1], c[2]) <= maxFloat16
}

// Sizes returns the entry count of the 1D table, and the side length of the 3D table. Either may be 0.
func (l *LUT) Sizes() (shaper, cube int) { return l.shaper.size, l.cube.size }

// isUnitCube reports whether the LUT is only a cube, over the domain from 0 to 1.
func (l *LUT) isUnitCube() bool {
	return l.shaper.size == 0 && l.cube.domainMin == RGB{} && l.cube.domainMax == RGB{1, 1, 1}
}

// Load reads a .cube file, or an image whose [Layout] it detects.
func Load(fsys fs.FS, name string) (*LUT, error) { return LoadAs(fsys, name, Unknown) }

// LoadAs is [Load] for an image with a known layout.
func LoadAs(fsys fs.FS, name string, layout Layout) (*LUT, error) {
	if strings.EqualFold(path.Ext(name), ".cube") {
		file, err := fsys.Open(name)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		return parseCube(name, file)
	}
	source, err := engine.ReadImage(fsys, name)
	if err != nil {
		return nil, err
	}
	lut, err := FromImage(source, layout)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return lut, nil
}
