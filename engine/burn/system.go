package burn

import (
	"math/rand/v2"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/lattice"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// fireSystem is the state that all of an engine's fires share.
type fireSystem struct {
	engine     *engine.Engine
	random     *rand.Rand
	frameIndex int // starts at 1, so that a new fire's lastEmitFrame is in the past

	// shaders is a pool, of which the current frame uses the first shaderCount.
	shaders     []*spriteShader
	shaderCount int

	emitters []*sharedEmitter
	// requestedRate is the spawn rate that the current frame's fires request in total, in particles a second.
	requestedRate float32
	// rateScale scales the previous frame's requested rate down to maxTotalSpawnRate.
	rateScale float32
}

func newFireSystem(e *engine.Engine) *fireSystem {
	return &fireSystem{engine: e, random: rand.New(rand.NewPCG(e.Options().Seed, 0xf17e)), frameIndex: 1, rateScale: 1}
}

// EndFrame updates the spawn budget, and closes idle emitters.
func (s *fireSystem) EndFrame() {
	s.frameIndex++
	s.shaderCount = 0
	s.rateScale = min(maxTotalSpawnRate/s.requestedRate, 1)
	s.requestedRate = 0
	s.emitters = slices.DeleteFunc(s.emitters, func(e *sharedEmitter) bool { return e.closeIfIdle(s.frameIndex) })
}

func (*fireSystem) Close() {}

// spriteShader draws the fires of one style. The engine batches sprites by the shader's pointer.
type spriteShader struct {
	look Look
	time float64
}

// getShader returns the current frame's shader for look.
func (s *fireSystem) getShader(look *Look, time float64) *spriteShader {
	for _, existing := range slices.Backward(s.shaders[:s.shaderCount]) {
		if existing.look == *look {
			return existing
		}
	}
	if s.shaderCount == len(s.shaders) {
		s.shaders = append(s.shaders, new(spriteShader))
	}
	added := s.shaders[s.shaderCount]
	s.shaderCount++
	*added = spriteShader{*look, time}
	return added
}

// Call implements [engine.SpriteShader].
func (s *spriteShader) Call(c *engine.Canvas) graph.Call {
	look := &s.look
	params := shader.BurnParams{
		CharColor:        look.CharColor.WithAlpha(1).Linear(),
		EdgeColor:        look.EdgeColor.Linear(),
		Grain:            look.Grain,
		InverseEdgeWidth: 1 / look.Edge,
	}
	params.CharColor[3] = look.CharColor.A // straight alpha
	for i, color := range look.Flames {
		params.Flames[i] = color.Linear()
	}
	for i, speedScale := range [...]float64{1, 1.9} {
		scroll := s.time * float64(look.Speed) * speedScale
		params.ScrollCells[i], params.ScrollFraction[i] = lattice.SplitCoord(scroll)
	}
	return shader.BurnSprite{
		BurnParams: c.Graph.Upload(params),
		Pattern:    c.Texture(look.Pattern).WithSampler(gpu.Sampler{Repeat: true}),
		HasPattern: look.Pattern != nil,
	}.Call()
}
