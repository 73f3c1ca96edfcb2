package pool

import (
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/freelist"
)

// The size of one slot in each of a slab's buffers.
const (
	headerBytes   = 8
	stateBytes    = 16
	orderBytes    = 4
	residualBytes = 4
)

// Slab is an array of slots that one dispatch can bind.
type Slab struct {
	slotCount int
	freeList  freelist.List
	headers   *gpu.Buffer
	states    *gpu.Buffer
	drawOrder *gpu.Buffer // nil until a pool needs it
	residuals *gpu.Buffer // nil until a pool needs it
}

// Buffers is a slab's arrays in a graph.
type Buffers struct {
	Headers   graph.Buffer // spawn tick and seed
	States    graph.Buffer // position and velocity
	DrawOrder graph.Buffer
	Residuals graph.Buffer // the rounding error of the position; see shaders/particles/residual.glsl
}

func newSlab(device *gpu.Device, slotCount int) (*Slab, error) {
	headers, err := device.NewBuffer(slotCount * headerBytes)
	if err != nil {
		return nil, err
	}
	states, err := device.NewBuffer(slotCount * stateBytes)
	if err != nil {
		headers.Close()
		return nil, err
	}
	return &Slab{slotCount: slotCount, freeList: freelist.New(slotCount), headers: headers, states: states}, nil
}

// HasResiduals reports whether the slab has a residual buffer.
func (s *Slab) HasResiduals() bool { return s.residuals != nil }

// Import returns the slab's buffers as resources of g. An absent buffer is replaced by a placeholder, because a
// binding must be filled even if the pipeline is specialized not to access it.
func (s *Slab) Import(g *graph.Graph) Buffers {
	headers := g.ImportBuffer("particle headers", s.headers)
	placeholder := headers.Slice(0, orderBytes)
	buffers := Buffers{
		Headers:   headers,
		States:    g.ImportBuffer("particle states", s.states),
		DrawOrder: placeholder,
		Residuals: placeholder,
	}
	if s.residuals != nil {
		buffers.Residuals = g.ImportBuffer("particle residuals", s.residuals)
	}
	if s.drawOrder != nil {
		buffers.DrawOrder = g.ImportBuffer("particle draw order", s.drawOrder)
	}
	return buffers
}

func (s *Slab) ensureDrawOrder(device *gpu.Device) (err error) {
	if s.drawOrder == nil {
		s.drawOrder, err = device.NewBuffer(s.slotCount * orderBytes)
	}
	return err
}

func (s *Slab) ensureResiduals(device *gpu.Device) (err error) {
	if s.residuals == nil {
		s.residuals, err = device.NewBuffer(s.slotCount * residualBytes)
	}
	return err
}

func (s *Slab) close() {
	s.headers.Close()
	s.states.Close()
	s.drawOrder.Close()
	s.residuals.Close()
}
