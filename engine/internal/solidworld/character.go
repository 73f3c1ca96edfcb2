package solidworld

import (
	"cmp"
	"math"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// CharacterParams holds the fields of solid.Character that a slide does not change.
type CharacterParams struct {
	Size         engine.Vec
	Radius       float32
	Filter       Filter
	IsTopDown    bool
	Up           engine.Vec
	MaxSlope     float32
	SnapDistance float32
}

// computeMinFloorCosine adds a margin, so that a slope of exactly MaxSlope is a floor despite rounding.
func (p *CharacterParams) computeMinFloorCosine() float64 {
	return math.Cos(float64(cmp.Or(p.MaxSlope, math.Pi/4)) + 0.01)
}

// Character is the state of a kinematic character between slides.
type Character struct {
	// Position is the center of the hull. The caller sets it before each slide.
	Position engine.Vec

	// The results of the last slide.
	Contacts  []Contact
	Floor     Contact // its Body is nil in the air
	IsCrushed bool

	lastSlide slideResult
	velocity  vec64.Vec // the latest nonzero velocity of the solver
	// isDropping is set while the character falls through the one-way platforms that it touches.
	isDropping bool
	// dropPlatform is the platform that it is dropping through but has not yet penetrated. A platform that slopes or
	// descends separates from the character first.
	dropPlatform *Body
	// crushingBody is the body whose motion crushed it. The character still overlaps that one after it stops.
	crushingBody *Body
}

// slideResult is the state that a slide passes on to the next one.
type slideResult struct {
	world      *World    // nil before the first slide
	slideCount uint64    // World.slideCount after the slide
	position   vec64.Vec // unrounded, so that small steps accumulate far from the origin
}

// ContactKind is solid.ContactKind.
type ContactKind uint8

// The kinds of contact.
const (
	Wall ContactKind = iota
	Floor
	Ceiling
)

// Contact is solid.Contact: a surface that stopped, pushed or carried a character.
type Contact struct {
	Body   *Body
	Point  engine.Vec
	Normal engine.Vec
	Kind   ContactKind
	Motion engine.Vec
}

// IsOnFloor reports whether the last slide ended on a floor.
func (c *Character) IsOnFloor() bool { return c.Floor.Body != nil }

// DropThrough lets the character fall through the one-way platforms that it stands on.
func (c *Character) DropThrough() {
	c.isDropping = true
	if c.IsOnFloor() {
		c.dropPlatform = c.Floor.Body
	}
}

// MoveAndSlide moves c by step, together with the bodies' motion since its previous slide. It returns an error if it
// stops at the iteration limit.
func (w *World) MoveAndSlide(c *Character, params *CharacterParams, step engine.Vec) error {
	return w.solver.run(w, c, params, vec64.FromVec32(step))
}

// SlideCircle is [World.MoveAndSlide] for a top-down circle whose state the world caches, keyed by its center and
// radius. It returns the new center.
func (w *World) SlideCircle(center, step engine.Vec, radius float32, blocks Blocks) (engine.Vec, error) {
	cache := &w.slideCache
	c := &cache.character
	*c = Character{Position: center, Contacts: c.Contacts, lastSlide: cache.find(slideKey{center, radius})}
	params := CharacterParams{Radius: radius, Filter: Filter{Blocks: blocks}, IsTopDown: true}
	err := w.MoveAndSlide(c, &params, step)
	cache.store(slideKey{c.Position, radius}, c.lastSlide)
	return c.Position, err
}

// slideCacheSize is the minimum number of results that a slideCache retains.
const slideCacheSize = 4096

// slideCache holds the results of recent calls of SlideCircle. When current is full, it replaces previous.
type slideCache struct {
	current, previous map[slideKey]slideResult
	character         Character // scratch memory of SlideCircle
}

type slideKey struct {
	center engine.Vec
	radius float32
}

func (c *slideCache) find(key slideKey) slideResult {
	if result, found := c.current[key]; found {
		return result
	}
	return c.previous[key]
}

func (c *slideCache) store(key slideKey, result slideResult) {
	if c.current == nil {
		c.current = make(map[slideKey]slideResult, slideCacheSize)
		c.previous = make(map[slideKey]slideResult, slideCacheSize)
	}
	if len(c.current) == slideCacheSize {
		c.current, c.previous = c.previous, c.current
		clear(c.current)
	}
	c.current[key] = result
}
