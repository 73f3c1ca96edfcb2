package main

import (
	"encoding/xml"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/demo/workload"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestBenchWritesJSONPlotAndScreenshot(t *testing.T) {
	const effectName = "<a & b>.toml" // needs escaping in the SVG
	plot, screenshot := filepath.Join(t.TempDir(), "plot.svg"), filepath.Join(t.TempDir(), "shot.png")
	stdout := mustRunBrume(t, "bench",
		"sparks", "smoke", "emitters", "empty", writeTempFile(t, effectName, redSquareEffect),
		"--n", "200,0.4k", "--size", "64x64", "--frames", "3", "--json", "--plot", plot, "--shot", screenshot)

	keys := slices.Sorted(maps.Keys(parseJSONLines[map[string]any](t, stdout)[0]))
	expectedKeys := strings.Fields("allocs cpu_ms device gpu_bytes live ms n p99_ms passes workload")
	if !slices.Equal(keys, expectedKeys) {
		t.Errorf("JSON keys: got %v, expected %v", keys, expectedKeys)
	}
	var liveCounts []int
	for _, r := range parseJSONLines[benchResult](t, stdout) {
		liveCounts = append(liveCounts, r.LiveCount)
		if r.FrameMS <= 0 || r.P99FrameMS < r.FrameMS || len(r.PassMS) == 0 || r.AllocationCount != 0 {
			t.Errorf("got %+v, expected 0 < ms <= p99_ms, at least one pass, and no allocations", r)
		}
	}
	if expected := []int{200, 400, 200, 400, 20_000, 40_000, 0, 200, 400}; !slices.Equal(liveCounts, expected) {
		t.Errorf("live counts: got %v, expected %v", liveCounts, expected)
	}

	var svg struct {
		Text []string `xml:"g>text"`
	}
	RequireNoError(t, xml.Unmarshal(Must(os.ReadFile(plot))(t), &svg))
	if !slices.ContainsFunc(svg.Text, func(text string) bool { return strings.HasSuffix(text, effectName) }) {
		t.Errorf("plot labels: got %q, expected one that ends in %q", svg.Text, effectName)
	}
	AssertNear(t, "screenshot width", readPNG(t, screenshot).Rect.Dx(), 64, 0)
}

func TestBenchTableListsPasses(t *testing.T) {
	stdout := mustRunBrume(t, "bench", "sparks", "--n", "5k", "--size", "64x64", "--frames", "2")
	if expected := "particles.splat"; !strings.Contains(stdout, expected) {
		t.Errorf("got:\n%s\nexpected a row for %s", stdout, expected)
	}
}

// Each workload runs in its own process, so that other tests' goroutines do not count as allocations.
func TestBenchWorkloadsDoNotAllocate(t *testing.T) {
	for _, w := range workload.All() {
		frameCount := "9"
		if slices.Contains([]string{"burning", "digging", "war"}, w.Name) { // Their slices grow in the first frames.
			frameCount = "60"
		}
		command := newBrumeProcess(t, "bench", w.Name,
			"--n", "50", "--size", "128x72", "--frames", frameCount, "--json")
		result := parseJSONLines[benchResult](t, string(Must(command.Output())(t)))[0]
		if len(result.PassMS) == 0 {
			t.Errorf("%s: got no passes, expected at least one", w.Name)
		}
		// The stains workload keeps covering new area, which allocates new pages.
		if result.AllocationCount != 0 && w.Name != "stains" {
			t.Errorf("%s: got %v allocations per frame, expected 0", w.Name, result.AllocationCount)
		}
	}
}

func TestFindMaxCountRespectsTimeAndMemoryLimits(t *testing.T) {
	for _, limits := range []struct{ time, memory int }{{0, 1e9}, {700, 1e9}, {54_321, 1e9}, {3e7, 1e9}, {2e9, 5e6}} {
		measure := func(count int) (benchResult, error) {
			if count > limits.memory {
				return benchResult{}, &gpu.MemoryError{}
			}
			frameMS := frameBudgetMS * float64(count) / (float64(limits.time) + 0.5)
			return benchResult{Count: count, FrameMS: frameMS}, nil
		}
		known := []benchResult{Must(measure(1e4))(t), Must(measure(1e6))(t)}
		actual := Must(findMaxCount(known, measure))(t).Count
		expected := min(limits.time, limits.memory)
		if actual > expected || float64(actual) < 0.95*float64(expected) {
			t.Errorf("got %d, expected 95%% to 100%% of %d", actual, expected)
		}
	}
}
