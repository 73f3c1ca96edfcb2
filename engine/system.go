package engine

import "github.com/brume-engine/brume/gpu/graph"

// System is the state of an effect that persists between frames, such as all of an engine's particles.
//
// [Frame.End] runs these phases in order. A system takes part in a phase by implementing its interface. Within a
// phase, systems run in creation order, so a system runs after those that its constructor obtains.
//
//  1. [FrameBeginner]
//  2. [PreStepper]
//  3. [Stepper]
//  4. [PostStepper]
//  5. [ViewPreparer], and then each [Drawer], for each view
//  6. [FrameEnder]
type System interface {
	// Close frees the system when its engine closes.
	Close()
}

// FrameBeginner is a [System] that updates CPU state which other systems read, as solids do.
type FrameBeginner interface {
	// BeginFrame is called after the program's last call on the frame. It may call [Engine.Submit].
	// seconds is the frame's time step, and is zero during a pause.
	BeginFrame(seconds float64)
}

// PreStepper is a [System] with work that needs submissions of its own, such as prewarming.
type PreStepper interface {
	// PreStep is called after every BeginFrame. It is the last hook that may call [Engine.Submit].
	PreStep(seconds float64)
}

// Stepper is a [System] with a simulation, which advances whether or not any view shows it.
type Stepper interface {
	// Step declares the passes that advance the system by seconds.
	Step(g *graph.Graph, seconds float64)
}

// PostStepper is a [System] that consumes the results of other systems' simulations.
type PostStepper interface {
	// PostStep declares passes that run after those of every Step.
	PostStep(g *graph.Graph, seconds float64)
}

// ViewPreparer is a [System] that computes per-view textures for others to read, as lights do.
type ViewPreparer interface {
	// PrepareView is called for each visible view except overlays, before the view's items are drawn.
	PrepareView(c *Canvas)
}

// FrameEnder is a [System] with per-frame state to reset. [DrawQueue] and [PerView] need no such hook.
type FrameEnder interface {
	// EndFrame is called after the frame's submission, even if the frame failed or a callback panicked.
	EndFrame()
}

// System returns the engine's system of type S. The first call for S creates it with create.
func (e *Engine) System[S System](create func(*Engine) S) S {
	for _, system := range e.systems {
		if s, ok := system.(S); ok {
			return s
		}
	}
	s := create(e)
	e.systems = append(e.systems, s)
	return s
}

// runPhase calls run for each system that implements Hook, including those that run creates.
func runPhase[Hook any](e *Engine, run func(Hook)) {
	for i := 0; i < len(e.systems); i++ { //nolint:intrange // the length can grow
		if hook, ok := e.systems[i].(Hook); ok {
			run(hook)
		}
	}
}
