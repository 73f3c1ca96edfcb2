package effectfile_test

import (
	"math"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/effectfile"
	"github.com/brume-engine/brume/internal/validate"
)

type valueRange [2]float32

type EmbeddedSettings struct{ Seed uint32 }

// settings has a field for each tag and for each kind of nesting.
type settings struct {
	EmbeddedSettings
	SpawnRate float64
	Lifetime  float32     `key:"life"`
	Hidden    bool        `key:"-"`
	Angle     float32     `unit:"degrees"`
	Spin      *valueRange `unit:"degrees"`
	Mode      uint8       `choices:"none,add,alpha"`
	Events    uint8       `flags:"birth,hit,death"`
	Weights   [3]int      `expected:"[a, b, c]"`
	Area      engine.Bounds
	Curve     engine.Curve
	Callback  func() // has no syntax
}

func (s *settings) Check() error {
	return validate.Check("settings",
		validate.InRange("Lifetime", s.Lifetime, 0, 10),
		validate.InRange("Angle", s.Angle, 0, math.Pi),
		validate.VecInRange("Area.Max", s.Area.Max, 0, 10),
		validate.IntInRange("Weights[1]", s.Weights[1], 0, 10),
	)
}

// decodeTable decodes one table, whose first key is on line 2, over a SpawnRate of 7.
func decodeTable(keys string) (settings, error) {
	result := settings{SpawnRate: 7}
	array := effectfile.TableArray{
		Key:      "item",
		MaxCount: 1,
		Decode:   func(table *effectfile.Table) error { return table.DecodeAndCheck(&result) },
	}
	fsys := fstest.MapFS{"a.toml": {Data: []byte("[[item]]\n" + keys)}}
	_, err := effectfile.Decode(fsys, "a.toml", effectfile.Schema{Arrays: []effectfile.TableArray{array}})
	return result, err
}

func TestDecodeAppliesTagsAndKeepsDefaults(t *testing.T) {
	actual, err := decodeTable(`
		seed = -1
		LIFE = 2
		angle = 90
		spin = 180
		mode = "Alpha"
		events = ["birth", "death"]
		weights = [1, 2, 3e0]
		area_max = [4, 5]
		curve = [1, 0.5, 0]`)
	if err != nil {
		t.Fatal(err)
	}
	expected := settings{
		EmbeddedSettings: EmbeddedSettings{Seed: math.MaxUint32},
		SpawnRate:        7,
		Lifetime:         2,
		Angle:            math.Pi / 2,
		Spin:             &valueRange{math.Pi, math.Pi},
		Mode:             2,
		Events:           0b101,
		Weights:          [3]int{1, 2, 3},
		Area:             engine.Bounds{Max: engine.V(4, 5)},
		Curve:            engine.Evenly[float32](1, 0.5, 0),
	}
	if diff := cmp.Diff(expected, actual); diff != "" {
		t.Errorf("settings differ (-expected +actual):\n%s", diff)
	}
}

func TestDecodeErrorHasKeyUnitAndLine(t *testing.T) {
	for keys, expected := range map[string]string{
		"life = 11":             "a.toml:2: life is 11, expected 0 to 10",
		"angle = 270":           "a.toml:2: angle is 270, expected 0 to 180",
		"\narea_max = [0, 11]":  "a.toml:3: area_max is 11, expected 0 to 10",
		"weights = [0, 11, 0]":  "a.toml:2: weights is 11, expected 0 to 10",
		"weights = [1, 2]":      "a.toml:2: weights is a list of 2, expected [a, b, c]",
		"spawn_rate = true":     "a.toml:2: spawn_rate is true, expected a number",
		"life = 1\nLife = 1":    "a.toml:3: life is given twice",
		"lifetime = 1":          `a.toml:2: unknown key "lifetime"; the nearest valid key is "life"`,
		"hidden = true":         `a.toml:2: unknown key "hidden"`,
		"callback = 1":          `a.toml:2: unknown key "callback"`,
		"z = 1\ny = 1\nx = 1\n": `a.toml:2: unknown key "z"`, // the first in the file, whatever the map order
	} {
		_, err := decodeTable(keys)
		if err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %q", keys, err, expected)
		}
	}
}
