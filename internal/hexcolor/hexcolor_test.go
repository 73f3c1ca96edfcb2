package hexcolor

import (
	"testing"

	"github.com/brume-engine/brume/engine"
)

func TestParseAcceptsEachForm(t *testing.T) {
	for text, code := range map[string]uint32{
		"#ffb040": 0xffb040ff, "#FF200080": 0xff200080, "#f80": 0xff8800ff, "1234": 0x11223344,
	} {
		if actual, err := Parse(text); err != nil || actual != engine.RGBA(code) {
			t.Errorf("Parse(%q): got %v, %v, expected %v", text, actual, err, engine.RGBA(code))
		}
	}
}

func TestParseRejectsMalformedText(t *testing.T) {
	for _, text := range []string{"", "#", "#12", "#12345", "#1234567", "#gg0000", "red", "#1122334455"} {
		if actual, err := Parse(text); err == nil {
			t.Errorf("Parse(%q): got %v, expected an error", text, actual)
		}
	}
}
