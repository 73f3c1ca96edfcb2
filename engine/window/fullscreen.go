package window

import (
	"image"

	"github.com/go-gl/glfw/v3.3/glfw"
)

// Fullscreen reports whether the window is in full-screen mode.
func (w *Window) Fullscreen() bool { return !w.windowedArea.Empty() }

// SetFullscreen enters full-screen mode on the monitor that holds the window's center, at that monitor's current
// resolution, or restores the window's earlier position and size.
func (w *Window) SetFullscreen(isFullscreen bool) {
	if w.native == nil || isFullscreen == w.Fullscreen() {
		return
	}
	if !isFullscreen {
		area := w.windowedArea
		w.native.SetMonitor(nil, area.Min.X, area.Min.Y, area.Dx(), area.Dy(), glfw.DontCare)
		w.windowedArea = image.Rectangle{}
		return
	}
	area := image.Rectangle{Max: w.events.windowSize}.Add(image.Pt(w.native.GetPos()))
	if monitor := findMonitor(area.Min.Add(area.Size().Div(2))); monitor != nil {
		mode := monitor.GetVideoMode()
		w.windowedArea = area
		w.native.SetMonitor(monitor, 0, 0, mode.Width, mode.Height, mode.RefreshRate)
	}
}

// findMonitor returns the monitor that contains point, or else the primary one.
func findMonitor(point image.Point) *glfw.Monitor {
	for _, monitor := range glfw.GetMonitors() {
		mode := monitor.GetVideoMode()
		if point.In(image.Rect(0, 0, mode.Width, mode.Height).Add(image.Pt(monitor.GetPos()))) {
			return monitor
		}
	}
	return glfw.GetPrimaryMonitor()
}
