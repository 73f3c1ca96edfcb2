package validate

import (
	"errors"
	"fmt"
	"math"
)

// FieldError is a violated [Rule]. It prints as "Call: List[Index].Field Problem", without the parts that are empty.
type FieldError struct {
	Call string
	// List and Index identify the slice element that Field belongs to. See [InList].
	List  string
	Index int
	Field string
	// Problem continues a sentence that starts with the field's name: "is 7, expected 0 to 4".
	Problem string

	outOfRange *rangeViolation // nil unless the rule was a range
}

type rangeViolation struct{ value, minimum, maximum float64 }

func (e *FieldError) Error() string {
	message := e.Field + " " + e.Problem
	if e.List != "" {
		message = fmt.Sprintf("%s[%d].%s", e.List, e.Index, message)
	}
	if e.Call != "" {
		message = e.Call + ": " + message
	}
	return message
}

// ProblemInDegrees returns Problem for a field that holds radians, with the value and the range converted to degrees.
func (e *FieldError) ProblemInDegrees() string {
	r := e.outOfRange
	if r == nil {
		return e.Problem
	}
	// Six significant digits hide the rounding error of radians in a float32.
	const degreesPerRadian = 180 / math.Pi
	return fmt.Sprintf("is %.6g, expected %.6g to %.6g",
		r.value*degreesPerRadian, r.minimum*degreesPerRadian, r.maximum*degreesPerRadian)
}

// InList records in err, a result of [Check], that its field belongs to element index of the slice named list.
// It returns err, which may be nil.
func InList(list string, index int, err error) error {
	if fieldErr, ok := errors.AsType[*FieldError](err); ok {
		fieldErr.List = list
		fieldErr.Index = index
	}
	return err
}
