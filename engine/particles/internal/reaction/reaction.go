// Package reaction finds the pairs of tracked particles that react.
//
// The particles of one kind, the partners, are listed in a hashed grid. Those of the other kind, the initiators, search
// it along their paths. See shaders/particles/reaction/reaction.glsl.
package reaction

import (
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Pass names all passes of reactions.
const Pass = "particles.react"

const (
	// cellDistances is the size of the grid's finest cells, in units of Rule.Distance.
	cellDistances = 3
	// MaxPathDistances is the longest path that a particle can search in one step, in units of Rule.Distance.
	MaxPathDistances = cellDistances * shader.MaxPathCells
	// minCellSize keeps the search of a fast particle short if Rule.Distance is tiny.
	minCellSize = 0.25

	// An initiator tests at least minListLength partners in each cell, and more while the total for all initiators is
	// within pairTestBudget.
	minListLength  = 128
	pairTestBudget = 1 << 22
	// sparseInitiatorCount is the number of initiators per invocation, in a pass where few of them have work.
	sparseInitiatorCount = 16

	// attemptRate is the attempts per second of a reaction whose Chance is below 1.
	attemptRate        = 512
	maxAttemptsPerStep = 30
	// chanceRate is the number of trials per second to which Rule.Chance refers.
	chanceRate = 60
	// reportRate is the events per second of a reaction that consumes nothing, while its particles touch.
	reportRate = 60
	// attemptPhase offsets the attempts from the ends of steps at common frame rates, where rounding could repeat one.
	attemptPhase = 0.382

	texelBytes = 16
)

// Rule is the settings of a reaction between two kinds, which are its sides 0 and 1.
type Rule struct {
	// ID identifies the rule in a particle's event flags. It is from 1 to 255.
	ID uint32
	// Consumes is true for each side whose particles the reaction removes.
	Consumes [2]bool
	// Distance is the maximum distance between reacting particles.
	Distance float32
	// Chance is the probability of a reaction in each 1/60 s of contact.
	Chance float32
	// IsReported keeps the rule's matches until the events are compacted.
	IsReported bool
}

// InitiatorSide returns the side whose particles search for partners. If only one side is consumed, it is that one.
func (r *Rule) InitiatorSide() int { return int(graph.Bool(r.Consumes[1] && !r.Consumes[0])) }

// ConsumesAny reports whether the reaction removes particles. If so, it removes its initiators.
func (r *Rule) ConsumesAny() bool { return r.Consumes[0] || r.Consumes[1] }

// ConsumedFlags returns the event flags of a particle that the rule has consumed as side.
func (r *Rule) ConsumedFlags(side int) uint32 {
	return r.ID<<shader.EventReactionShift | shader.EventConsumed<<side
}

// IndexRange is a range of tracked indices.
type IndexRange struct{ First, Count int }

// Task is one rule in one step.
type Task struct {
	Rule
	// Ranges holds the particles of each side. Neither is empty.
	Ranges      [2]IndexRange
	StepSeconds float64
	// LookbackSeconds is the time before the end of the step from which paths are tested. It is not 0.
	LookbackSeconds float64
	// ClockSeconds is the time at the end of the step. It times the attempts, so they do not depend on the frame rate.
	ClockSeconds float64
	Salt         uint32
	// CountersIndex selects the emitter counters that report a path longer than MaxPathDistances.
	CountersIndex int

	firstMatch int
}

// InitiatorCount returns the number of slots that search, which is also the number of the task's matches.
func (t *Task) InitiatorCount() int { return t.Ranges[t.InitiatorSide()].Count }

// Solver collects the reactions of one step. The zero value is empty.
type Solver struct {
	tasks []Task
	// Each reported task has its own range of the match buffer. The other tasks share the range that follows these.
	reportedMatchCount, sharedMatchCount int
}

// Reset removes all tasks.
func (s *Solver) Reset() { *s = Solver{tasks: s.tasks[:0]} }

// AddTask adds task to the step. If it is reported, firstMatch is the index of its first match.
func (s *Solver) AddTask(task Task) (firstMatch int, err error) {
	if task.IsReported {
		matchCount := s.reportedMatchCount + task.InitiatorCount()
		if matchCount > physics.MaxTrackedCount {
			return 0, fmt.Errorf("the particle count of all reactions with Report is %d, expected at most %d",
				matchCount, physics.MaxTrackedCount)
		}
		task.firstMatch = s.reportedMatchCount
		s.reportedMatchCount = matchCount
	} else {
		s.sharedMatchCount = max(s.sharedMatchCount, task.InitiatorCount())
	}
	if task.IsReported || task.ConsumesAny() {
		s.tasks = append(s.tasks, task)
	}
	return task.firstMatch, nil
}

// IsEmpty reports whether no task has been added.
func (s *Solver) IsEmpty() bool { return s.reportedMatchCount+s.sharedMatchCount == 0 }

// ConsumesAny reports whether any task can remove particles.
func (s *Solver) ConsumesAny() bool {
	return slices.ContainsFunc(s.tasks, func(task Task) bool { return task.ConsumesAny() })
}

// Declare runs the tasks in order, and returns the match buffer. It marks the consumed particles in tracked.
func (s *Solver) Declare(g *graph.Graph, in *physics.Inputs, tracked physics.Tracked) (matches graph.Buffer) {
	if s.IsEmpty() {
		return in.Placeholder
	}
	matches = g.TempBuffer("reaction matches", texelBytes*shader.MatchTexels*(s.reportedMatchCount+s.sharedMatchCount))
	for i := range s.tasks {
		task := &s.tasks[i]
		if !task.IsReported {
			task.firstMatch = s.reportedMatchCount
		}
		task.declare(g, in, tracked, matches)
	}
	return matches
}

func (t *Task) declare(g *graph.Graph, in *physics.Inputs, tracked physics.Tracked, matches graph.Buffer) {
	initiatorCount, partnerCount := t.InitiatorCount(), t.Ranges[1-t.InitiatorSide()].Count
	bucketCount := 1 << bits.Len(uint(2*partnerCount-1))
	buildGrid := shader.ParticlesReactionBuildGrid{
		ParticleReaction: g.Upload(t.newParams(bucketCount)),
		Tracked:          tracked.Particles,
		ContactRecords:   tracked.ContactRecords,
		Grid:             g.TempBuffer("reaction grid", 4*(shader.ReactionHeaderWords+2*bucketCount+2*partnerCount)),
		LinearPaths:      g.TempBuffer("reaction paths", texelBytes*partnerCount),
	}
	g.FillBuffer(Pass, buildGrid.Grid, 0)
	g.Dispatch(Pass, buildGrid.Call(), partnerCount)
	buildGrid.IsLinkPass = true
	g.Dispatch(Pass, buildGrid.Call(), partnerCount)

	// If partners are consumed, the earliest claim on each wins, and the other initiators retry in the next round.
	claims := g.TempBuffer("reaction claims", 4*partnerCount)
	roundCount := 1
	if t.Consumes[0] && t.Consumes[1] {
		g.FillBuffer(Pass, claims, 0)
		roundCount = shader.ReactionRounds
	}
	findPartner := shader.ParticlesReactionFindPartner{
		ParticleReaction:       buildGrid.ParticleReaction,
		ParticleReactionSolids: g.Upload(shader.ParticleReactionSolids{Solids: in.Colliders.Grids}),
		Tracked:                tracked.Particles,
		ContactRecords:         tracked.ContactRecords,
		Grid:                   buildGrid.Grid,
		LinearPaths:            buildGrid.LinearPaths,
		Matches:                matches,
		Claims:                 claims,
		Counters:               in.Counters,
		Edges:                  in.Colliders.Buffer,
	}
	apply := shader.ParticlesReactionApply{
		ParticleReaction: buildGrid.ParticleReaction,
		Tracked:          tracked.Particles,
		ContactRecords:   tracked.ContactRecords,
		Matches:          matches,
		Claims:           claims,
	}
	for round := range uint32(roundCount) {
		apply.Push = shader.ParticleReactionPush{RoundIndex: round, InitiatorsPerInvocation: sparseInitiatorCount}
		findPartner.Push = apply.Push
		if round == 0 {
			findPartner.Push.InitiatorsPerInvocation = 1
		}
		g.Dispatch(Pass, findPartner.Call(), initiatorCount/int(findPartner.Push.InitiatorsPerInvocation))
		g.Dispatch(Pass, apply.Call(), initiatorCount/sparseInitiatorCount)
	}
}

func (t *Task) newParams(bucketCount int) shader.ParticleReaction {
	params := shader.ParticleReaction{
		FirstMatch:      uint32(t.firstMatch),
		IsSwapped:       uint32(t.InitiatorSide()),
		MaxDistance:     t.Distance,
		CellSize:        max(cellDistances*t.Distance, minCellSize),
		BucketMask:      uint32(bucketCount - 1),
		MaxListLength:   uint32(max(pairTestBudget/t.InitiatorCount(), minListLength)),
		StepSeconds:     float32(t.StepSeconds),
		LookbackSeconds: float32(t.LookbackSeconds),
		Salt:            t.Salt,
		CountersIndex:   uint32(t.CountersIndex),
	}
	// The shader lists the initiators first.
	for i, side := range [...]int{t.InitiatorSide(), 1 - t.InitiatorSide()} {
		params.FirstIndices[i] = int32(t.Ranges[side].First)
		params.SlotCounts[i] = int32(t.Ranges[side].Count)
		if t.Consumes[side] {
			params.ConsumedFlags[i] = t.ConsumedFlags(side)
		}
	}

	rate := min(attemptRate, maxAttemptsPerStep/t.LookbackSeconds)
	switch {
	case !t.ConsumesAny():
		rate = min(reportRate, rate)
		params.AttemptRate = float32(rate)
		params.AttemptProbability = t.Chance
	case t.Chance < 1:
		params.AttemptRate = float32(rate)
		params.AttemptProbability = float32(1 - math.Pow(1-float64(t.Chance), chanceRate/rate))
	}
	tick, fraction := math.Modf(t.ClockSeconds*rate + attemptPhase)
	params.LastTick = uint32(uint64(tick))
	params.LastTickTime = float32(fraction / rate)
	return params
}
