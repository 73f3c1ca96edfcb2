// Package downsample declares GPU passes that box-filter regions of a texture, with no bleeding between regions.
package downsample

import (
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// PassName is the name of every downsampling pass.
const PassName = "downsample"

// maxRatio bounds the loops of one fragment. A larger ratio of source size to result size takes several passes.
const maxRatio = 16

// Grid is a grid of equal regions of a texture, in texels. Its fields are 32 bits wide because it is hashed for each
// minified sprite.
type Grid struct {
	Corner, CellSize [2]int32
	// Pitch is the distance between the corners of adjacent cells.
	Pitch [2]int32
	// CellCount holds the numbers of columns and rows.
	CellCount [2]int32
}

// ToInt32Pair converts p for a [Grid], or for a shader's ivec2.
func ToInt32Pair(p image.Point) [2]int32 { return [2]int32{int32(p.X), int32(p.Y)} }

// NewSingleCellGrid returns the grid whose only cell is region.
func NewSingleCellGrid(region image.Rectangle) Grid {
	return Grid{Corner: ToInt32Pair(region.Min), CellSize: ToInt32Pair(region.Size()), CellCount: [2]int32{1, 1}}
}

// Request specifies the resampling of each cell of a grid. It is comparable, and so can be a cache key.
type Request struct {
	Source         Grid
	ResultCellSize [2]int32
	// IsNormalMap averages the stored values instead of linear colors.
	IsNormalMap bool
}

// ResultGrid returns the layout of the result: from (0, 0), and without gaps.
func (r Request) ResultGrid() Grid {
	return Grid{CellSize: r.ResultCellSize, Pitch: r.ResultCellSize, CellCount: r.Source.CellCount}
}

// ResultSize returns the size of the result, in texels.
func (r Request) ResultSize() image.Point {
	return image.Pt(int(r.ResultCellSize[0]*r.Source.CellCount[0]), int(r.ResultCellSize[1]*r.Source.CellCount[1]))
}

// CreateDraw returns the draw that writes the result at corner of a render target of targetSize.
// It declares any intermediate passes.
func (r Request) CreateDraw(g *graph.Graph, source graph.Image, corner, targetSize image.Point) graph.Draw {
	intermediate := r
	for axis, size := range r.ResultCellSize {
		intermediate.ResultCellSize[axis] = min(size*maxRatio, r.Source.CellSize[axis])
	}
	if intermediate.ResultCellSize != r.Source.CellSize {
		source = intermediate.renderTransient(g, source)
		r.Source = intermediate.ResultGrid()
	}
	end := corner.Add(r.ResultSize())
	toClip := func(texel, size int) float32 { return 2*float32(texel)/float32(size) - 1 }
	arguments := shader.EngineDownsample{
		Source:    source.WithSampler(gpu.Sampler{Nearest: true}),
		NormalMap: r.IsNormalMap,
		Push: shader.DownsamplePush{
			ClipArea: [4]float32{
				toClip(corner.X, targetSize.X), toClip(corner.Y, targetSize.Y),
				toClip(end.X, targetSize.X), toClip(end.Y, targetSize.Y),
			},
			TargetCorner:   ToInt32Pair(corner),
			TargetCellSize: r.ResultCellSize,
			SourceCorner:   r.Source.Corner,
			SourceCellSize: r.Source.CellSize,
			SourcePitch:    r.Source.Pitch,
		},
	}
	return graph.Draw{Call: arguments.Call(), Blend: gpu.Replace, Quads: 1}
}

// renderTransient declares the passes that write the result to a transient image.
func (r Request) renderTransient(g *graph.Graph, source graph.Image) graph.Image {
	size := r.ResultSize()
	result := g.TempImage("downsampled image", gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8SRGB})
	g.Render(PassName, graph.Target{Image: result, Load: gpu.DontCare}, r.CreateDraw(g, source, image.Point{}, size))
	return result
}

// GenerateMipmaps declares the passes that fill every mip level of destination from source, which has its size.
func GenerateMipmaps(g *graph.Graph, destination, source graph.Image) {
	spec := destination.Spec()
	for level := range spec.MipLevelCount() {
		if level > 0 {
			request := Request{
				Source:         NewSingleCellGrid(spec.MipBounds(level - 1)),
				ResultCellSize: ToInt32Pair(spec.MipBounds(level).Size()),
			}
			source = request.renderTransient(g, source)
		}
		g.CopyToLevel(PassName, destination, level, source)
	}
}
