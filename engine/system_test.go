package engine_test

import (
	"errors"
	"fmt"
	"image"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// callLog records the hooks that the engine calls, in order.
type callLog []string

func (l *callLog) add(call string) { *l = append(*l, call) }

// assertAndReset checks the calls since the previous reset. expected separates them with spaces.
func (l *callLog) assertAndReset(t *testing.T, expected string) {
	t.Helper()
	if actual := strings.Join(*l, " "); actual != expected {
		t.Errorf("got calls %q, expected %q", actual, expected)
	}
	*l = nil
}

// allPhasesSystem calls onCall with the name of each of its hooks.
type allPhasesSystem struct{ onCall func(hook string) }

func (s *allPhasesSystem) BeginFrame(float64)             { s.onCall("BeginFrame") }
func (s *allPhasesSystem) PreStep(float64)                { s.onCall("PreStep") }
func (s *allPhasesSystem) Step(*graph.Graph, float64)     { s.onCall("Step") }
func (s *allPhasesSystem) PostStep(*graph.Graph, float64) { s.onCall("PostStep") }
func (s *allPhasesSystem) PrepareView(*engine.Canvas)     { s.onCall("PrepareView") }
func (s *allPhasesSystem) Draw(*engine.Canvas, []int)     { s.onCall("Draw") }
func (s *allPhasesSystem) EndFrame()                      { s.onCall("EndFrame") }
func (s *allPhasesSystem) Close()                         { s.onCall("Close") }

func addAllPhasesSystem(e *engine.Engine, onCall func(hook string)) *allPhasesSystem {
	return e.System(func(*engine.Engine) *allPhasesSystem { return &allPhasesSystem{onCall} })
}

// stepOnlySystem has the two methods that the manual shows.
type stepOnlySystem struct{ log *callLog }

func (s stepOnlySystem) Step(_ *graph.Graph, seconds float64) {
	s.log.add(fmt.Sprintf("step(%v)", seconds))
}
func (s stepOnlySystem) Close() { s.log.add("close") }

func addStepOnlySystem(e *engine.Engine, log *callLog) {
	e.System(func(*engine.Engine) stepOnlySystem { return stepOnlySystem{log} })
}

func TestSystemPhasesRunInOrder(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var log callLog
	system := addAllPhasesSystem(e, log.add)
	addStepOnlySystem(e, &log)

	f := e.Begin(0.5)
	f.Queue(system, 0, 0)
	secondView := f.View(nil, image.Rect(0, 0, 8, 8))
	secondView.Queue(system, 0, 0)
	log.assertAndReset(t, "")
	RequireNoError(t, f.End())
	log.assertAndReset(t, "BeginFrame PreStep Step step(0.5) PostStep PrepareView Draw PrepareView Draw EndFrame")

	RequireNoError(t, e.Close())
	log.assertAndReset(t, "Close close")
}

func TestSystemPrepareViewSkipsHiddenViewsAndOverlays(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var log callLog
	system := addAllPhasesSystem(e, log.add)
	f := e.Begin(0)
	f.Overlay().Queue(system, 0, 0)
	f.Queue(system, 0, 0)
	f.Hidden = true
	RequireNoError(t, f.End())
	log.assertAndReset(t, "BeginFrame PreStep Step PostStep Draw EndFrame")
}

func TestSystemCreatedDuringPhaseJoinsThatPhase(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var log callLog
	addAllPhasesSystem(e, func(hook string) {
		if hook == "Step" {
			addStepOnlySystem(e, &log)
		}
	})
	RunFrames(t, e, 2, 0)
	log.assertAndReset(t, "step(0) step(0)")
}

func TestSubmitIsValidOnlyBeforeStep(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	var readback graph.Readback[string]
	defer readback.Close()
	errs := map[string]error{}
	var log callLog
	addAllPhasesSystem(e, func(hook string) {
		if hook == "EndFrame" || hook == "Close" {
			return
		}
		errs[hook] = e.Submit(func(g *graph.Graph) {
			buffer := g.TempBuffer("source", 4)
			g.FillBuffer("fill", buffer, 7)
			g.ReadBuffer(&readback, buffer, hook)
		})
		// Submit waits, so the result is available at once.
		if data, submittedIn, ok := readback.Next(); ok {
			log.add(fmt.Sprint(submittedIn, gpu.Values[uint32](data)))
		}
	})
	RunFrames(t, e, 1, 0)
	log.assertAndReset(t, "BeginFrame[7] PreStep[7]")
	RequireNoError(t, errors.Join(errs["BeginFrame"], errs["PreStep"]))
	for _, hook := range []string{"Step", "PostStep", "PrepareView"} {
		AssertErrorContains(t, errs[hook], "Engine.Submit: called after the PreStep phase")
	}
}
