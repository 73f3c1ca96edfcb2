// Command ebitengame is an Ebitengine game that uses Brume for lighting, fog, particles and color grading. By
// default, it sends each frame through Brume. With -layers, it receives the effects and the light as separate layers,
// and composites them itself.
package main

import (
	"flag"
	"image"
	"image/color"
	"log"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

const screenWidth, screenHeight = 960, 540

var (
	walls      = []image.Rectangle{image.Rect(120, -80, 160, 80), image.Rect(-260, 100, -60, 130)}
	floorColor = color.RGBA{0x90, 0x98, 0x88, 0xff}
	wallColor  = color.RGBA{0xc0, 0x70, 0x50, 0xff}
)

type game struct {
	effects      *effectRenderer
	usesLayers   bool
	tickCount    int
	cameraCenter image.Point // in world coordinates
	drawErr      error       // Draw cannot return an error, so the next Update does
}

func (g *game) Update() error {
	g.tickCount++
	g.cameraCenter.X = int(40 * math.Sin(float64(g.tickCount)/90))
	g.effects.advanceTime(1 / float64(ebiten.TPS()))
	return g.drawErr
}

func (g *game) Draw(screen *ebiten.Image) {
	screen.Fill(floorColor)
	worldToScreen := image.Pt(screenWidth/2, screenHeight/2).Sub(g.cameraCenter)
	for _, wall := range walls {
		screen.SubImage(wall.Add(worldToScreen)).(*ebiten.Image).Fill(wallColor)
	}
	if g.usesLayers {
		g.drawErr = g.effects.compositeLayers(screen, g.cameraCenter)
	} else {
		g.drawErr = g.effects.postProcess(screen, g.cameraCenter)
	}
}

func (g *game) Layout(int, int) (int, int) { return screenWidth, screenHeight }

func main() {
	usesLayers := flag.Bool("layers", false, "composite the effects and the light in Ebitengine")
	flag.Parse()
	if err := run(*usesLayers); err != nil {
		log.Fatal(err)
	}
}

func run(usesLayers bool) error {
	effects, err := newEffectRenderer(screenWidth, screenHeight, walls)
	if err != nil {
		return err
	}
	defer effects.close()
	ebiten.SetWindowTitle("Ebitengine")
	ebiten.SetWindowSize(screenWidth, screenHeight)
	return ebiten.RunGame(&game{effects: effects, usesLayers: usesLayers})
}
