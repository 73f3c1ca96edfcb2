package enginetest

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// StartDisplay starts a 1280×720 Xvfb server that runs until the test ends, and sets DISPLAY to it.
func StartDisplay(t *testing.T) {
	t.Helper()
	reader, writer, err := os.Pipe()
	RequireNoError(t, err)
	defer reader.Close()

	// Xvfb picks a free display number and writes it to file descriptor 3, the first of ExtraFiles.
	server := exec.CommandContext(t.Context(), "Xvfb",
		"-displayfd", "3", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24")
	server.ExtraFiles = []*os.File{writer}
	StartInBackground(t, server)
	RequireNoError(t, writer.Close())
	displayNumber := Must(bufio.NewReader(reader).ReadString('\n'))(t)
	t.Setenv("DISPLAY", ":"+strings.TrimSpace(displayNumber))
}

// StartInBackground starts command, which must have been created with t.Context(). The process receives SIGINT when
// the test ends.
func StartInBackground(t *testing.T, command *exec.Cmd) {
	t.Helper()
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	RequireNoError(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // The exit status only reports the signal.
}

// RunCommand runs a program and returns its combined, trimmed output. It stops the test if the program fails.
func RunCommand(t *testing.T, name string, args ...string) string {
	t.Helper()
	output, err := exec.CommandContext(t.Context(), name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, args, err, output)
	}
	return strings.TrimSpace(string(output))
}
