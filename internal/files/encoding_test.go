package files_test

import (
	"testing"

	"github.com/brume-engine/brume/internal/files"
)

func TestNormalizeXMLRemovesDeclarationAndConvertsEncoding(t *testing.T) {
	for text, expected := range map[string]string{
		"<a>é</a>": "<a>é</a>",
		"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>": "<a>é</a>",
		"<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>":    "<a>é</a>",
		"\n<?xml version='1.0'\nencoding='UTF-16'?><a/>":         "\n\n<a/>",
		"<?xml version='1.0' encoding='UTF-8'?><a>\xe9</a>":      "<a>\xe9</a>",
		"<?xml version='1.0' encoding='runes'?><a>\xe9</a>":      "<a>\xe9</a>",
	} {
		if actual := string(files.NormalizeXML([]byte(text))); actual != expected {
			t.Errorf("%q: got %q, expected %q", text, actual, expected)
		}
	}
}
