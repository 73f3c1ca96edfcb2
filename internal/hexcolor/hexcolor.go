// Package hexcolor parses the hexadecimal colors of effect files and maps.
package hexcolor

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/brume-engine/brume/engine"
)

// Parse parses "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". The # is optional.
func Parse(text string) (engine.Color, error) {
	digits := []byte(strings.TrimPrefix(strings.TrimSpace(text), "#"))
	if len(digits) == 3 || len(digits) == 4 {
		var doubled []byte
		for _, digit := range digits {
			doubled = append(doubled, digit, digit)
		}
		digits = doubled
	}
	channels, err := hex.AppendDecode(nil, digits)
	if err != nil || len(channels) < 3 || len(channels) > 4 {
		return engine.Color{}, fmt.Errorf(`%q is not a color, expected "#rrggbb" or "#rrggbbaa"`, text)
	}
	channels = append(channels, 0xff) // the default alpha
	return engine.RGBA(binary.BigEndian.Uint32(channels)), nil
}
