package particles

import (
	"cmp"
	"fmt"

	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/particles/internal/events"
	"github.com/brume-engine/brume/engine/particles/internal/forces"
	"github.com/brume-engine/brume/engine/particles/internal/physics"
	"github.com/brume-engine/brume/engine/particles/internal/reaction"
	"github.com/brume-engine/brume/engine/particles/internal/sensors"
	"github.com/brume-engine/brume/engine/particles/internal/sph"
	"github.com/brume-engine/brume/engine/particles/internal/timing"
)

// interactionPlanner lays out the tracked particles of a step, and plans the reactions and the event lists that read
// them.
type interactionPlanner struct {
	registry  *reactionRegistry
	consumers *particleevent.Registry

	origins           []events.Origin // the tracked emitters, in the order of their tracked indices
	reportedReactions []events.ReportedReaction
}

// planPhysics adds the step's emitters that need physics to stage, in the order of their kinds.
// It skips an emitter that exceeds a limit, and returns the first error.
func (p *interactionPlanner) planPhysics(
	stage *physics.Stage, fields *forces.Fields, solver *sph.Solver, sensorSet *sensors.Set,
) (firstErr error) {
	stage.Reset()
	clear(p.origins)
	p.origins = p.origins[:0]
	for _, group := range p.registry.groups {
		group.indices.First = stage.TrackedCount()
		group.firstOrigin = len(p.origins)
		for _, em := range group.emitters {
			if em.hasStepSlots() {
				firstErr = cmp.Or(firstErr, p.addEmitter(em, stage, fields, solver, sensorSet))
			}
		}
		group.indices.Count = stage.TrackedCount() - group.indices.First
		group.endOrigin = len(p.origins)
	}
	return firstErr
}

func (p *interactionPlanner) addEmitter(
	em *emitter, stage *physics.Stage, fields *forces.Fields, solver *sph.Solver, sensorSet *sensors.Set,
) error {
	input := em.describePhysics()
	if err := stage.CheckCapacity(input.Variant, input.SlotCount); err != nil {
		return fmt.Errorf("particles: emitter %q was not simulated: %w", em.Name, err)
	}
	if em.isTracked {
		em.step.originIndex = len(p.origins)
		em.step.hasOrigin = true
		p.origins = append(p.origins, events.Origin{
			Emitter:          &em.eventInfo,
			Clock:            &em.clock,
			FirstIndex:       stage.TrackedCount(),
			SlotCount:        em.step.slotCount,
			MaxParticleCount: em.pool.MaxOccupiedCount(),
			Salt:             em.deriveSalt(0),
		})
	}
	if em.isLiquid() {
		input.Row.InverseMass = solver.ComputeInverseMass(em.Mass)
	}
	column, err := sensorSet.GetOrAddColumn(sensors.Column{Kind: em.Kind, Mass: em.Mass, Gravity: em.Gravity})
	input.Row.SensorColumn = uint32(column)
	stage.AddEmitter(&input, fields)
	return err
}

// planReactions adds the step's reactions to solver. It skips one that exceeds a limit, and returns the first error.
func (p *interactionPlanner) planReactions(solver *reaction.Solver) (firstErr error) {
	solver.Reset()
	p.reportedReactions = p.reportedReactions[:0]
	for _, r := range p.registry.reactions {
		task, ok := r.newTask()
		if !ok {
			continue
		}
		firstMatch, err := solver.AddTask(task)
		if err != nil {
			err = fmt.Errorf("particles: the reaction between %q and %q did not run: %w",
				r.Between[0], r.Between[1], err)
			firstErr = cmp.Or(firstErr, err)
		} else if r.Report {
			p.reportedReactions = append(p.reportedReactions, events.ReportedReaction{
				Origins:      p.origins[r.kinds[0].firstOrigin:r.kinds[0].endOrigin],
				OtherKind:    r.Between[1],
				FirstMatch:   firstMatch,
				MatchCount:   task.InitiatorCount(),
				IsRepeatable: !task.ConsumesAny(),
			})
		}
	}
	return firstErr
}

// planSpawnList adds the list of the events that spawn the particles of em, and returns the index of its header.
func (p *interactionPlanner) planSpawnList(compactor *events.Compactor, em *emitter) (headerIndex int) {
	addQueries := func(sources []*emitter, filter events.Filter, probability float32, copyCount int) {
		query := events.Query{Filter: filter, Probability: probability, CopyCount: copyCount, Salt: em.deriveSalt(0)}
		for _, source := range sources {
			if source.step.isScheduled && source.step.hasOrigin {
				compactor.AddQuery(&p.origins[source.step.originIndex], query)
			}
		}
	}
	if len(em.parents) > 0 {
		addQueries(em.parents, events.NewTriggerFilter(particleevent.Trigger(em.On)), em.Chance, em.Count)
	}
	for _, r := range em.sourceReactions {
		if r.isEnabled {
			addQueries(r.kinds[r.side].emitters, events.NewConsumedFilter(&r.rule, r.side), 1, 1)
		}
	}
	return compactor.EndList(em.step.budget.EventCapacity)
}

// planConsumerLists adds the list of each event consumer.
func (p *interactionPlanner) planConsumerLists(compactor *events.Compactor, step timing.Step) {
	for _, consumer := range p.consumers.Consumers() {
		compactor.AddConsumerList(consumer, step, p.origins, p.reportedReactions)
	}
}
