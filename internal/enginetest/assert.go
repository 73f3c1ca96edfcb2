package enginetest

import (
	"math"
	"strings"
	"testing"
	"time"
)

// Must unwraps a value and an error, as in Must(os.ReadFile(path))(t). It stops the test if err is not nil.
func Must[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		RequireNoError(t, err)
		return value
	}
}

// RequireNoError stops the test if err is not nil.
func RequireNoError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// AssertErrorContains fails the test unless err is not nil and its message contains all substrings.
func AssertErrorContains(t testing.TB, err error, substrings ...string) {
	t.Helper()
	if err == nil {
		t.Errorf("got no error, expected one that contains %q", substrings)
		return
	}
	for _, substring := range substrings {
		if !strings.Contains(err.Error(), substring) {
			t.Errorf("got error %q, expected it to contain %q", err, substring)
		}
	}
}

// AssertNear fails the test unless actual is within tolerance of expected. NaN always fails. label names the
// quantity in the failure message.
func AssertNear[T float32 | float64 | int](t testing.TB, label string, actual, expected, tolerance T) {
	t.Helper()
	if !(math.Abs(float64(actual-expected)) <= float64(tolerance)) {
		t.Errorf("%s: got %v, expected %v ± %v", label, actual, expected, tolerance)
	}
}

// WaitUntil polls condition until it returns true, and stops the test on timeout. description completes the message
// "timed out waiting for".
func WaitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	const (
		timeout      = 40 * time.Second // enough for a software driver on a loaded machine
		pollInterval = 10 * time.Millisecond
	)
	start := time.Now()
	for !condition() {
		if time.Since(start) > timeout {
			t.Fatalf("timed out after %v waiting for %s", timeout, description)
		}
		time.Sleep(pollInterval)
	}
}
