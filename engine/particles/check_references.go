package particles

import (
	"maps"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/validate"
)

// This file checks the settings that relate one element of an Effect to another.

func (effect *Effect) checkLiquidSizes() error {
	var firstLiquid *Emitter
	for i := range effect.Emitters {
		e := &effect.Emitters[i]
		switch {
		case !e.isLiquid():
		case firstLiquid == nil:
			firstLiquid = e
		case e.Size != firstLiquid.Size:
			return validate.InList(emitterList, i, check(validate.Violation("Size",
				"is %v, expected %v: it must be the same for every liquid", e.Size[0], firstLiquid.Size[0])))
		}
	}
	return nil
}

func (effect *Effect) checkParents() error {
	// Names need not be unique, so the count of pairs could be quadratic in the count of emitters.
	const maxPairCount = 1 << 16
	byName := effect.groupEmitters(func(e *Emitter) string { return e.Name })
	pairCount := 0
	for i := range effect.Emitters {
		child := &effect.Emitters[i]
		if child.Parent == "" {
			continue
		}
		err := child.checkParent(byName)
		pairCount += len(byName[child.Parent])
		if err == nil && pairCount > maxPairCount {
			err = check(validate.Violation("Parent",
				"brings the count of parent-child pairs to %d, expected at most %d", pairCount, maxPairCount))
		}
		if err != nil {
			return validate.InList(emitterList, i, err)
		}
	}
	return nil
}

func (e *Emitter) checkParent(byName emitterGroups) error {
	for _, parent := range byName[e.Parent] {
		err := check(
			validate.Require("Parent", parent.Space == World, "must be in world space"),
			validate.Require("Parent", !parent.hasOrbit(), "cannot orbit: an orbit only offsets where it is drawn"),
			validate.Require("On", e.On != Hit || parent.collides(), "is hit, so its parent needs a collision"),
		)
		if err != nil {
			return err
		}
	}
	return check(byName.checkReference("Parent", e.Parent, "name"))
}

func (effect *Effect) checkReactions() error {
	byKind := effect.groupEmitters(func(e *Emitter) string { return e.Kind })
	for i := range effect.Reactions {
		if err := effect.Reactions[i].check(byKind); err != nil {
			return validate.InList(reactionList, i, err)
		}
	}
	return nil
}

func (r *Reaction) check(byKind emitterGroups) error {
	for side, product := range r.Become {
		err := check(byKind.checkReference("Between", r.Between[side], "kind"))
		if err == nil && product != "" {
			err = check(byKind.checkReference("Become", product, "kind"))
		}
		if err != nil {
			return err
		}
	}
	return check(
		validate.InRange("Distance", r.Distance, 0.01, 1e6),
		validate.InRange("Chance", r.Chance, 0, 1),
	)
}

// emitterGroups holds an effect's emitters by Name or by Kind. The empty string is never a key.
type emitterGroups map[string][]*Emitter

func (effect *Effect) groupEmitters(getKey func(*Emitter) string) emitterGroups {
	groups := emitterGroups{}
	for i := range effect.Emitters {
		e := &effect.Emitters[i]
		if key := getKey(e); key != "" {
			groups[key] = append(groups[key], e)
		}
	}
	return groups
}

// checkReference requires key, the value of field, to be a key of g. keyType is "name" or "kind", for the error.
func (g emitterGroups) checkReference(field, key, keyType string) validate.Rule {
	const problem = "has %.60q, which is no emitter's %s: "
	switch {
	case g[key] != nil:
		return validate.Rule{}
	case len(g) == 0:
		return validate.Violation(field, problem+"none has a %[2]s", key, keyType)
	}
	validKeys := strings.Join(slices.Sorted(maps.Keys(g)), ", ")
	return validate.Violation(field, problem+"they have %.200s", key, keyType, validKeys)
}
