package particles

import (
	"cmp"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/spawn"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/internal/shader"
)

// liquidList builds the input of sph.Solver.BeginFrame, and reuses its memory.
type liquidList struct {
	liquids   []sph.Liquid
	positions []engine.Vec // backs sph.Liquid.Inserted
}

// collect describes the open liquids among emitters. The result is valid until the next call.
func (l *liquidList) collect(emitters []*emitter, spawner *spawn.Spawner, includesInserted bool) []sph.Liquid {
	l.liquids = l.liquids[:0]
	l.positions = l.positions[:0]
	for _, em := range emitters {
		if !em.isLiquid() || em.isClosed {
			continue
		}
		firstPosition := len(l.positions)
		if includesInserted {
			for i := range em.spawns.Manual {
				inserted := spawner.GetInserted(&em.spawns.Manual[i])
				l.addPositions(inserted[:min(len(inserted), cmp.Or(em.Pool, MaxLiquid))])
			}
			l.addPositions(em.spawns.Restored)
		}
		l.liquids = append(l.liquids, sph.Liquid{
			ParticleWidth: em.Size[0],
			Mass:          em.Mass,
			Gravity:       em.Gravity,
			Depth:         em.Depth,
			Inserted:      l.positions[firstPosition:],
		})
	}
	return l.liquids
}

func (l *liquidList) addPositions(particles []shader.InsertedParticle) {
	for _, particle := range particles {
		position, _ := unpackState(particle.State)
		l.positions = append(l.positions, position)
	}
}
