// Package suggest finds the valid name that is nearest to a misspelled one, for error messages.
package suggest

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxComparedBytes is the length of the prefix of each name that is compared. It bounds the cost of an edit distance.
const maxComparedBytes = 64

// FindNearest returns the candidate with the smallest edit distance to name, ignoring case, or "" if there are no
// candidates. Ties go to the candidate that sorts first.
func FindNearest(name string, candidates []string) string {
	name = normalize(name)
	nearest := ""
	minDistance := maxComparedBytes + 1
	for _, candidate := range candidates {
		distance := computeDistance(name, normalize(candidate))
		if distance < minDistance || distance == minDistance && candidate < nearest {
			nearest = candidate
			minDistance = distance
		}
	}
	return nearest
}

func normalize(name string) string { return strings.ToLower(name[:min(len(name), maxComparedBytes)]) }

// computeDistance returns the Levenshtein distance, or a negative number if name contains candidate, as "lifetime"
// contains "life". The longest contained candidate is then the nearest.
func computeDistance(name, candidate string) int {
	if candidate != "" && strings.Contains(name, candidate) {
		return -len(candidate)
	}
	return levenshtein.ComputeDistance(name, candidate)
}

// NewNotFoundError returns the error for a name that is not among candidates. kind is what was looked up: "tag".
func NewNotFoundError(kind, name string, candidates []string) error {
	if len(candidates) == 0 {
		return fmt.Errorf("there is no %s %.80q; the %[1]s count is 0", kind, name)
	}
	return fmt.Errorf("there is no %s %.80q; the nearest is %.80q", kind, name, FindNearest(name, candidates))
}
