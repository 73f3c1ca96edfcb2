package water

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/particleevent"
	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/freelist"
)

// system simulates and draws all bodies and objects of one engine. In a frame:
//
//  1. BeginFrame sweeps the objects, schedules the spring steps and spawns droplets.
//  2. ConsumeEvents, in each step of the particles, runs the spring steps up to that time and adds ripples.
//  3. PostStep runs the remaining spring steps, and reads the springs back.
type system struct {
	engine   *engine.Engine
	bodies   []*Body // the open ones
	springs  springStorage
	schedule stepSchedule
	objects  objectTracker
	renderer bodyRenderer

	// stepPhase is the fixed-step accumulator: the fraction of a step by which time is ahead of the springs.
	stepPhase float64
	time      float64 // in seconds since the system's creation
}

func newSystem(e *engine.Engine) *system {
	s := &system{engine: e, springs: springStorage{allocator: freelist.New(maxSpringCount)}}
	s.renderer.springs = &s.springs
	particleevent.GetRegistry(e).Add(s)
	return s
}

// allocateSprings replaces the springs of b with count springs at rest, which opens b.
func (s *system) allocateSprings(b *Body, count int) error {
	springRange, ok := s.springs.allocator.Allocate(count, 1)
	if !ok {
		return fmt.Errorf("cannot allocate %d more springs: an engine has at most %d", count, maxSpringCount)
	}
	if b.isOpen() {
		s.springs.allocator.Free(b.springRange)
	} else {
		s.bodies = append(s.bodies, b)
	}
	b.springRange = springRange
	b.resetSprings()
	return nil
}

// removeBody frees the springs of the open body b, which closes it.
func (s *system) removeBody(b *Body) {
	s.springs.allocator.Free(b.springRange)
	b.springRange = freelist.Range{}
	s.bodies = slices.DeleteFunc(s.bodies, func(other *Body) bool { return other == b })
}

// BeginFrame precedes the particles' Step, so droplets are simulated in the frame of their splash.
func (s *system) BeginFrame(seconds float64) {
	s.schedule.reset(seconds, s.stepPhase)
	s.engine.Fail(s.objects.update(s.bodies, seconds))
	s.springs.pollReadback()

	s.stepPhase = wrapStepPhase(s.stepPhase + seconds*stepsPerSecond)
	s.time += seconds
	s.engine.Fail(s.schedule.plan(s.bodies, s.stepPhase))
	s.objects.spawnDroplets()
}

// PostStep follows the particles' Step, so the last spring steps include the ripples of that step.
func (s *system) PostStep(g *graph.Graph, _ float64) {
	if len(s.bodies) == 0 {
		return
	}
	rows := s.prepareSprings(g)
	s.declareSteps(g, rows, s.schedule.endStep)
	s.springs.declareReadback(g, rows.springCount, s.stepPhase)
}

// prepareSprings grows and initializes the spring buffers, and uploads a row for each body.
func (s *system) prepareSprings(g *graph.Graph) rowTable {
	// shaders/water/ripple.comp finds a row by a binary search for its solid.
	slices.SortFunc(s.bodies, func(a, b *Body) int {
		return cmp.Compare(solidworld.BodyOf(a.surface).ID(), solidworld.BodyOf(b.surface).ID())
	})
	return s.springs.prepare(g, s.bodies)
}

// declareSteps declares the scheduled steps before endStep that have not been declared yet.
func (s *system) declareSteps(g *graph.Graph, rows rowTable, endStep int) {
	for s.schedule.nextStep < min(endStep, s.schedule.endStep) {
		step, splashes := s.schedule.popStep()
		s.springs.declareSplashes(g, splashes)
		s.springs.declareStep(g, rows, s.bodies, step)
	}
}

func (s *system) Close() { s.springs.close() }
