package engine_test

import (
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/validate"
)

func TestCurveInterpolatesBetweenKeys(t *testing.T) {
	curve := engine.Curve{{At: 0.25, Value: 2}, {At: 0.5, Value: 4}, {At: 0.5, Value: 10}, {At: 1}}
	for time, expected := range map[float32]float32{0: 2, 0.375: 3, 0.5: 10, 0.75: 5, 1: 0} {
		if actual := curve.At(time); actual != expected {
			t.Errorf("At(%v): got %v, expected %v", time, actual, expected)
		}
	}
	if err := validate.CheckCurve(curve); err != nil {
		t.Errorf("got %v, expected two keys with one time to be valid", err)
	}
}

func TestCurveCheckRejectsInvalidKeys(t *testing.T) {
	if validate.CheckCurve(engine.Curve{{At: 0.5, Value: 1}, {At: 0.2, Value: 1}}) == nil {
		t.Error("keys in descending order: got no error, expected one")
	}
	if validate.CheckGradient(engine.Gradient{{Value: engine.Color{A: 2}}}) == nil {
		t.Error("an alpha of 2: got no error, expected one")
	}
}

func TestGradientInterpolatesInSRGBSpace(t *testing.T) {
	gradient := engine.Gradient(engine.Evenly(engine.Color{R: 1, A: 1}, engine.Color{B: 1}))
	if actual, expected := gradient.At(0.5), (engine.Color{R: 0.5, B: 0.5, A: 0.5}); actual != expected {
		t.Errorf("At(0.5): got %v, expected %v", actual, expected)
	}
}
