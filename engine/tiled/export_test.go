package tiled

import "github.com/brume-engine/brume/engine"

// GetBackground returns the map's background color.
func GetBackground(m *Map) engine.Color { return m.Background }
