package overlay

import (
	"cmp"
	"fmt"
	"image"
	"time"

	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/particles"
)

// The panel's layout, in overlay units.
const (
	panelMargin  = 12
	panelWidth   = 250
	panelPadding = 12
	fontSize     = 13
	firstRowTop  = 66
	rowHeight    = 34
	trackLeft    = panelMargin + panelPadding
	trackWidth   = panelWidth - 2*panelPadding
	trackOffsetY = 22 // from the top of a row
)

const statsInterval = time.Second / 2

// Panel shows a running scene's frame time, render scale and particle counts, and a slider for each setting.
// Tab toggles it.
type Panel struct {
	help     string
	isHidden bool

	sliders       []slider
	dragged       *slider     // nil outside a drag
	filteredInput input.State // the storage for HandleInput's result

	stats           string
	statsStart      time.Time // the start of the current averaging interval
	statsFrameCount int       // frames since statsStart
}

// NewPanel returns a panel for s, whose sliders modify setup.Settings.
func NewPanel(s *scene.Scene, setup *scene.Setup) *Panel {
	p := &Panel{help: s.Help + "\nH: keys    Page Down: next scene", statsStart: time.Now()}
	for i := range setup.Settings {
		p.sliders = append(p.sliders, slider{Setting: &setup.Settings[i]})
	}
	return p
}

func (p *Panel) height() float32 { return firstRowTop + float32(len(p.sliders))*rowHeight + 36 }

// HandleInput moves the sliders, and returns the input to pass to the scene. That input has no mouse while the mouse
// is over the panel or drags a slider.
func (p *Panel) HandleInput(f *engine.Frame, in *input.State) *input.State {
	if in.Pressed(input.Tab) {
		p.isHidden = !p.isHidden
	}
	mouse := in.Mouse.Mul(1 / f.Camera.Scale)
	isHovered := !p.isHidden && in.MouseInside && mouse[0] < panelMargin+panelWidth && mouse[1] < panelMargin+p.height()
	if isHovered && in.Pressed(input.MouseLeft) {
		row := int((mouse[1] - firstRowTop) / rowHeight)
		if mouse[1] >= firstRowTop && row < len(p.sliders) {
			p.dragged = &p.sliders[row]
		}
	}
	if p.dragged != nil {
		p.dragged.setFraction(min(max(float64(mouse[0]-trackLeft)/trackWidth, 0), 1))
	} else if !isHovered {
		return in
	}
	if !in.Held(input.MouseLeft) {
		p.dragged = nil
	}

	p.filteredInput = *in
	p.filteredInput.Set(input.MouseLeft, false)
	p.filteredInput.Advance() // clears this frame's presses and releases
	p.filteredInput.MouseInside = false
	return &p.filteredInput
}

// Draw draws the panel over the view. Call it once per frame, because it also measures the frame time.
func (p *Panel) Draw(f *engine.Frame) {
	p.updateStats(f)
	if p.isHidden {
		return
	}
	overlay := f.Overlay()
	size := engine.V(panelWidth, p.height())
	drawBackground(overlay, size.Mul(0.5).Add(engine.V(panelMargin, panelMargin)), size)
	drawText(overlay, p.stats, engine.V(trackLeft, panelMargin+panelPadding), alignLeft, textRGB)
	for i := range p.sliders {
		drawSlider(overlay, &p.sliders[i], firstRowTop+float32(i)*rowHeight)
	}
	drawText(overlay, p.help, engine.V(trackLeft, p.height()-28), alignLeft, dimTextRGB)
}

func (p *Panel) updateStats(f *engine.Frame) {
	p.statsFrameCount++
	elapsed := time.Since(p.statsStart)
	if p.stats != "" && elapsed <= statsInterval {
		return
	}
	frameSeconds := elapsed.Seconds() / float64(p.statsFrameCount)
	counts := particles.Total(f.Engine())
	p.stats = fmt.Sprintf("%.1f ms, %.0f FPS, %s\n%d particles, %d dropped",
		1000*frameSeconds, 1/frameSeconds, formatRenderScale(f.Camera), counts.Live, counts.Dropped)
	p.statsFrameCount = 0
	p.statsStart = time.Now()
}

func formatRenderScale(camera engine.Camera) string {
	if camera.Resolution != (image.Point{}) {
		return "pixel art" // which ignores the render scale
	}
	return fmt.Sprintf("scale %.3g", cmp.Or(camera.RenderScale, 1))
}

func drawSlider(overlay *engine.Frame, s *slider, top float32) {
	drawText(overlay, s.Name, engine.V(trackLeft, top), alignLeft, dimTextRGB)
	drawText(overlay, s.formatValue(), engine.V(trackLeft+trackWidth, top), alignRight, textRGB)
	left := engine.V(trackLeft, top+trackOffsetY)
	right := left.Add(engine.V(trackWidth, 0))
	handle := left.Add(engine.V(float32(s.fraction())*trackWidth, 0))
	engine.Line{From: left, To: right, Width: 3, Color: engine.RGB(trackRGB)}.Draw(overlay)
	engine.Line{From: left, To: handle, Width: 3, Color: engine.RGB(accentRGB)}.Draw(overlay)
	engine.Circle{Center: handle, Radius: 5, Color: engine.RGB(accentRGB)}.Draw(overlay)
}

// Values for drawText's originX.
const alignLeft, alignRight = 0, 1

func drawText(overlay *engine.Frame, text string, position engine.Vec, originX float32, rgb uint32) {
	engine.Text{
		Text: text, Size: fontSize, Position: position, Origin: engine.V(originX, 0), Color: engine.RGB(rgb),
	}.Draw(overlay)
}
