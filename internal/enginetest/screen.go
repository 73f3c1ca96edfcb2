package enginetest

import (
	"bytes"
	"image"
	"os"
	"os/exec"
	"testing"
)

// Screen controls another process's window on the X server of [StartDisplay].
type Screen struct {
	t        *testing.T
	windowID string
}

// Launch starts command with validation enabled, and waits for a window whose title matches title. command must have
// been created with t.Context(). The test fails if the process exits before the test ends.
func Launch(t *testing.T, command *exec.Cmd, title string) Screen {
	t.Helper()
	var stderr bytes.Buffer
	command.Env = append(command.Environ(), "BRUME_VALIDATE=1")
	command.Stderr = &stderr
	RequireNoError(t, command.Start())
	t.Cleanup(func() {
		_ = command.Wait() // The context kills the process, so an error is expected.
		if command.ProcessState.Exited() {
			t.Errorf("%s exited before the test ended: %s", title, &stderr)
		}
	})
	windowID := RunCommand(t, "timeout", "60", "xdotool", "search", "--sync", "--onlyvisible", "--name", title)
	return Screen{t, windowID}
}

// Press focuses the window and sends it keys, given by their xdotool names.
func (s Screen) Press(keys ...string) {
	RunCommand(s.t, "xdotool", append([]string{"windowfocus", "--sync", s.windowID, "key"}, keys...)...)
}

// Capture returns a screenshot of the window.
func (s Screen) Capture() *image.NRGBA {
	command := exec.CommandContext(s.t.Context(), "ffmpeg", "-v", "error",
		"-f", "x11grab", "-draw_mouse", "0", "-window_id", s.windowID, "-i", os.Getenv("DISPLAY"),
		"-frames:v", "1", "-c:v", "png", "-f", "image2", "-")
	return DecodePNG(s.t, Must(command.Output())(s.t))
}

// WaitUntil takes screenshots until one satisfies condition, and stops the test on timeout.
func (s Screen) WaitUntil(description string, condition func(*image.NRGBA) bool) {
	s.t.Helper()
	WaitUntil(s.t, "the window to show "+description, func() bool { return condition(s.Capture()) })
}
