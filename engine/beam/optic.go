package beam

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

// Optic is the optical material of a solid. The zero Optic absorbs all light, as does a solid that has none.
type Optic struct {
	// Reflect is the reflectance: the fraction of the incident power that the outside reflects.
	Reflect float32
	// Filter is the transmittance of the remainder: its linear RGB times its alpha. The rest is absorbed.
	Filter engine.Color
	// Index is the refractive index at 589 nm. Zero means no refraction.
	Index float32
	// Dispersion is the refractive index at 400 nm minus that at 700 nm.
	Dispersion float32
}

// Mirror reflects all light.
func Mirror() Optic { return Optic{Reflect: 1} }

// Splitter is a beam splitter, which reflects half of the light and transmits the rest.
func Splitter() Optic { return Optic{Reflect: 0.5, Filter: engine.White} }

// Filter transmits the color c, and absorbs the rest.
func Filter(c engine.Color) Optic { return Optic{Filter: c} }

// Glass refracts without dispersion, which suits a lens.
func Glass() Optic { return Optic{Filter: engine.White, Index: 1.5} }

// Prism is glass with strong dispersion, which spreads white light into a spectrum.
func Prism() Optic { return Optic{Filter: engine.White, Index: 1.5, Dispersion: 0.25} }

func (o *Optic) check() error {
	var indexRule validate.Rule
	isIndexValid := o.Index == 0 || o.Index >= 1 && o.Index <= 10
	if !isIndexValid {
		indexRule = validate.Violation("Index", "is %v, expected 0, or 1 to 10", o.Index)
	}
	return validate.Check("Tracer.SetOptic",
		validate.InRange("Reflect", o.Reflect, 0, 1),
		validate.InRange("Filter", max(o.Filter.R, o.Filter.G, o.Filter.B), 0, 1),
		validate.Color("Filter", o.Filter),
		indexRule,
		validate.InRange("Dispersion", o.Dispersion, 0, min(o.Index, 1)))
}

// opticState is an Optic with its filter in linear RGB. As a medium, nil is air.
type opticState struct {
	Optic

	transmittance rgbPower
}

func (o *opticState) isDispersive() bool { return o != nil && o.Dispersion > 0 }

// computeIndex returns the refractive index at wavelength, by Cauchy's equation. wavelength is in nanometers, or 0 for
// light that has not been dispersed.
func (o *opticState) computeIndex(wavelength float64) float64 {
	const (
		referenceWavelength = 589 // at which the index is Optic.Index
		dispersionSpan      = 1.0/(400*400) - 1.0/(700*700)
	)
	if o == nil {
		return 1
	}
	if o.Dispersion == 0 || wavelength == 0 {
		return max(float64(o.Index), 1)
	}
	offset := 1/(wavelength*wavelength) - 1.0/(referenceWavelength*referenceWavelength)
	return max(float64(o.Index)+float64(o.Dispersion)*offset/dispersionSpan, 1)
}

// rgbPower is a power, or a factor for one, in each linear color channel.
type rgbPower struct{ r, g, b float64 }

func toRGBPower(c engine.Color) rgbPower {
	linear := c.Linear()
	return rgbPower{float64(linear[0]), float64(linear[1]), float64(linear[2])}
}

func (p rgbPower) total() float64 { return p.r + p.g + p.b }

func (p rgbPower) add(q rgbPower) rgbPower { return rgbPower{p.r + q.r, p.g + q.g, p.b + q.b} }

func (p rgbPower) scale(k float64) rgbPower { return rgbPower{p.r * k, p.g * k, p.b * k} }

func (p rgbPower) modulate(q rgbPower) rgbPower { return rgbPower{p.r * q.r, p.g * q.g, p.b * q.b} }

// toColor normalizes the largest channel to 1.
func (p rgbPower) toColor() engine.Color {
	p = p.scale(1 / max(p.r, p.g, p.b, math.SmallestNonzeroFloat32))
	return engine.FromLinear(float32(p.r), float32(p.g), float32(p.b))
}

// findWavelength returns the wavelength in nanometers, if the light is pure red, green or blue.
func (p rgbPower) findWavelength() (wavelength float64, isMonochromatic bool) {
	switch p.total() {
	case p.r:
		return 640, true
	case p.g:
		return 530, true
	case p.b:
		return 450, true
	}
	return 0, false
}

// spectralBandCount is the number of rays into which dispersion splits light that is not monochromatic.
const spectralBandCount = 15

// computeSpectralBand returns the wavelength of the band at index, in nanometers, and its weight in each channel.
// Each channel's weights sum to 1.
func computeSpectralBand(index int) (wavelength float64, weights rgbPower) {
	// The bands are evenly spaced in 1/λ², so their refracted angles are evenly spaced too.
	fraction := float64(index) / (spectralBandCount - 1)
	wavelength = 1 / math.Sqrt((1-fraction)/(650*650)+fraction/(440*440))
	tent := func(center, radius float64) float64 { return max(1-math.Abs(float64(index)-center)/radius, 0) }
	return wavelength, rgbPower{tent(1, 6) / (13.0 / 3), tent(7, 5) / 5, tent(13, 6) / (13.0 / 3)}
}
