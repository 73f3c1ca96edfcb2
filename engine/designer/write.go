package designer

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
	"unicode"
)

// tomlWriter writes a readable effect file: values are aligned, keys are grouped, and zeros are omitted.
type tomlWriter struct{ output bytes.Buffer }

// writeKey writes one line. value is already TOML.
func (w *tomlWriter) writeKey(key, value string) { fmt.Fprintf(&w.output, "%-17s = %s\n", key, value) }

// endGroup writes a blank line, unless the group of keys is empty.
func (w *tomlWriter) endGroup() {
	if !bytes.HasSuffix(w.output.Bytes(), []byte("\n\n")) {
		w.output.WriteByte('\n')
	}
}

// writeNonzero writes one number or a list, unless every number is 0.
func (w *tomlWriter) writeNonzero(key string, numbers ...float64) {
	for _, number := range numbers {
		if number != 0 {
			w.writeKey(key, formatNumbers(numbers...))
			return
		}
	}
}

// writeNonzeroRange writes r as a range, unless it is the constant 0.
func (w *tomlWriter) writeNonzeroRange(key string, r randomValue) {
	if r != (randomValue{}) {
		w.writeKey(key, formatRange(r))
	}
}

func formatRange(r randomValue) string {
	if r.variance == 0 {
		return formatNumbers(r.mean)
	}
	return formatNumbers(r.mean-r.variance, r.mean+r.variance)
}

// formatNumbers returns one number, or a list of several. It keeps six significant digits, which hides the rounding
// error of a float32 that was saved as a float64.
func formatNumbers(numbers ...float64) string {
	items := make([]string, len(numbers))
	for i, number := range numbers {
		if number == 0 {
			number = 0 // replaces -0
		}
		items[i] = strconv.FormatFloat(number, 'g', 6, 64)
	}
	if len(items) == 1 {
		return items[0]
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// formatString returns a TOML basic string. strconv.Quote would use escapes that TOML lacks.
func formatString(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if r == '"' || r == '\\' || unicode.IsControl(r) {
			fmt.Fprintf(&escaped, `\u%04x`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return `"` + escaped.String() + `"`
}
