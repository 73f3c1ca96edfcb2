// Package overlay draws the gallery's user interface over a scene: the settings panel, the key bindings and notices.
package overlay

import "github.com/brume-engine/brume/engine"

const (
	backgroundRGBA = 0x0c0e16f0
	textRGB        = 0xf0f0f4
	dimTextRGB     = 0x9098a8
	accentRGB      = 0xffb060
	trackRGB       = 0x384050
)

// The two columns of the key binding table. Their lines correspond.
const (
	keyNames   = "Page Down, or ]\nPage Up, or [\nP\n.\nF12\nF3\nTab\nF11\nH, or F1\nEscape\ndrop a file"
	keyActions = "next scene\nprevious scene\npause\nstep one frame\nsave a screenshot\nshow the debug view\n" +
		"hide the panel\ntoggle fullscreen\nshow these keys\nquit\nopen it"
)

func drawBackground(overlay *engine.Frame, center, size engine.Vec) {
	engine.Rect{Center: center, Size: size, Rounding: 8, Color: engine.RGBA(backgroundRGBA)}.Draw(overlay)
}

// DrawKeyBindings lists the gallery's key bindings in the center of the view.
func DrawKeyBindings(f *engine.Frame) {
	overlay := f.Overlay()
	center := overlay.Camera.Size().Mul(0.5)
	names := engine.Text{
		Text:     keyNames,
		Size:     17,
		Position: center.Sub(engine.V(170, 0)),
		Origin:   engine.V(0, 0.5),
		Color:    engine.RGB(accentRGB),
	}
	actions := names
	actions.Text = keyActions
	actions.Position = center.Sub(engine.V(10, 0))
	actions.Color = engine.RGB(textRGB)

	drawBackground(overlay, center, engine.V(400, names.Measure(f.Engine())[1]+48))
	names.Draw(overlay)
	actions.Draw(overlay)
}

// DrawNotice shows one line of text near the bottom of the view.
func DrawNotice(f *engine.Frame, notice string) {
	overlay := f.Overlay()
	viewSize := overlay.Camera.Size()
	text := engine.Text{
		Text:     notice,
		Size:     15,
		Position: engine.V(viewSize[0]/2, viewSize[1]-32),
		Origin:   engine.V(0.5, 0.5),
		Color:    engine.RGB(textRGB),
	}
	drawBackground(overlay, text.Position, text.Measure(f.Engine()).Add(engine.V(28, 16)))
	text.Draw(overlay)
}
