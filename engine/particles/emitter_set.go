package particles

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/render"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/gpu/graph"
)

// emitterSet holds the running emitters of an engine, with the resources that they share.
type emitterSet struct {
	engine    *engine.Engine
	consumers *particleevent.Registry

	// all is in creation order. It includes the emitters that were closed since the last update.
	all          []*emitter
	hasClosed    bool
	createdCount uint64 // an input to each emitter's seed

	reactions reactionRegistry
	allocator pool.Allocator
	curves    render.Curves
	textures  render.Textures
}

func newEmitterSet(e *engine.Engine) *emitterSet {
	return &emitterSet{
		engine:    e,
		consumers: particleevent.GetRegistry(e),
		allocator: pool.NewAllocator(e.Device()),
		textures:  render.Textures{},
	}
}

// addEffect starts all emitters of effect, or none. Their events refer to system, and noise is the initial state of
// their turbulence.
func (s *emitterSet) addEffect(effect Effect, system *System, noise forces.Noise) ([]*emitter, error) {
	emitters := make([]*emitter, len(effect.Emitters))
	for i := range emitters {
		settings := &effect.Emitters[i]
		s.createdCount++
		emitters[i] = &emitter{
			Emitter:   *settings,
			id:        newEmitterID(i, settings),
			seed:      spawn.MixSeed(spawn.MixSeed(s.engine.Options().Seed) + s.createdCount),
			noise:     noise,
			eventInfo: newEventInfo(settings, system),
		}
	}
	if err := s.reactions.checkCapacity(effect.Reactions); err != nil {
		return nil, err
	}
	linkParents(emitters)
	var reactions []*activeReaction
	for i, settings := range effect.Reactions {
		reactions = append(reactions, newActiveReaction(settings, i, emitters))
	}
	propagatePrewarm(emitters, reactions)

	for i, em := range emitters {
		em.initialize(s.consumers)
		if err := cmp.Or(s.acquireResources(em), s.checkLiquidSize(em)); err != nil {
			for _, started := range emitters[:i+1] {
				s.closeEmitter(started)
			}
			return nil, fmt.Errorf("Emitters[%d].%w", i, err)
		}
	}
	s.all = append(s.all, emitters...)
	s.reactions.add(emitters, reactions)
	return emitters, nil
}

// linkParents connects the sub-emitters of one effect to their parents.
func linkParents(emitters []*emitter) {
	for _, child := range emitters {
		if child.Parent == "" {
			continue
		}
		for _, parent := range emitters {
			if parent.Name == child.Parent {
				child.parents = append(child.parents, parent)
				parent.children = append(parent.children, child)
			}
		}
	}
}

// propagatePrewarm raises the Prewarm of an effect's sub-emitters and reaction products to that of their sources.
func propagatePrewarm(emitters []*emitter, reactions []*activeReaction) {
	// The longest prewarming comes first, so that no emitter is raised twice.
	byDescendingPrewarm := func(a, b *emitter) int { return cmp.Compare(b.Prewarm, a.Prewarm) }
	secondsByKind := map[string]float64{}
	for _, em := range slices.SortedFunc(slices.Values(emitters), byDescendingPrewarm) {
		secondsByKind[em.Kind] = max(secondsByKind[em.Kind], em.Prewarm)
		for _, child := range em.children {
			raisePrewarm(child, em.Prewarm)
		}
	}
	for _, r := range reactions {
		seconds := min(secondsByKind[r.Between[0]], secondsByKind[r.Between[1]])
		for _, product := range r.products {
			if product != nil {
				raisePrewarm(product, seconds)
				secondsByKind[product.Kind] = max(secondsByKind[product.Kind], seconds)
			}
		}
	}
}

// raisePrewarm makes the Prewarm of em and of its descendants at least seconds.
func raisePrewarm(em *emitter, seconds float64) {
	if em.Prewarm >= seconds {
		return
	}
	em.Prewarm = seconds
	for _, child := range em.children {
		raisePrewarm(child, seconds)
	}
}

// acquireResources allocates the curve, the texture and the pool of em. After an error, closeEmitter frees them.
func (s *emitterSet) acquireResources(em *emitter) error {
	em.drawable.Curve = s.curves.Acquire(newCurveSettings(&em.Emitter))
	if em.Texture != nil {
		texture, err := s.textures.Acquire(s.engine, em.Texture)
		if err != nil {
			return fmt.Errorf("Texture: %w", err)
		}
		em.drawable.Texture = texture
	}
	capacity := computeInitialCapacity(&em.Emitter)
	if err := s.reserveSlots(nil, em, capacity); err != nil {
		return fmt.Errorf("Pool: cannot allocate %d particles: %w", capacity, err)
	}
	return nil
}

// reserveSlots raises the capacity of em, which is unchanged after an error. g may be nil if em has no slots yet.
func (s *emitterSet) reserveSlots(g *graph.Graph, em *emitter, capacity int) error {
	if em.trails != nil {
		if err := em.trails.Reserve(s.engine.Device(), g, capacity); err != nil {
			return err
		}
	}
	return s.allocator.Reserve(g, &em.pool, capacity)
}

// findLiquid returns an open liquid emitter, or nil.
func (s *emitterSet) findLiquid() *emitter {
	for _, em := range s.reactions.emitters {
		if em.isLiquid() && !em.isClosed {
			return em
		}
	}
	return nil
}

// checkLiquidSize requires all liquids to have one Size, because they share the SPH solver.
func (s *emitterSet) checkLiquidSize(em *emitter) error {
	if !em.isLiquid() {
		return nil
	}
	if other := s.findLiquid(); other != nil && other.Size != em.Size {
		return fmt.Errorf("Size is %v, expected %v, which is the Size of the engine's other liquids",
			em.Size[0], other.Size[0])
	}
	return nil
}

// closeEmitter releases the resources of em, which must be open.
func (s *emitterSet) closeEmitter(em *emitter) {
	em.isClosed = true
	s.hasClosed = true
	s.reactions.isDirty = s.reactions.isDirty || em.needsPhysics
	s.allocator.Release(&em.pool)
	s.curves.Release(em.drawable.Curve)
	if em.trails != nil {
		em.trails.Close()
	}
	if em.drawable.Texture != nil {
		s.textures.Release(em.drawable.Texture)
	}
}

// update applies the changes since the last submission: it removes the closed emitters, frees their slots, and updates
// the groups of kinds and the tracking.
func (s *emitterSet) update() {
	if s.hasClosed {
		s.all = slices.DeleteFunc(s.all, func(em *emitter) bool { return em.isClosed })
		s.hasClosed = false
	}
	s.allocator.FreeReleased()
	s.reactions.update()
	for _, em := range s.reactions.emitters {
		em.updateTracking(s.consumers)
	}
}

// close frees the shared resources. All emitters must be closed.
func (s *emitterSet) close() {
	s.allocator.Close()
	s.curves.Close()
}
