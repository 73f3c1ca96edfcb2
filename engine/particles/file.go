package particles

import (
	"errors"
	"io/fs"
	"reflect"

	"github.com/brume-engine/brume/internal/effectfile"
	"github.com/brume-engine/brume/internal/validate"
)

// maxFileSolids is the limit on the [[solid]] tables of one file.
const maxFileSolids = 4096

// Load reads and checks an effect file that has only emitters, reactions, forces and solids. The textures that it
// references are read from fsys too. It needs no device. An error has the file name, the line number and the cause.
//
// Package effect loads files that also have lights, fog, water and the other effects.
func Load(fsys fs.FS, name string) (Effect, error) {
	var effect Effect
	root, err := effectfile.Decode(fsys, name, NewFileSchema(&effect))
	if err != nil {
		return Effect{}, err
	}
	if len(effect.Emitters) == 0 {
		return Effect{}, root.Errorf("", "there is no [[emitter]]")
	}
	return effect, nil
}

// NewFileSchema returns the particle tables of the effect-file format, set up to decode into effect.
// It lets package effect read them in the same pass as its own tables. Programs call [Load].
func NewFileSchema(effect *Effect) effectfile.Schema {
	d := &fileDecoder{effect: effect, tables: map[string][]*effectfile.Table{}}
	return effectfile.Schema{
		Arrays: []effectfile.TableArray{
			// Forces come first, because they change an emitter's default Response.
			{Key: "force", MaxCount: maxForces, Decode: d.decodeForce},
			{Key: "emitter", MaxCount: maxEmitterCount, Decode: d.decodeEmitter, Element: reflect.TypeFor[Emitter]()},
			{Key: "reaction", MaxCount: maxReactions, Decode: d.decodeReaction},
			{Key: "solid", MaxCount: maxFileSolids, Decode: d.decodeSolid},
		},
		Finish: d.checkEffect,
	}
}

// fileDecoder appends the tables of one file to an Effect.
type fileDecoder struct {
	effect *Effect
	// tables holds the source of each element of effect, by the name of its slice, to locate errors.
	tables map[string][]*effectfile.Table
}

func (d *fileDecoder) decodeEmitter(table *effectfile.Table) error {
	e := Plain()
	if err := table.Decode(&e); err != nil {
		return err
	}
	// Some defaults depend on other keys.
	if !table.Has("collision") && (table.Has("bounce") || table.Has("friction")) {
		e.Collision = Bounce
	}
	if len(d.effect.Forces) > 0 && e.Space == World && !table.Has("response") {
		e.Response = 1
	}
	if e.Phase == Gas && !table.Has("drag") {
		e.Drag = 1
	}
	// In Go a Pool of 0 means no limit, but in a file it would read as no particles.
	if e.Pool < 1 && table.Has("pool") {
		return table.Errorf("pool", "pool is %d, expected at least 1; leave it out for a pool that grows", e.Pool)
	}
	d.effect.Emitters = append(d.effect.Emitters, e)
	d.tables[emitterList] = append(d.tables[emitterList], table)
	return checkKeysApply(table, &e)
}

// checkKeysApply rejects a key that has no effect on e. Effect.Check cannot do so for these keys, because their
// defaults are not zero.
func checkKeysApply(table *effectfile.Table, e *Emitter) error {
	bounces := e.Collision == Bounce
	for _, rule := range []struct {
		keys        []string
		applies     bool
		requirement string
	}{
		{[]string{"on", "count", "chance"}, e.Parent != "", "a parent"},
		{[]string{"bounce"}, bounces && e.Phase == Dust, `dust whose collision is "bounce"`},
		{[]string{"friction"}, bounces && e.Phase != Gas, `dust or liquid whose collision is "bounce"`},
		{[]string{"agitation"}, e.Phase == Gas, `phase = "gas"`},
		{[]string{"viscosity", "depth", "foam"}, e.Phase == Liquid, `phase = "liquid"`},
		{[]string{"stain_size"}, e.Stain.A > 0, "a stain"},
		{[]string{"light_radius", "burn"}, e.Light > 0, "a light above 0"},
	} {
		for _, key := range rule.keys {
			if !rule.applies && table.Has(key) {
				return table.Errorf(key, "%s needs %s", key, rule.requirement)
			}
		}
	}
	return nil
}

func (d *fileDecoder) decodeReaction(table *effectfile.Table) error {
	reaction := Reaction{Distance: 6, Chance: 1}
	if err := table.Decode(&reaction); err != nil {
		return err
	}
	d.effect.Reactions = append(d.effect.Reactions, reaction)
	d.tables[reactionList] = append(d.tables[reactionList], table)
	return nil
}

func (d *fileDecoder) decodeForce(table *effectfile.Table) error {
	defaults := Plain()
	force := Force{EddySize: defaults.EddySize, EddyRate: defaults.EddyRate}
	if err := table.Decode(&force); err != nil {
		return err
	}
	d.effect.Forces = append(d.effect.Forces, force)
	d.tables[forceList] = append(d.tables[forceList], table)
	return nil
}

func (d *fileDecoder) decodeSolid(table *effectfile.Table) error {
	var settings effectfile.ShapeSettings
	if err := table.Decode(&settings); err != nil {
		return err
	}
	shape, err := settings.BuildShape(table)
	if err != nil {
		return err
	}
	d.effect.Solids = append(d.effect.Solids, shape)
	return nil
}

// checkEffect applies the rules of Effect.Check, and reports a violation at its key in the file.
func (d *fileDecoder) checkEffect() error {
	err := d.effect.checkElements()
	if fieldErr, ok := errors.AsType[*validate.FieldError](err); ok {
		return d.tables[fieldErr.List][fieldErr.Index].LocateError(err)
	}
	return err
}
