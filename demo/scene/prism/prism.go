// Package prism is a game of three light-beam puzzles under fog of war. Without input, it solves them automatically.
package prism

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/view"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "prism",
		Help: "drag: move    scroll: rotate",
		Settings: []scene.Setting{
			{Name: "level", Value: 1, Min: 1, Max: float64(len(levels))},
			{Name: "fog", Value: 0.3, Min: 0, Max: 1.5},
		},
		Start: start,
	}
}

const (
	idleTimeoutSeconds    = 20 // from the player's last move until the automatic solver resumes
	nextLevelDelaySeconds = 3
	pickRadius            = 55
)

// Layer depths.
const (
	worldZ = iota
	fogOfWarZ
	foregroundZ
)

type state struct {
	setup   *scene.Setup
	sprites sprites
	mist    fog.Fog

	board            *board
	levelIndex       int
	lastLevelSetting float64 // detects a change of the slider
	solvedSeconds    float64

	dragged     *piece
	dragOffset  engine.Vec // from the mouse to the dragged piece
	idleSeconds float64
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	builder := art.NewBuilder(e)
	return newState(builder, setup).draw, builder.Err()
}

func newState(builder *art.Builder, setup *scene.Setup) *state {
	mist := fog.Mist()
	mist.Gaps = 0.25
	mist.ScaleA, mist.ScaleB = 6, 9
	mist.Speed = 0.2
	mist.Wind = engine.V(9, -3)
	return &state{setup: setup, sprites: newSprites(builder), mist: mist, idleSeconds: idleTimeoutSeconds}
}

func (s *state) loadLevel(e *engine.Engine, index int) {
	if s.board != nil {
		s.board.close()
	}
	s.board = newBoard(e, &s.sprites)
	s.levelIndex = index % len(levels)
	s.dragged = nil
	s.solvedSeconds = 0
	levels[s.levelIndex].build(s.board)
}

// pickPiece returns the dragged piece, or else the first piece under the mouse, or nil.
func (s *state) pickPiece(mouse engine.Vec, isMouseInside bool) *piece {
	if s.dragged != nil || !isMouseInside {
		return s.dragged
	}
	for _, p := range s.board.pieces {
		if p.position.Sub(mouse).Len() < pickRadius {
			return p
		}
	}
	return nil
}

// handleInput highlights the piece under the mouse, and drags and rotates it.
func (s *state) handleInput(f *engine.Frame, in *input.State) {
	s.idleSeconds += f.Step()
	mouse := f.Camera.ToWorld(in.Mouse)
	picked := s.pickPiece(mouse, in.MouseInside)
	if picked == nil {
		return
	}
	engine.Circle{Center: picked.position, Radius: pickRadius, Stroke: 1.5, Paint: newPaint(0xffffff40)}.Draw(f)

	if in.Pressed(input.MouseLeft) {
		s.dragged = picked
		s.dragOffset = picked.position.Sub(mouse)
	} else if !in.Held(input.MouseLeft) {
		s.dragged = nil
	}
	if s.dragged == nil && in.Wheel[1] == 0 {
		return
	}
	s.idleSeconds = 0
	position := picked.position
	if s.dragged != nil {
		position = mouse.Add(s.dragOffset)
	}
	picked.setPose(position, picked.angle+in.Wheel[1]*math.Pi/120)
}

// autoSolve advances the first piece that is not in its solution pose.
func (s *state) autoSolve(dt float32) {
	for _, p := range s.board.pieces {
		if p.computePoseError() > 0 {
			p.moveTowardSolution(dt)
			return
		}
	}
}

func (s *state) update(f *engine.Frame, in *input.State) {
	levelSetting := math.Round(s.setup.Value("level"))
	if levelSetting != s.lastLevelSetting {
		s.lastLevelSetting = levelSetting
		s.loadLevel(f.Engine(), int(levelSetting)-1)
	} else if s.solvedSeconds > nextLevelDelaySeconds {
		s.loadLevel(f.Engine(), s.levelIndex+1)
	}
	s.handleInput(f, in)
	if s.idleSeconds >= idleTimeoutSeconds {
		s.autoSolve(float32(f.Step()))
	}
	s.board.update(f)
	if s.board.isSolved() {
		s.solvedSeconds += f.Step()
	}
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	view.FitDesignArea(f)
	f.Layer.Z = foregroundZ // for the highlight that handleInput draws
	s.update(f, in)

	f.Layer.Z = worldZ
	light.Ambient{Color: engine.RGB(0x586488)}.Draw(f)
	s.sprites.floor.Draw(f)
	s.mist.Density = s.setup.Value32("fog")
	s.mist.Draw(f)
	s.board.draw(f)

	f.Layer.Z = fogOfWarZ
	s.board.fogOfWar.Draw(f)

	f.Layer.Z = foregroundZ
	caption := levels[s.levelIndex].hint
	if s.solvedSeconds > 0 {
		caption = "Solved"
	}
	engine.Text{
		Text: caption, Size: 19, Position: engine.V(0, 340), Origin: engine.V(0.5, 0.5), Paint: newPaint(0xc8d0e8ff),
	}.Draw(f)
}
