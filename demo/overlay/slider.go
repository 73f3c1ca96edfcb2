package overlay

import (
	"math"
	"strconv"

	"github.com/brume-engine/brume/demo/scene"
)

// slider maps a setting to a position on a track, and caches its value as text.
type slider struct {
	*scene.Setting
	label      string
	labelValue float64 // the value that label shows
}

func (s *slider) isLogarithmic() bool { return s.Min > 0 && s.Max >= 1000*s.Min }

// fraction returns the handle's position on the track, from 0 to 1.
func (s *slider) fraction() float64 {
	if s.isLogarithmic() {
		return math.Log(s.Value/s.Min) / math.Log(s.Max/s.Min)
	}
	return (s.Value - s.Min) / (s.Max - s.Min)
}

// setFraction is the inverse of fraction. It rounds the value to a step of 0.1% to 1% of the range, or on a
// logarithmic track to two significant digits.
func (s *slider) setFraction(fraction float64) {
	span := s.Max - s.Min
	value := s.Min + fraction*span
	if s.isLogarithmic() {
		value = s.Min * math.Pow(s.Max/s.Min, fraction)
		span = 10 * value
	}
	decimalCount := 2 - int(math.Floor(math.Log10(span)))
	s.Value = min(max(roundToDecimals(value, decimalCount), s.Min), s.Max)
}

// roundToDecimals rounds value to decimalCount decimals, which may be negative. It uses only nonnegative powers of
// ten, which are exact.
func roundToDecimals(value float64, decimalCount int) float64 {
	if decimalCount >= 0 {
		return math.Round(value*math.Pow10(decimalCount)) / math.Pow10(decimalCount)
	}
	return math.Round(value/math.Pow10(-decimalCount)) * math.Pow10(-decimalCount)
}

// formatValue returns the value as text. It allocates only when the value has changed.
func (s *slider) formatValue() string {
	if s.label == "" || s.labelValue != s.Value {
		s.label = strconv.FormatFloat(s.Value, 'f', -1, 64)
		s.labelValue = s.Value
	}
	return s.label
}
