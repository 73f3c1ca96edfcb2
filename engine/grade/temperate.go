package grade

import (
	"math"
	"sync"
)

// gradeParams is a lift-gamma-gain grade with saturation. shadows and highlights are the outputs for black and white.
type gradeParams struct {
	shadows, highlights, gamma RGB
	saturation                 float32
}

func (p gradeParams) bakeLUT() *LUT {
	lut, _ := Make(17, func(in RGB) (out RGB) { // cannot fail: the size and the colors are in range
		gray := 0.3*in[0] + 0.59*in[1] + 0.11*in[2]
		for c := range out {
			value := min(max(gray+(in[c]-gray)*p.saturation, 0), 1)
			curved := float32(math.Pow(float64(value), float64(p.gamma[c])))
			out[c] = p.shadows[c] + (p.highlights[c]-p.shadows[c])*curved
		}
		return out
	})
	return lut
}

type temperateLUTs struct{ morning, day, evening, sunset, night, lamps *LUT }

var getTemperateLUTs = sync.OnceValue(func() temperateLUTs {
	return temperateLUTs{
		morning: gradeParams{RGB{0.07, 0.06, 0.12}, RGB{1, 0.93, 0.86}, RGB{0.94, 1.02, 1.02}, 0.86}.bakeLUT(),
		day:     gradeParams{RGB{0, 0, 0}, RGB{1, 1, 1}, RGB{1, 1, 1}, 1.05}.bakeLUT(),
		evening: gradeParams{RGB{0.03, 0.01, 0.02}, RGB{1, 0.93, 0.74}, RGB{0.88, 1.02, 1.12}, 1.1}.bakeLUT(),
		sunset:  gradeParams{RGB{0.07, 0.02, 0.11}, RGB{1, 0.72, 0.56}, RGB{0.92, 1.16, 1.08}, 0.92}.bakeLUT(),
		night:   gradeParams{RGB{0.01, 0.02, 0.07}, RGB{0.5, 0.62, 0.88}, RGB{1.3, 1.16, 0.98}, 0.42}.bakeLUT(),
		lamps:   gradeParams{RGB{0.03, 0.01, 0}, RGB{1, 0.94, 0.8}, RGB{0.94, 1.04, 1.14}, 0.96}.bakeLUT(),
	}
})

// Temperate returns a day at noon, with keys for morning (6), day (12), evening (17.5),
// sunset (19.5) and night (from 21.5 to 4), and a warm LUT for lamps.
func Temperate() Day {
	luts := getTemperateLUTs()
	return Day{
		Keys: []Key{
			{6, luts.morning}, {12, luts.day}, {17.5, luts.evening}, {19.5, luts.sunset},
			{21.5, luts.night}, {4, luts.night},
		},
		Hour:      12,
		Lamps:     luts.lamps,
		LampLight: 0.5,
		Strength:  1,
	}
}
