package sheet

import (
	"maps"
	"slices"

	"github.com/brume-engine/brume/internal/suggest"
)

// indexByName maps each name to the index of the first item that has it.
func indexByName[T any](items []T, getName func(T) string) map[string]int {
	indexes := make(map[string]int, len(items))
	for i, item := range slices.Backward(items) {
		indexes[getName(item)] = i
	}
	return indexes
}

// newNotFoundError reports that name is not a key of indexes, and suggests the nearest key.
func newNotFoundError(kind, name string, indexes map[string]int) error {
	return suggest.NewNotFoundError(kind, name, slices.Collect(maps.Keys(indexes)))
}
