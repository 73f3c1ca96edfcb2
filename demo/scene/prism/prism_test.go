package prism

import (
	"testing"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// runFunc simulates the scene for a duration at 10 frames per second, and returns the last frame's camera.
type runFunc func(seconds float64, in *input.State) engine.Camera

func startScene(t *testing.T) (*state, runFunc) {
	t.Helper()
	e := NewEngine(t, engine.Options{Width: 320, Height: 180})
	s := newState(art.NewBuilder(e), Must(New().NewSetup(nil))(t))
	return s, func(seconds float64, in *input.State) (camera engine.Camera) {
		for range int(seconds * 10) {
			f := e.Begin(0.1)
			s.draw(f, in)
			camera = f.Camera
			f.Hidden = true
			RequireNoError(t, f.End())
			in.Advance()
		}
		return camera
	}
}

func TestAutoSolveCompletesEveryLevel(t *testing.T) {
	const timeoutSeconds = 16
	s, run := startScene(t)
	for levelIndex := range levels {
		for seconds := 0; s.levelIndex == levelIndex; seconds++ {
			if seconds == timeoutSeconds {
				t.Fatalf("level %d is not solved after %d seconds", levelIndex+1, timeoutSeconds)
			}
			run(1, new(input.State))
		}
	}
}

func TestInputDragsPieceAlongTrackAndRotatesIt(t *testing.T) {
	s, run := startScene(t)
	s.idleSeconds = 0
	in := &input.State{MouseInside: true}
	camera := run(3, in)
	mirror := s.board.pieces[0]
	initialAngle := mirror.angle

	in.Mouse = camera.ToPixels(mirror.position)
	in.Set(input.MouseLeft, true)
	run(0.1, in)
	in.Mouse = camera.ToPixels(engine.V(-280, -100))
	in.Wheel[1] = 2
	run(0.1, in)

	if actual, expected := mirror.solid.Position(), engine.V(-280, -170); actual.Sub(expected).Len() > 0.01 {
		t.Errorf("position: got %v, expected %v", actual, expected)
	}
	if actual := mirror.solid.Angle(); actual <= initialAngle {
		t.Errorf("angle: got %v, expected more than %v", actual, initialAngle)
	}
	if s.board.isSolved() {
		t.Error("got a solved level, expected an unsolved one")
	}
}
