// Package events compacts the event flags of tracked particles into lists.
//
// A list holds the results of consecutive queries, each of which selects one event type from one emitter. Every
// sub-emitter has a list, and so has every particleevent.Consumer. See shaders/particles/event_query.glsl.
package events

import (
	"unsafe"

	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/internal/scan"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/engine/particles/internal/reaction"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/freelist"
	"github.com/brume-engine/brume/internal/shader"
)

const (
	pass = "particles.compact_events"

	eventBytes = int(unsafe.Sizeof(shader.ParticleEvent{}))
	// listAlignment, in events, is a multiple of 256 bytes, so that each list can be bound alone.
	listAlignment = 16
)

// Origin is a tracked emitter in one step.
type Origin struct {
	Emitter *particleevent.Emitter
	Clock   *timing.Clock
	// FirstIndex and SlotCount are its range of tracked indices.
	FirstIndex, SlotCount int
	// MaxParticleCount is an upper bound on its particles.
	MaxParticleCount int
	// Salt randomizes the seeds of the events that consumers receive.
	Salt uint32
}

// Filter selects the particles whose event flags have the given value in the bits of a mask.
type Filter struct{ mask, value uint32 }

var triggerFlags = [...]uint32{
	particleevent.Spawn: shader.EventSpawned,
	particleevent.Hit:   shader.EventHit,
	particleevent.Death: shader.EventDied,
	particleevent.Sink:  shader.EventSunk,
}

// NewTriggerFilter selects one event type other than particleevent.Reaction.
func NewTriggerFilter(trigger particleevent.Trigger) Filter {
	return Filter{mask: triggerFlags[trigger], value: triggerFlags[trigger]}
}

// NewConsumedFilter selects the particles that rule has consumed as side.
func NewConsumedFilter(rule *reaction.Rule, side int) Filter {
	const ruleIDMask = 0xff << shader.EventReactionShift
	flags := rule.ConsumedFlags(side)
	return Filter{mask: flags | ruleIDMask, value: flags}
}

// Query selects events from an emitter.
type Query struct {
	Filter Filter
	// Probability is the chance that an event is listed, and CopyCount the number of elements that it then adds.
	Probability float32
	CopyCount   int
	// Salt randomizes the events' seeds.
	Salt uint32
}

// ReportedReaction is a reaction whose matches are events for consumers.
type ReportedReaction struct {
	// Origins is the emitters of its first kind, in the order of their tracked indices.
	Origins   []Origin
	OtherKind string
	// FirstMatch and MatchCount are its range of the match buffer.
	FirstMatch, MatchCount int
	// IsRepeatable is true if nothing is consumed, so that one match can produce any number of events.
	IsRepeatable bool
}

// consumerList locates the list of one consumer.
type consumerList struct {
	consumer              particleevent.Consumer
	headerIndex, capacity int
	sources               []particleevent.Source
}

// Compactor collects the lists of one step. The zero value is empty.
type Compactor struct {
	queries []shader.ParticleEventQuery
	// firstOpenQuery is the first query that belongs to no list yet.
	firstOpenQuery int
	// wordCount is the number of invocations: one for each word of slots that a query reads.
	wordCount int
	// elementCount is the length of all lists, with their headers.
	elementCount int
	// needsClear is true if a list has no query to write its header.
	needsClear bool

	consumerLists []consumerList
	sources       []particleevent.Source // backs consumerList.sources
}

// AddQuery adds a query to the list that the next [Compactor.EndList] creates.
func (c *Compactor) AddQuery(origin *Origin, query Query) { c.addQuery(origin, query, 0) }

func (c *Compactor) addQuery(origin *Origin, query Query, sourceIndex int) {
	c.addRow(shader.ParticleEventQuery{
		FirstIndex:  uint32(origin.FirstIndex),
		FlagMask:    query.Filter.mask,
		FlagValue:   query.Filter.value,
		CurrentTick: origin.Clock.CurrentTick(),
		TickSeconds: float32(origin.Clock.TickSeconds()),
		Probability: query.Probability,
		CopyCount:   uint32(query.CopyCount),
		Salt:        query.Salt,
		SourceIndex: uint32(sourceIndex),
		Mass:        origin.Emitter.Mass,
	}, origin.SlotCount)
}

func (c *Compactor) addRow(row shader.ParticleEventQuery, slotCount int) {
	row.FirstInvocation = uint32(c.wordCount)
	c.queries = append(c.queries, row)
	c.wordCount += pool.CountWords(slotCount)
}

// EndList creates a list of capacity events for the queries since the last call, and returns the index of its header.
func (c *Compactor) EndList(capacity int) (headerIndex int) {
	headerIndex = c.elementCount
	c.elementCount += freelist.RoundUp(1+capacity, listAlignment)
	queries := c.queries[c.firstOpenQuery:]
	for i := range queries {
		query := &queries[i]
		query.HeaderIndex = uint32(headerIndex)
		query.Capacity = uint32(capacity)
		query.FirstListInvocation = queries[0].FirstInvocation
		query.EndListInvocation = uint32(c.wordCount)
	}
	c.firstOpenQuery = len(c.queries)
	c.needsClear = c.needsClear || len(queries) == 0
	return headerIndex
}

// AddConsumerList creates the list of the events that consumer selects from origins and reactions, if there are any.
func (c *Compactor) AddConsumerList(
	consumer particleevent.Consumer, step timing.Step, origins []Origin, reactions []ReportedReaction,
) {
	options := consumer.EventOptions()
	if step.Kind == timing.Prewarm && !options.IncludesPrewarm {
		return
	}
	firstSource, capacity := len(c.sources), 0
	for i := range origins {
		capacity += c.addTriggerQueries(&origins[i], consumer.SelectTriggers(origins[i].Emitter), firstSource)
	}
	if options.IncludesReactions {
		for i := range reactions {
			c.addReactionQuery(&reactions[i], firstSource)
			capacity += reactions[i].MatchCount
			if reactions[i].IsRepeatable {
				capacity = options.MaxEventCount
			}
		}
	}
	if capacity == 0 {
		return
	}
	capacity = min(capacity, options.MaxEventCount)
	c.consumerLists = append(c.consumerLists, consumerList{
		consumer:    consumer,
		headerIndex: c.EndList(capacity),
		capacity:    capacity,
		sources:     c.sources[firstSource:],
	})
}

// addTriggerQueries adds a source and a query for each of triggers, and returns the list capacity that they need.
func (c *Compactor) addTriggerQueries(origin *Origin, triggers particleevent.Trigger, firstSource int) (capacity int) {
	for trigger := particleevent.Spawn; trigger <= triggers; trigger <<= 1 {
		if triggers&trigger == 0 {
			continue
		}
		query := Query{Filter: NewTriggerFilter(trigger), Probability: 1, CopyCount: 1, Salt: origin.Salt}
		c.addQuery(origin, query, len(c.sources)-firstSource)
		c.addSource(origin, trigger, "")
		eventsPerParticle := 1
		if trigger == particleevent.Hit {
			eventsPerParticle = shader.MaxRecordedContacts
		}
		capacity += eventsPerParticle * origin.MaxParticleCount
	}
	return capacity
}

// addReactionQuery adds a source for each of r.Origins, and one query that refers to the last of these.
// particleevent.Readback finds the actual source from the event's tracked index.
func (c *Compactor) addReactionQuery(r *ReportedReaction, firstSource int) {
	for i := range r.Origins {
		c.addSource(&r.Origins[i], particleevent.Reaction, r.OtherKind)
	}
	c.addRow(shader.ParticleEventQuery{
		ReadsMatches: 1,
		FirstIndex:   uint32(r.FirstMatch),
		Probability:  1,
		SourceIndex:  uint32(len(c.sources) - 1 - firstSource),
	}, r.MatchCount)
}

func (c *Compactor) addSource(origin *Origin, trigger particleevent.Trigger, otherKind string) {
	c.sources = append(c.sources, particleevent.Source{
		Emitter:           origin.Emitter,
		Trigger:           trigger,
		OtherKind:         otherKind,
		FirstTrackedIndex: origin.FirstIndex,
	})
}

// Declare fills the lists, passes each consumer its own, and empties c. It returns the buffer of all lists.
func (c *Compactor) Declare(
	g *graph.Graph, step timing.Step, tracked physics.Tracked, matches graph.Buffer,
) graph.Buffer {
	if c.elementCount == 0 {
		return graph.Buffer{}
	}
	lists := g.TempBuffer("event lists", c.elementCount*eventBytes)
	if c.needsClear {
		g.FillBuffer(pass, lists, 0)
	}
	if c.wordCount > 0 {
		c.declareCompaction(g, tracked, matches, lists)
	}
	for _, list := range c.consumerLists {
		list.consumer.ConsumeEvents(g, particleevent.List{
			Buffer:        lists.Slice(list.headerIndex*eventBytes, (1+list.capacity)*eventBytes),
			Capacity:      list.capacity,
			Sources:       list.sources,
			StartFraction: 1 - float64(step.SolidMotion.RemainingAtStart),
		})
	}
	clear(c.sources)
	*c = Compactor{queries: c.queries[:0], consumerLists: c.consumerLists[:0], sources: c.sources[:0]}
	return lists
}

// declareCompaction is a stream compaction: count, prefix sum, scatter.
func (c *Compactor) declareCompaction(g *graph.Graph, tracked physics.Tracked, matches, lists graph.Buffer) {
	queries := g.Upload(c.queries...)
	masks := g.TempBuffer("event masks", 4*c.wordCount)
	prefixSums := g.TempBuffer("event prefix sums", 4*(c.wordCount+1))
	push := shader.ParticleEventQueryPush{QueryCount: uint32(len(c.queries)), WordCount: uint32(c.wordCount)}
	g.Dispatch(pass, shader.ParticlesCountEvents{
		Queries:        queries,
		Tracked:        tracked.Particles,
		ContactRecords: tracked.ContactRecords,
		Matches:        matches,
		CandidateMasks: masks,
		Counts:         prefixSums,
		Push:           push,
	}.Call(), c.wordCount)
	scan.Exclusive(g, pass, prefixSums, c.wordCount+1)
	g.Dispatch(pass, shader.ParticlesScatterEvents{
		Queries:        queries,
		Tracked:        tracked.Particles,
		ContactRecords: tracked.ContactRecords,
		Matches:        matches,
		CandidateMasks: masks,
		PrefixSums:     prefixSums,
		EventLists:     lists,
		Push:           push,
	}.Call(), c.wordCount)
}
