package particles

import (
	"fmt"

	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/reaction"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// pendingCounters holds the CPU's inputs to an emitter's step, until that step's counters are read back.
type pendingCounters struct {
	emitter      *emitter
	budget       pool.SpawnBudget
	expiredCount int // see spawn.Demand
}

// counterReadback keeps the emitters' count bounds and statistics up to date from the counters of each step.
type counterReadback struct {
	total    Stats             // of all emitters, including closed ones
	pending  []pendingCounters // of the current step, by their index in its counters
	readback graph.Readback[[]pendingCounters]
}

// addEmitter must be called in the order of pool.Occupancy.AddPool.
func (c *counterReadback) addEmitter(em *emitter) {
	c.pending = append(c.pending, pendingCounters{em, em.step.budget, em.step.demand.ExpiredCount})
}

func (c *counterReadback) declareReadback(g *graph.Graph, counters graph.Buffer) {
	spare := c.readback.SpareMetadata()
	g.ReadBuffer(&c.readback, counters, c.pending)
	c.pending = spare[:0]
}

// poll applies the counters that have arrived. It returns the first error that they report.
func (c *counterReadback) poll() (firstErr error) {
	for data, pending := range c.readback.Results {
		counters := gpu.Values[shader.EmitterCounters](data)
		for i := range counters {
			c.apply(&pending[i], &counters[i])
			if counters[i].SearchOverflowed != 0 && firstErr == nil {
				firstErr = fmt.Errorf("particles: a particle of kind %q missed its reactions: it moved more than "+
					"%d times Reaction.Distance in one step", pending[i].emitter.Kind, reaction.MaxPathDistances)
			}
		}
		clear(pending)
	}
	return firstErr
}

func (c *counterReadback) apply(pending *pendingCounters, counters *shader.EmitterCounters) {
	em := pending.emitter
	result := em.pool.ApplyCounters(pending.budget, counters)
	c.addSpawns(em, pending.expiredCount+result.SpawnedCount, result.DroppedCount)
	if !em.isClosed {
		c.setLiveCount(em, result.LiveCount)
	}
}

func (c *counterReadback) addSpawns(em *emitter, spawnedCount, droppedCount int) {
	change := Stats{Born: spawnedCount, Dropped: droppedCount}
	em.stats.add(change)
	c.total.add(change)
}

func (c *counterReadback) setLiveCount(em *emitter, liveCount int) {
	c.total.Live += liveCount - em.stats.Live
	em.stats.Live = liveCount
}

func (c *counterReadback) close() { c.readback.Close() }
