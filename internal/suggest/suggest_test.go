package suggest_test

import (
	"testing"

	"github.com/brume-engine/brume/internal/suggest"
)

func TestFindNearestRanksCandidates(t *testing.T) {
	candidates := []string{"", "walk", "Roofs", "life", "lifted", "cat", "bat"}
	for name, expected := range map[string]string{
		"wlak":     "walk",
		"ROOF":     "Roofs", // case is ignored
		"lifetime": "life",  // a contained candidate beats any edit distance
		"hat":      "bat",   // a tie goes to the first in sort order
	} {
		if actual := suggest.FindNearest(name, candidates); actual != expected {
			t.Errorf("%q: got %q, expected %q", name, actual, expected)
		}
	}
}
