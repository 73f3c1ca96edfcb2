package tiled_test

import (
	"image"
	"image/draw"
	"os"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/tiled"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var infiniteSamples = []string{"infinite/orthogonal-infinite.tmx", "infinite/orthogonal-infinite.tmj"}

func loadSample(t *testing.T, name string) *tiled.Map {
	t.Helper()
	return Must(tiled.Load(os.DirFS(FindSampleDirectory(t, "tiled")), name))(t)
}

func readSampleImage(t *testing.T, name string) image.Image {
	t.Helper()
	return Must(engine.ReadImage(os.DirFS(FindSampleDirectory(t, "tiled")), name))(t)
}

type layerStats struct{ FilledCount, FlippedCount, GIDSum int }

func computeLayerStats(layer *tiled.Layer) (stats layerStats) {
	for _, cell := range layer.Cells() {
		firstGID := 1
		if cell.Tile.Tileset == "external-fantasy" {
			firstGID = 133
		}
		stats.FilledCount++
		stats.GIDSum += firstGID + cell.Tile.ID
		if cell.Flips != 0 {
			stats.FlippedCount++
		}
	}
	return stats
}

func TestSamplesLoadAndRenderInEveryEncoding(t *testing.T) {
	for _, test := range []struct {
		paths                 []string // of the same map
		size                  image.Point
		tileSide, objectCount int
		layers                map[string]layerStats
	}{
		{
			[]string{
				"city/example-city-base64.tmx",
				"city/example-city-gzip.tmx",
				"city/example-city-zlib.tmx",
				"city/example-city-zstd.tmx",
				"city/example-city-external-tsx.tmx",
			},
			image.Pt(100, 100), 16, 6,
			map[string]layerStats{
				"Ground":         {10000, 22, 519991},
				"Ground Level 2": {23, 0, 2564},
				"Solid":          {555, 1, 130033},
				"Solid Level 2":  {338, 0, 92950},
			},
		},
		{
			infiniteSamples, image.Point{}, 16, 4,
			map[string]layerStats{"Ground": {580, 0, 1638}, "Solid": {23, 0, 3077}, "Above": {2, 0, 447}},
		},
		{[]string{"desert/desert.tmx"}, image.Pt(40, 40), 32, 0, map[string]layerStats{"Ground": {1600, 0, 47054}}},
		{[]string{"forest/forest.tmx"}, image.Pt(40, 16), 16, 13, map[string]layerStats{"platforms": {22, 0, 22}}},
		{
			[]string{"outside/orthogonal-outside.tmx"}, image.Pt(45, 31), 16, 29,
			map[string]layerStats{"Ground": {1395, 3, 222518}, "Fringe": {190, 48, 39757}},
		},
	} {
		e := NewEngine(t, engine.Options{Width: 256, Height: 256})
		var firstCapture FrameCapture
		for i, path := range test.paths {
			m := loadSample(t, path)
			assertEqual(t, path+": size", m.Size, test.size)
			assertEqual(t, path+": tile size", m.TileSize, image.Pt(test.tileSide, test.tileSide))
			assertEqual(t, path+": object count", len(slices.Collect(m.Objects())), test.objectCount)
			for layerName, expected := range test.layers {
				assertEqual(t, path+": "+layerName, computeLayerStats(m.Layer(layerName)), expected)
			}

			capture := renderAt(t, e, engine.Vec{}, 0, Must(tiled.New(e, m))(t).Draw)
			if i == 0 {
				firstCapture = capture
			}
			const minDrawnCount = 256 * 256 * 9 / 10
			if drawnCount := len(capture.FindLitPixels()); drawnCount < minDrawnCount {
				t.Errorf("%s: got %d drawn pixels, expected at least %d", path, drawnCount, minDrawnCount)
			}
			difference := MaxPixelDifference(capture.NRGBA, firstCapture.NRGBA)
			assertEqual(t, path+": difference from "+test.paths[0], difference, 0)
		}
	}
}

func TestSamplesHaveExpectedObjectsAndParallax(t *testing.T) {
	for _, path := range infiniteSamples {
		m := loadSample(t, path)
		coin := m.Object("Coin")
		assertEqual(t, path+": the coin's class and tile",
			[]any{coin.Class, coin.Tile.Tileset, coin.Tile.ID}, []any{"Collectable", "external-fantasy", 93})
		assertEqual(t, path+": the coin's properties",
			[]string{coin.Properties.Text("item"), coin.Properties.Text("tileset")}, []string{"coin", "prop"})
		assertEqual(t, path+": the player's shape", m.Object("Player").Shape, tiled.Point)

		topLeft := m.Bounds().Min
		minCell := image.Pt(int(topLeft[0])/16, int(topLeft[1])/16)
		if firstChunk := image.Rect(-48, -32, -32, -16); !minCell.In(firstChunk) {
			t.Errorf("%s: got the minimum cell %v, expected one in %v", path, minCell, firstChunk)
		}
	}
	forest := loadSample(t, "forest/forest.tmx")
	for layerName, factor := range map[string]float32{"bg0": 0.12, "bg1": 0.25, "bg2": 0.5} {
		AssertNear(t, layerName+": parallax", forest.Layer(layerName).Parallax[0], 1-factor, 1e-6)
	}
	objects := slices.Collect(loadSample(t, "outside/orthogonal-outside.tmx").Objects())
	flipped := objects[slices.IndexFunc(objects, func(o *tiled.Object) bool { return o.ID == 12 })]
	assertEqual(t, "object 12", []any{flipped.Tile.ID, flipped.Flips}, []any{281, engine.FlipX})
}

func TestSampleRendersAtlasPixelsExactly(t *testing.T) {
	const tileSide, margin, spacing, atlasColumnCount = 32, 1, 1, 8
	e := NewEngine(t, engine.Options{Width: 256, Height: 256})
	m := loadSample(t, "desert/desert.tmx")
	atlas := readSampleImage(t, "desert/tmw_desert_spacing.png")
	expected := image.NewNRGBA(image.Rect(0, 0, 256, 256))
	for y := range 256 {
		for x := range 256 {
			worldX, worldY := 700+x, 300+y
			id := m.Layer("Ground").At(worldX/tileSide, worldY/tileSide).Tile.ID
			atlasX := margin + id%atlasColumnCount*(tileSide+spacing) + worldX%tileSide
			atlasY := margin + id/atlasColumnCount*(tileSide+spacing) + worldY%tileSide
			expected.Set(x, y, atlas.At(atlasX, atlasY))
		}
	}
	capture := renderAt(t, e, engine.V(700, 300), 0, Must(tiled.New(e, m))(t).Draw)
	assertEqual(t, "pixel difference", MaxPixelDifference(capture.NRGBA, expected), 0)
}

func TestSampleAnimationAdvancesEvery150Milliseconds(t *testing.T) {
	e := NewEngine(t, engine.Options{Width: 25, Height: 25})
	atlas := readSampleImage(t, "forest/squirrel.png")
	level := Must(tiled.New(e, loadSample(t, "forest/forest.tmx")))(t)
	for _, regionY := range []int{824, 850, 850, 824} { // at 80, 160, 240 and 320 ms
		expected := image.NewNRGBA(image.Rect(0, 0, 25, 25))
		draw.Draw(expected, expected.Rect, image.Black, image.Point{}, draw.Src)
		draw.Draw(expected, expected.Rect, atlas, image.Pt(116, regionY), draw.Over)
		capture := renderAt(t, e, engine.V(192, 135), 0.08, func(f *engine.Frame) { level.DrawLayer(f, "characters") })
		assertEqual(t, "pixel difference", MaxPixelDifference(capture.NRGBA, expected), 0)
	}
}
