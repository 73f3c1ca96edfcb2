package village

import (
	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/burn"
)

// burnSeconds is the time that a house takes to burn down.
const burnSeconds = 16

type house struct {
	position  engine.Vec
	roofs     []engine.Sprite // an optional wing, then the main roof
	neighbors []*house        // those that a fire can spread to

	fire         *burn.Fire
	burnProgress float32 // from 0 to 1
	heat         float32 // received from neighbors; the house ignites above 1
	isBurning    bool
	isDoused     bool // the player extinguished it, so heat does not ignite it again
}

func (h *house) mainRoof() *engine.Sprite { return &h.roofs[len(h.roofs)-1] }

func (h *house) reset() {
	h.burnProgress = 0
	h.heat = 0
	h.isBurning = false
	h.isDoused = false
}

func (h *house) toggleFire() {
	h.isDoused = h.isBurning
	h.isBurning = !h.isBurning
}

// heatNeighbors adds the heat of exposureSeconds to each neighbor, in inverse proportion to its distance.
func (h *house) heatNeighbors(exposureSeconds float32) {
	for _, neighbor := range h.neighbors {
		neighbor.heat += h.fire.Flame * exposureSeconds * 26 / neighbor.position.Sub(h.position).Len()
		if neighbor.heat > 1 && !neighbor.isDoused {
			neighbor.isBurning = true
		}
	}
}

// updateFlame applies burnProgress to the fire effect. The flame of a doused house fades out within a second.
func (h *house) updateFlame(dt float32) {
	fadedFlame := max(h.fire.Flame-dt, 0)
	h.fire.SetProgress(h.burnProgress)
	if !h.isBurning {
		h.fire.Flame = fadedFlame
	}
}

// draw draws the house. snowCover is from 0 to 1.
func (h *house) draw(f *engine.Frame, s *sprites, snowCover float32) {
	for _, roof := range h.roofs {
		if h.fire.Dissolve > 0 {
			ruin := alignSprite(s.ruin, &roof, 1.1)
			ruin.Draw(f)
		}
		shadow := alignSprite(s.roofShadow, &roof, 1.35)
		shadow.Position = shadow.Position.Add(engine.V(12, 14))
		shadow.Color.A = 1 - h.fire.Dissolve
		shadow.Draw(f)
	}

	if h.burnProgress > 0 {
		f.Layer.Z = fireZ
	}
	h.fire.Draw(f, h.roofs...)
	if snowCover > 0.1 && h.burnProgress < 0.1 { // Snow melts in the first tenth of the fire.
		for _, roof := range h.roofs {
			snow := alignSprite(s.roofSnow, &roof, 1)
			snow.Color.A = art.Smoothstep(snowCover, 0.1, 0.8) * (1 - 10*h.burnProgress)
			snow.Draw(f)
		}
	}
	f.Layer.Z = groundZ
}
