package solid

import (
	"errors"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/validate"
	"github.com/brume-engine/brume/spirv"
)

// Edges holds the arguments of a shader that includes solid/edges.glsl.
type Edges struct {
	// Buffer is for the binding edges.
	Buffer graph.Buffer
	// Grids is the argument of castRay and the other queries. It has the layout of the GLSL struct EdgeGrids, so it can
	// be uploaded as a uniform block with that one member.
	Grids spirv.EdgeGrids
}

// Edges returns the edges of the solids that stop any of blocks, for the passes of g's next submission. It uploads only
// what has changed. The world must be an engine's.
func (w *World) Edges(g *graph.Graph, blocks Blocks) Edges {
	return Edges(w.internal().UploadEdges(g, solidworld.Blocks(blocks)))
}

// Field is a signed distance field (SDF) on the GPU, for a shader that includes solid/field.glsl. It is negative inside
// solids, and its magnitude saturates at 16 times the sample spacing.
//
// It is stored in pages, which exist only where they are requested. A page is computed on first use, and again after a
// nearby solid changes. In each frame, call [Field.EnsurePages] for each area, and then [Field.Update].
type Field struct {
	field   *solidworld.DistanceField
	device  *gpu.Device
	spacing float32
}

// NewField returns a signed distance field of the solids that stop any of blocks, with samples spacing world units
// apart. The field is stored on device. An engine's world closes its fields when the engine closes.
func (w *World) NewField(device *gpu.Device, spacing float32, blocks Blocks) *Field {
	return &Field{w.internal().NewDistanceField(spacing, solidworld.Blocks(blocks)), device, spacing}
}

// EnsurePages requests the pages that cover area for the next [Field.Update]. It returns the argument of
// sampleDistanceField for that area.
func (f *Field) EnsurePages(area engine.Bounds) (spirv.FieldWindow, error) {
	err := validate.Check("Field.EnsurePages",
		validate.InRange("the spacing of World.NewField", f.spacing, 1e-6, engine.MaxCoordinate))
	if err != nil {
		return spirv.FieldWindow{}, err
	}
	return f.field.EnsurePages(area)
}

// Update declares the pass that computes the requested pages that are out of date. It returns the buffers for the
// bindings fieldPages and field. If g belongs to another device than the field, it fails g and returns zero buffers.
func (f *Field) Update(g *graph.Graph) (pageTable, distances graph.Buffer) {
	if g.Device() != f.device {
		g.Fail(errors.New("Field.Update: g belongs to another device than the one passed to World.NewField"))
		return graph.Buffer{}, graph.Buffer{}
	}
	return f.field.Update(g)
}

// Close frees the field. It can be called more than once.
func (f *Field) Close() { f.field.Close() }
