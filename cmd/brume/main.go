// Command brume shows, renders, validates and benchmarks Brume's scenes and effect files.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

const description = "A 2D rendering engine on Vulkan.\n\n" +
	"BRUME_DEVICE selects a device by index or name. BRUME_VALIDATE=1 enables the validation layer."

type commandLine struct {
	Version versionFlag `help:"Print the version, the commit and the Go version."`

	Run     runCommand     `cmd:"" default:"withargs" help:"Show a scene or a file in a window."`
	Render  renderCommand  `cmd:"" help:"Render a scene or a file to a PNG, without a display."`
	Bench   benchCommand   `cmd:"" help:"Measure the frame time of workloads, scenes or files."`
	Grade   gradeCommand   `cmd:"" help:"Apply a LUT to an image, or write a neutral LUT."`
	Convert convertCommand `cmd:"" help:"Convert a Particle Designer effect to an effect file."`
	Check   checkCommand   `cmd:"" help:"Load and validate files, without a device."`
	List    listCommand    `cmd:"" help:"List the scenes."`
	Info    infoCommand    `cmd:"" help:"List the Vulkan devices, and mark the chosen one."`
}

// Exit codes.
const (
	exitSuccess = 0
	exitFailure = 1
	exitUsage   = 2
)

var (
	errInterrupted = errors.New("interrupted")
	// errAlreadyReported fails a command that has printed its own error messages.
	errAlreadyReported = errors.New("the errors were already reported")
)

// commandContext holds a command's streams, its output files and its cancellation signal.
type commandContext struct {
	stdout      io.Writer       // results
	stderr      io.Writer       // progress, warnings and errors
	interrupted <-chan struct{} // closed on SIGINT or SIGTERM
	outputs     outputSet
}

// checkInterrupted returns errInterrupted once the process has received SIGINT or SIGTERM.
func (c *commandContext) checkInterrupted() error {
	select {
	case <-c.interrupted:
		return errInterrupted
	default:
		return nil
	}
}

// logf prints one line to stderr, prefixed with the program's name.
func (c *commandContext) logf(format string, args ...any) {
	fmt.Fprintf(c.stderr, "brume: %s\n", fmt.Sprintf(format, args...))
}

// logFileWarning prints the warning about the file at path, unless it is empty.
func (c *commandContext) logFileWarning(path, warning string) {
	if warning != "" {
		c.logf("%s: %s", path, warning)
	}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal terminates the process immediately.
	os.Exit(runCommandLine(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// runCommandLine parses args, runs the command, and returns the exit code.
func runCommandLine(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	c := &commandContext{stdout: stdout, stderr: stderr, interrupted: ctx.Done()}
	defer c.outputs.discard()
	parser := kong.Must(&commandLine{},
		kong.Name("brume"),
		kong.Description(description),
		kong.Writers(stdout, stderr),
		kong.WithHyphenPrefixedParameters(true))
	command, err := parser.Parse(args)
	if errors.Is(err, errVersionPrinted) {
		return exitSuccess
	}
	if err != nil {
		c.logf("%v; see brume --help", err)
		return exitUsage
	}
	if err := command.Run(c); err != nil {
		if !errors.Is(err, errAlreadyReported) {
			c.logf("%v", err)
		}
		return exitFailure
	}
	return exitSuccess
}
