package particles

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine/particles/internal/reaction"
	"github.com/brume-engine/brume/internal/shader"
)

// maxReactions limits the distinct reactions of an engine, so that a reaction.Rule.ID fits in 8 bits.
const maxReactions = 255

// Reaction describes what happens when particles of two kinds touch. It applies to those kinds in every system.
// Contacts are found along the particles' paths, and never through a solid. A particle that is consumed reacts once;
// one that remains reacts with all that it touches. An engine has at most 255 distinct reactions.
type Reaction struct {
	// Between is the two kinds, each of which must be the Kind of an emitter in the effect. They may be equal.
	Between [2]string
	// Become is the product of each: nothing if it is empty, the unchanged particle if it is the particle's own kind,
	// and otherwise one particle of the effect's first emitter of that kind.
	Become [2]string
	// Distance is the maximum distance at which two particles touch.
	Distance float32
	// Chance is the probability of a reaction in each 1/60 s of contact.
	Chance float32
	// Report adds an [Event] for each reaction.
	Report bool
}

// kindGroup is the emitters with physics that have one Kind, in all systems.
type kindGroup struct {
	emitters []*emitter
	// In the current step, these locate the group in the tracked particles and in interactionPlanner.origins.
	indices                reaction.IndexRange
	firstOrigin, endOrigin int
}

func (k *kindGroup) hasSubEmitter() bool {
	return slices.ContainsFunc(k.emitters, (*emitter).isSubEmitter)
}

// findSteppedEmitter returns the first emitter that has slots in the current step. indices.Count must be above 0.
func (k *kindGroup) findSteppedEmitter() *emitter {
	return k.emitters[slices.IndexFunc(k.emitters, (*emitter).hasStepSlots)]
}

// activeReaction is a [Reaction] of a running effect.
type activeReaction struct {
	Reaction
	// Reactions with the same settings have the same rule.ID, and at most one of them runs in a step.
	rule        reaction.Rule
	isDuplicate bool // of an earlier reaction
	isEnabled   bool // in the current step
	effectIndex int  // in Effect.Reactions
	// primaryEmitter is the effect's first emitter of kind Between[0].
	// The reaction uses its seed, and its clock in the steps that include it.
	primaryEmitter *emitter
	// For each side, kinds has the reactants, and products has the emitter that replaces them, or nil.
	kinds    [2]*kindGroup
	products [2]*emitter
}

// reactionSide is the side of a reaction whose consumed particles spawn a product.
type reactionSide struct {
	*activeReaction
	side int
}

// newActiveReaction registers the reaction with those of its effect's emitters that are its products.
func newActiveReaction(settings Reaction, effectIndex int, emitters []*emitter) *activeReaction {
	findByKind := func(kind string) *emitter {
		return emitters[slices.IndexFunc(emitters, func(em *emitter) bool { return em.Kind == kind })]
	}
	rule := reaction.Rule{Distance: settings.Distance, Chance: settings.Chance, IsReported: settings.Report}
	r := &activeReaction{
		Reaction:       settings,
		rule:           rule,
		effectIndex:    effectIndex,
		primaryEmitter: findByKind(settings.Between[0]),
	}
	for side, productKind := range settings.Become {
		r.rule.Consumes[side] = productKind != settings.Between[side]
		if r.rule.Consumes[side] && productKind != "" {
			product := findByKind(productKind)
			product.sourceReactions = append(product.sourceReactions, reactionSide{r, side})
			r.products[side] = product
		}
	}
	return r
}

// hasEnded reports whether the primary emitter or a product is closed.
func (r *activeReaction) hasEnded() bool {
	isClosed := func(em *emitter) bool { return em != nil && em.isClosed }
	return r.primaryEmitter.isClosed || isClosed(r.products[0]) || isClosed(r.products[1])
}

// hasScheduledProducts reports whether the current step includes the reaction's products.
func (r *activeReaction) hasScheduledProducts() bool {
	isMissing := func(em *emitter) bool { return em != nil && !em.step.isScheduled }
	return !isMissing(r.products[0]) && !isMissing(r.products[1])
}

// newTask returns the reaction's work in the current step, if it has any.
func (r *activeReaction) newTask() (task reaction.Task, ok bool) {
	if !r.isEnabled || r.kinds[0].indices.Count == 0 || r.kinds[1].indices.Count == 0 {
		return task, false
	}
	clockEmitter := r.primaryEmitter
	if !clockEmitter.step.isScheduled { // its clock is stopped, as while another system prewarms
		clockEmitter = r.kinds[0].findSteppedEmitter()
	}
	// The path of a particle that an event has spawned starts in the previous step.
	lookbackSeconds := clockEmitter.step.seconds
	if r.kinds[0].hasSubEmitter() || r.kinds[1].hasSubEmitter() {
		lookbackSeconds += shader.MaxPhysicsStepSeconds
	}
	return reaction.Task{
		Rule:            r.rule,
		Ranges:          [2]reaction.IndexRange{r.kinds[0].indices, r.kinds[1].indices},
		StepSeconds:     clockEmitter.step.seconds,
		LookbackSeconds: lookbackSeconds,
		ClockSeconds:    clockEmitter.clock.Seconds,
		Salt:            r.primaryEmitter.deriveSalt(r.effectIndex),
		CountersIndex:   r.kinds[r.rule.InitiatorSide()].findSteppedEmitter().step.entry.CountersIndex,
	}, lookbackSeconds != 0
}

// reactionRegistry groups the emitters with physics by Kind, and binds the reactions to those groups.
// Its fields are current after update.
type reactionRegistry struct {
	emitters  []*emitter   // sorted by Kind, so each group is contiguous
	groups    []*kindGroup // in the same order
	reactions []*activeReaction
	isDirty   bool
}

// checkCapacity returns an error if adding reactions would exceed maxReactions.
func (rr *reactionRegistry) checkCapacity(reactions []Reaction) error {
	if len(reactions) == 0 {
		return nil
	}
	distinct := map[Reaction]bool{}
	for _, r := range rr.reactions {
		distinct[r.Reaction] = true
	}
	for _, r := range reactions {
		distinct[r] = true
	}
	if len(distinct) > maxReactions {
		return fmt.Errorf("Reactions: the engine would have %d distinct reactions, expected at most %d",
			len(distinct), maxReactions)
	}
	return nil
}

func (rr *reactionRegistry) add(emitters []*emitter, reactions []*activeReaction) {
	for _, em := range emitters {
		if em.needsPhysics {
			rr.emitters = append(rr.emitters, em)
			rr.isDirty = true
		}
	}
	rr.reactions = append(rr.reactions, reactions...)
}

// update removes the closed emitters and their reactions, and rebuilds the groups.
func (rr *reactionRegistry) update() {
	if !rr.isDirty {
		return
	}
	rr.isDirty = false
	rr.emitters = slices.DeleteFunc(rr.emitters, func(em *emitter) bool { return em.isClosed })
	slices.SortStableFunc(rr.emitters, func(a, b *emitter) int { return cmp.Compare(a.Kind, b.Kind) })
	rr.groups = nil
	groupsByKind := map[string]*kindGroup{}
	getOrAddGroup := func(kind string) *kindGroup {
		if groupsByKind[kind] == nil {
			groupsByKind[kind] = new(kindGroup)
			rr.groups = append(rr.groups, groupsByKind[kind])
		}
		return groupsByKind[kind]
	}
	for _, em := range rr.emitters {
		em.kindGroup = getOrAddGroup(em.Kind)
		em.kindGroup.emitters = append(em.kindGroup.emitters, em)
	}

	for _, r := range rr.reactions {
		r.isEnabled = false // also for those that end now, which their products may still list
	}
	rr.reactions = slices.DeleteFunc(rr.reactions, (*activeReaction).hasEnded)
	ids := map[Reaction]uint32{}
	for _, r := range rr.reactions {
		r.isDuplicate = ids[r.Reaction] != 0
		if !r.isDuplicate {
			ids[r.Reaction] = uint32(len(ids) + 1)
		}
		r.rule.ID = ids[r.Reaction]
		r.kinds = [2]*kindGroup{getOrAddGroup(r.Between[0]), getOrAddGroup(r.Between[1])}
	}
}

// enableReactions selects, among reactions with the same settings, the first that can run in the current step.
// While one system prewarms, that may be a later one.
func (rr *reactionRegistry) enableReactions() {
	isSelected := [maxReactions + 1]bool{0: true} // the ID is 0 until the first update
	for _, r := range rr.reactions {
		r.isEnabled = !isSelected[r.rule.ID] && r.hasScheduledProducts()
		if r.isEnabled {
			isSelected[r.rule.ID] = true
		}
	}
}

// countKindlessSlots returns the number of tracked slots in the current step that have no Kind. They come first.
func (rr *reactionRegistry) countKindlessSlots() int {
	if len(rr.emitters) > 0 && rr.emitters[0].Kind == "" {
		return rr.groups[0].indices.Count
	}
	return 0
}

// forEachInvolved calls visit for the products and the reactants of each reaction in which em's particles take part.
func (rr *reactionRegistry) forEachInvolved(em *emitter, visit func(*emitter)) {
	for _, r := range rr.reactions {
		if r.isDuplicate || !slices.Contains(r.kinds[:], em.kindGroup) {
			continue
		}
		for side, group := range r.kinds {
			if product := r.products[side]; product != nil {
				visit(product)
			}
			for _, reactant := range group.emitters {
				visit(reactant)
			}
		}
	}
}
