// Package validate checks arguments and settings against their valid ranges, and formats the errors.
//
// A rule is evaluated when it is constructed. One that holds allocates nothing and formats nothing, so rules are cheap
// enough for every draw call. A violated rule allocates its error at once, so construct only the rules that apply.
package validate

import "fmt"

// MaxCoordinate is the limit on the magnitude of any position or length in the world.
const MaxCoordinate = 1e9

// Rule is the result of checking one field. The zero Rule holds.
type Rule struct {
	violation *FieldError // nil if the rule holds
}

// Check returns a [*FieldError] for the first rule that is violated, or nil. call names the function or the type that
// the fields belong to, and may be empty.
func Check(call string, rules ...Rule) error {
	for _, rule := range rules {
		if rule.violation != nil {
			err := *rule.violation
			err.Call = call
			return &err
		}
	}
	return nil
}

// InRange requires value to be in the closed range from minimum to maximum. NaN is in no range.
func InRange(field string, value, minimum, maximum float32) Rule {
	if value >= minimum && value <= maximum {
		return Rule{}
	}
	return newRangeViolation(field, value, minimum, maximum)
}

// Float64InRange is [InRange] for a float64, with no rounding to float32.
func Float64InRange(field string, value, minimum, maximum float64) Rule {
	if value >= minimum && value <= maximum {
		return Rule{}
	}
	return newRangeViolation(field, value, minimum, maximum)
}

// IntInRange is [InRange] for an integer, which it compares and prints exactly.
func IntInRange(field string, value, minimum, maximum int) Rule {
	if value >= minimum && value <= maximum {
		return Rule{}
	}
	return newRangeViolation(field, value, minimum, maximum)
}

// VecInRange is [InRange] for both components of a vector. The error shows the first component that is out of range.
func VecInRange(field string, value [2]float32, minimum, maximum float32) Rule {
	for _, component := range value {
		if !(component >= minimum && component <= maximum) {
			return newRangeViolation(field, component, minimum, maximum)
		}
	}
	return Rule{}
}

// Position requires both coordinates of point to be within [MaxCoordinate] of the origin.
func Position(field string, point [2]float32) Rule {
	return VecInRange(field, point, -MaxCoordinate, MaxCoordinate)
}

// Color requires an engine.Color to be valid.
func Color[C ~rgba](field string, color C) Rule {
	if IsValidColor(color) {
		return Rule{}
	}
	return Violation(field, "is %v, expected %s", color, colorRange)
}

// Require requires condition to be true. In the error, message follows the field's name.
func Require(field string, condition bool, message string) Rule {
	if condition {
		return Rule{}
	}
	return Rule{&FieldError{Field: field, Problem: message}}
}

// NoError requires err to be nil. In the error, the text of err follows the field's name.
func NoError(field string, err error) Rule {
	if err == nil {
		return Rule{}
	}
	return Violation(field, "%v", err)
}

// Violation returns a violated rule with a formatted message, which follows the field's name in the error. Call it
// after a condition has failed, where the message of [Require] would have to be formatted on the valid path.
func Violation(field, format string, args ...any) Rule {
	return Rule{&FieldError{Field: field, Problem: fmt.Sprintf(format, args...)}}
}

func newRangeViolation[T int | float32 | float64](field string, value, minimum, maximum T) Rule {
	rule := Violation(field, "is %v, expected %v to %v", value, minimum, maximum)
	rule.violation.outOfRange = &rangeViolation{float64(value), float64(minimum), float64(maximum)}
	return rule
}
