package validate_test

import (
	"errors"
	"math"
	"testing"

	"github.com/brume-engine/brume/internal/validate"
)

type color struct{ R, G, B, A float32 }

func TestCheckAcceptsValuesAtTheLimits(t *testing.T) {
	err := validate.Check("Call",
		validate.Rule{},
		validate.InRange("A", 0, 0, 4),
		validate.InRange("A", 4, 0, 4),
		validate.Float64InRange("B", 0.1, 0.1, 0.1),
		validate.IntInRange("C", 1<<30, 0, 1<<30),
		validate.VecInRange("D", [2]float32{-1, 1}, -1, 1),
		validate.Position("E", [2]float32{-validate.MaxCoordinate, validate.MaxCoordinate}),
		validate.Color("F", color{A: 1}),
		validate.Require("G", true, "is closed"),
		validate.NoError("H", nil),
	)
	if err != nil {
		t.Errorf("got %v, expected no error", err)
	}
}

func TestCheckReportsFieldValueAndRange(t *testing.T) {
	nan := float32(math.NaN())
	for expected, rule := range map[string]validate.Rule{
		"is 7, expected 0 to 4":                   validate.InRange("X", 7, 0, 4),
		"is -0.1, expected 0 to 0.99":             validate.InRange("X", -0.1, 0, 0.99),
		"is NaN, expected 0 to 4":                 validate.InRange("X", nan, 0, 4),
		"is NaN, expected 0 to 1":                 validate.Float64InRange("X", math.NaN(), 0, 1),
		"is 1.000000000001, expected 0 to 1":      validate.Float64InRange("X", 1+1e-12, 0, 1),
		"is 1073741825, expected 0 to 1073741824": validate.IntInRange("X", 1<<30+1, 0, 1<<30),
		"is 3, expected 0 to 2":                   validate.VecInRange("X", [2]float32{1, 3}, 0, 2),
		"is NaN, expected -1e+09 to 1e+09":        validate.Position("X", [2]float32{nan, 0}),
		"is closed":                               validate.Require("X", false, "is closed"),
		"is 100% wrong":                           validate.NoError("X", errors.New("is 100% wrong")),
		"has 3 items":                             validate.Violation("X", "has %d items", 3),

		"is {0 0 0 2}, expected R, G and B from 0 to 64 and A from 0 to 1": validate.Color("X", color{A: 2}),
	} {
		assertMessage(t, validate.Check("Call", rule), "Call: X "+expected)
	}
}

func TestCheckReportsFirstViolation(t *testing.T) {
	first := validate.InRange("First", 7, 0, 4)
	second := validate.InRange("Second", 7, 0, 4)
	assertMessage(t, validate.Check("", validate.Rule{}, first, second), "First is 7, expected 0 to 4")
}

func TestCheckReturnsIndependentErrorsForOneRule(t *testing.T) {
	rule := validate.Require("X", false, "is nil")
	first := validate.Check("First", rule)
	second := validate.InList("Items", 2, validate.Check("Second", rule))
	assertMessage(t, first, "First: X is nil")
	assertMessage(t, second, "Second: Items[2].X is nil")
}

func TestInListKeepsNil(t *testing.T) {
	if err := validate.InList("Items", 2, nil); err != nil {
		t.Errorf("got %v, expected nil", err)
	}
}

func TestProblemInDegreesConvertsOnlyRanges(t *testing.T) {
	for expected, rule := range map[string]validate.Rule{
		"is 400, expected 0 to 360": validate.InRange("Spread", 400*math.Pi/180, 0, 2*math.Pi),
		"needs 2 points":            validate.Require("Spread", false, "needs 2 points"),
	} {
		fieldErr, _ := errors.AsType[*validate.FieldError](validate.Check("", rule))
		if actual := fieldErr.ProblemInDegrees(); actual != expected {
			t.Errorf("got %q, expected %q", actual, expected)
		}
	}
}

func TestCheckCurveRejectsInvalidKeys(t *testing.T) {
	type key struct{ At, Value float32 }
	if err := validate.CheckCurve([]key{{0, -1}, {0, 2}, {1, 0}}); err != nil {
		t.Errorf("got %v, expected no error", err)
	}
	for expected, keys := range map[string][]key{
		"has 257 keys, expected at most 256":                           make([]key, validate.MaxKeys+1),
		"has key 2 at time 0.25, expected 0.5 to 1: times must ascend": {{0.5, 1}, {0.25, 1}},
		"has key 1 at time 2, expected 0 to 1: times must ascend":      {{2, 1}},
		"has key 1 out of range: NaN, expected a finite number":        {{0, float32(math.NaN())}},
	} {
		assertMessage(t, validate.CheckCurve(keys), expected)
	}
}

func TestCheckDoesNotAllocateForValidValues(t *testing.T) {
	allocationCount := testing.AllocsPerRun(10, func() {
		if err := validate.InList("Items", 1, checkLight(1000.5)); err != nil {
			t.Fatal(err)
		}
	})
	if allocationCount != 0 {
		t.Errorf("got %v allocations, expected 0", allocationCount)
	}
}

func BenchmarkCheckValidValues(b *testing.B) {
	for b.Loop() {
		if err := checkLight(1000.5); err != nil {
			b.Fatal(err)
		}
	}
}

// checkLight has about as many rules as drawing a light does.
func checkLight(value float32) error {
	return validate.Check("Light.Draw",
		validate.Position("Position", [2]float32{value, -value}),
		validate.Color("Color", color{A: 1}),
		validate.InRange("Intensity", value, 0, 1e4),
		validate.InRange("Radius", value, 0, validate.MaxCoordinate),
		validate.InRange("Softness", value, 0, validate.MaxCoordinate),
		validate.InRange("Depth", value, 0, validate.MaxCoordinate),
		validate.InRange("Height", value, 0, validate.MaxCoordinate),
		validate.InRange("Burn", value, 0, 1e4),
		validate.Require("Flicker", value > 0, "is negative"),
	)
}

func assertMessage(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || err.Error() != expected {
		t.Errorf("got %v, expected %q", err, expected)
	}
}
