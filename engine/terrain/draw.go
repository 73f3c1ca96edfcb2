package terrain

import (
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/lattice"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	// sampleSpacingPixels is the approximate distance between samples of the noise.
	sampleSpacingPixels = 4
	// lacunarity is not an integer, so that the octaves' lattices never align.
	lacunarity = 2.71
	// secondGrassScale scales the second grass layer. The golden ratio makes the combined period very long.
	secondGrassScale = 1.6180339
	// noiseStdDev is the standard deviation of the summed octaves.
	noiseStdDev = 0.115
)

var octaveWeights = [shader.PatchOctaves]float32{0.34, 0.17, 0.085}

// sampleGrid is the grid on which the noise is sampled. It is world-aligned, so panning causes no shimmer.
type sampleGrid struct {
	origin  [2]float64 // the world position of the first sample
	spacing float64
	size    [2]int
}

func newSampleGrid(c *engine.Canvas) (grid sampleGrid) {
	visible := c.Camera.Bounds()
	extent := visible.Size()
	grid.spacing = math.Exp2(math.Round(4*math.Log2(float64(sampleSpacingPixels*c.UnitsPerPixel()))) / 4)
	for axis := range 2 {
		grid.origin[axis] = math.Floor(float64(visible.Min[axis])/grid.spacing) * grid.spacing
		// Rounding the size up lets panning and zooming reuse one transient image.
		grid.size[axis] = int(float64(extent[axis])/grid.spacing)/32*32 + 35
	}
	return grid
}

// encodePatch sets the octaves and the edge of patch i. An octave that is too fine for the grid fades out, and widens
// the edge instead, which preserves the mean color.
func (g *Ground) encodePatch(i int, grid *sampleGrid, noise *shader.TerrainNoise, params *shader.TerrainParams) {
	patch := &g.Patches[i]
	if patch.Color.A == 0 {
		return
	}
	edgeWidth := patch.Softness + 0.004
	cellSize := float64(patch.Size)
	for octaveIndex, weight := range octaveWeights {
		fade := float32(min(max(cellSize/grid.spacing/2-0.75, 0), 1))
		index := i*shader.PatchOctaves + octaveIndex
		octave := &noise.Octaves[index]
		*octave = shader.TerrainOctave{
			CellsPerSample: float32(min(grid.spacing/cellSize, 1)),
			Weight:         weight * fade,
			Seed:           g.Seed + uint32(index)*0x68e31da4,
		}
		for axis := range 2 {
			coord := (grid.origin[axis] - float64(patch.Offset[axis])) / cellSize
			octave.Cell[axis], octave.Offset[axis] = lattice.SplitCoord(coord)
		}
		edgeWidth += 1.5 * weight * (1 - fade)
		cellSize /= lacunarity
	}
	// The noise is close to a normal distribution, so this quantile gives the requested coverage.
	threshold := 0.5 + noiseStdDev*math.Sqrt2*min(max(math.Erfinv(1-2*float64(patch.Cover)), -100), 100)
	params.Colors[i] = patch.Color.Linear()
	params.EdgeStarts[i] = float32(threshold) - edgeWidth/2
	params.InverseEdgeWidths[i] = 1 / edgeWidth
}

// encodeDecals sets the decals' parameters, and returns their texture.
func (g *Ground) encodeDecals(c *engine.Canvas, params *shader.TerrainParams) graph.Image {
	decalPixels := 0.375 * g.DecalSpacing / c.UnitsPerPixel()
	texture, mipLevel, firstCell, variantCount := c.TextureCells(g.Decals, decalPixels)
	levelSize := texture.Spec().MipBounds(mipLevel).Size()
	uPerTexel, vPerTexel := 1/float32(levelSize.X), 1/float32(levelSize.Y)
	cellWidth, cellHeight := float32(firstCell.Dx()), float32(firstCell.Dy())
	params.DecalCellsPerUnit = 1 / g.DecalSpacing
	params.DecalDensity = g.DecalShare
	params.DecalVariantCount = float32(variantCount)
	params.DecalMap = [4]float32{
		float32(firstCell.Min.X) * uPerTexel, float32(firstCell.Min.Y) * vPerTexel,
		cellWidth * uPerTexel, cellHeight * vPerTexel,
	}
	params.DecalInset = engine.V(0.5/cellWidth, 0.5/cellHeight) // half a texel, as a fraction of a cell
	params.DecalMipLevel = float32(mipLevel)
	params.DecalFade = min(max(decalPixels/3-0.5, 0), 1)
	for axis, center := range c.Camera.Center {
		coord := float64(center) / float64(g.DecalSpacing)
		params.DecalCell[axis], params.DecalOffset[axis] = lattice.SplitCoord(coord)
	}
	return texture
}

// renderNoise sets the patches' parameters, and returns an image with one patch's noise in each channel.
func (g *Ground) renderNoise(c *engine.Canvas, params *shader.TerrainParams) graph.Image {
	grid := newSampleGrid(c)
	var noise shader.TerrainNoise
	for i := range g.Patches {
		g.encodePatch(i, &grid, &noise, params)
	}
	for axis, center := range c.Camera.Center {
		size := float64(grid.size[axis])
		params.NoiseMap[axis] = float32(((float64(center)-grid.origin[axis])/grid.spacing + 0.5) / size)
		params.NoiseMap[2+axis] = float32(1 / (grid.spacing * size))
	}
	spec := gpu.ImageSpec{Width: grid.size[0], Height: grid.size[1], Format: gpu.RGBA16F}
	target := graph.Target{Image: c.Graph.TempImage("terrain noise", spec), Load: gpu.DontCare}
	call := shader.TerrainSampleNoise{TerrainNoise: c.Graph.Upload(noise)}.Call()
	c.Graph.Render("terrain.noise", target, graph.Draw{Call: call, Blend: gpu.Replace})
	return target.Image
}

func drawGround(c *engine.Canvas, g *Ground) {
	if !g.Area.Overlaps(c.Camera.Bounds()) {
		return
	}
	areaMin := g.Area.Min.Sub(c.Camera.Center)
	areaMax := g.Area.Max.Sub(c.Camera.Center)
	params := shader.TerrainParams{
		Base:           g.Base.Linear(),
		SnowColor:      g.SnowColor.Linear(),
		Snow:           g.Snow,
		Seed:           g.Seed,
		Area:           [4]float32{areaMin[0], areaMin[1], areaMax[0], areaMax[1]},
		GrassMap:       c.ComputeTextureTiling(g.Grass, g.GrassSize, 0, 0),
		SecondGrassMap: c.ComputeTextureTiling(g.Grass, secondGrassScale*g.GrassSize, 0, 0),
		GrassStrength:  g.GrassStrength,
	}
	args := shader.TerrainGround{Push: shader.TerrainPush{Lens: c.Lens()}}
	args.Decals = g.encodeDecals(c, &params)
	args.Grass = c.Texture(g.Grass).WithSampler(gpu.Sampler{Repeat: true})
	args.Noise = g.renderNoise(c, &params)
	args.TerrainParams = c.Graph.Upload(params)
	c.Cover("terrain", c.BindViewTextures(args.Call(), engine.LightTexture))

	visible := c.Camera.Bounds().Grown(c.UnitsPerPixel())
	if g.Base.A == 1 && g.Area.Union(visible) == g.Area {
		c.MarkOpaque()
	}
}
