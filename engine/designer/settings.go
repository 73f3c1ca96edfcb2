package designer

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/brume-engine/brume/internal/validate"
)

// settings holds a file of either format, under the keys of a plist, which match in any letter case.
// A read method that fails returns zero and records the error, so that conversion needs one error check, at its end.
type settings struct {
	fileName string
	isPlist  bool
	values   map[string]setting // by key, in lower case
	err      error              // the first error
}

// setting is an unparsed value, with its source location for errors.
type setting struct {
	text  string
	label string // the name in the file, such as "gravity x" in a .pex file
	line  int    // 0 if it is unknown
}

// add stores value under key. A key may be repeated only with the same value.
func (s *settings) add(key string, value setting) {
	key = strings.ToLower(strings.TrimSpace(key))
	value.text = strings.TrimSpace(value.text)
	previous, isRepeated := s.values[key]
	s.values[key] = value
	if isRepeated && previous.text != value.text {
		s.failf(key, "is given twice, as %.40q and as %.40q", previous.text, value.text)
	}
}

// errorf returns an error at the location of key. format continues a sentence that starts with the setting's name.
func (s *settings) errorf(key, format string, args ...any) error {
	value, ok := s.values[strings.ToLower(key)]
	if !ok {
		value.label = key
	}
	location := s.fileName
	if value.line > 0 {
		location = fmt.Sprintf("%s:%d", s.fileName, value.line)
	}
	return fmt.Errorf("%s: %.80s %w", location, value.label, fmt.Errorf(format, args...))
}

// failf records the result of errorf, unless there is an earlier error.
func (s *settings) failf(key, format string, args ...any) {
	if s.err == nil {
		s.err = s.errorf(key, format, args...)
	}
}

func (s *settings) getText(key string) string { return s.values[strings.ToLower(key)].text }

func (s *settings) has(key string) bool { return s.getText(key) != "" }

// readNumber returns a number from minimum to maximum. A missing one is 0, as in cocos2d.
func (s *settings) readNumber(key string, minimum, maximum float64) float64 {
	if !s.has(key) {
		return 0
	}
	number, err := strconv.ParseFloat(s.getText(key), 64)
	if err != nil {
		s.failf(key, "is %.40q, expected a number such as 1.5", s.getText(key))
		return 0
	}
	err = validate.Check("", validate.Float64InRange(key, number, minimum, maximum))
	if fieldErr, ok := errors.AsType[*validate.FieldError](err); ok {
		s.failf(key, "%s", fieldErr.Problem)
		return 0
	}
	return number
}

// readSigned returns a number from -limit to limit.
func (s *settings) readSigned(key string, limit float64) float64 {
	return s.readNumber(key, -limit, limit)
}

// readInteger returns an integer from minimum to maximum.
func (s *settings) readInteger(key string, minimum, maximum float64) int {
	number := s.readNumber(key, minimum, maximum)
	if number != math.Trunc(number) {
		s.failf(key, "is %.7g, expected an integer", number)
		return 0
	}
	return int(number)
}

// readBool accepts true, false, yes, no, and any number, which is true unless it is 0. A missing one is false.
func (s *settings) readBool(key string) bool {
	text := strings.ToLower(s.getText(key))
	switch text {
	case "true", "yes":
		return true
	case "", "false", "no":
		return false
	}
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		s.failf(key, "is %.40q, expected true, false, 1 or 0", s.getText(key))
	}
	return number != 0
}

// randomValue is a uniform distribution from mean-variance to mean+variance. "Variance" is Particle Designer's term
// for the half-width, not the statistical variance. It is never negative.
type randomValue struct{ mean, variance float64 }

// readRandomValue reads a pair of settings, each from -limit to limit.
func (s *settings) readRandomValue(meanKey, varianceKey string, limit float64) randomValue {
	return randomValue{s.readSigned(meanKey, limit), math.Abs(s.readSigned(varianceKey, limit))}
}

func (r randomValue) scale(factor float64) randomValue {
	return randomValue{r.mean * factor, r.variance * math.Abs(factor)}
}

// clipToPositive returns the part of the distribution that is above 0, and the probability of that part.
func (r randomValue) clipToPositive() (clipped randomValue, probability float64) {
	maximum := r.mean + r.variance
	switch {
	case maximum <= 0:
		return randomValue{}, 0
	case r.mean >= r.variance:
		return r, 1
	}
	return randomValue{maximum / 2, maximum / 2}, maximum / (2 * r.variance)
}
