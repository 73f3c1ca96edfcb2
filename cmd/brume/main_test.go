package main

import (
	"context"
	"io"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/brume-engine/brume/gpu"
)

func TestCommandFailureReportsCauseAndPreservesOutput(t *testing.T) {
	existing := writeTempFile(t, "existing.png", existingContents)
	valid := writeTempFile(t, "valid.toml", redSquareEffect)
	invalid := writeTempFile(t, "invalid.toml", "[[emitter]]\nrat = 1")
	oversized := writeTempFile(t, "oversized.toml", oversizedEffect)
	for expected, args := range map[string][]string{
		`invalid.toml:2: unknown key "rat"`: {"render", invalid, "-o", existing},
		"bytes are available":               {"render", oversized, "-o", existing},
		`in brume list is "embers"`:         {"render", "ember", "-o", existing},
		"missing.toml":                      {"render", "missing.toml", "-o", existing},
		`is ".toml", expected .png`:         {"render", valid, "-o", valid},
		"x does not exist":                  {"render", valid, "-o", existing + "/x/y.png"},
		"not a size":                        {"render", valid, "-o", existing, "--size", "99999x10"},
		"--fps is 0":                        {"render", valid, "-o", existing, "--fps", "0"},
		"--time is NaN":                     {"render", valid, "-o", existing, "--time", "NaN"},
		"its settings: count, turbulence":   {"render", "embers", "-o", existing, "--set", "hue=1"},
		`pull is "hard", expected a number`: {"render", "embers", "-o", existing, "--set", "pull=hard"},
		"not a count":                       {"bench", "sparks", "--n", "lots", "--shot", existing},
		"--frames is 0":                     {"bench", "--frames", "0"},
	} {
		result := runBrume(t, args...)
		if result.exitCode == exitSuccess || result.stdout != "" || !strings.Contains(result.stderr, expected) {
			t.Errorf("%v: got %+v, expected a failure with %q", args, result, expected)
		}
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if runCommandLine(ctx, []string{"render", valid, "-o", existing}, io.Discard, io.Discard) == exitSuccess {
		t.Error("interrupted render: got success, expected a failure")
	}
	assertUnmodified(t, existing, 1)
}

func TestCheckPrintsOneLinePerFileWithoutDevice(t *testing.T) {
	t.Setenv("VK_ICD_FILENAMES", "none")
	valid := writeTempFile(t, "valid.toml", redSquareEffect)
	invalid := writeTempFile(t, "invalid.toml", "[[emitter]]\nsize = 'big'")
	result := runBrume(t, "check", invalid, valid)
	if result.exitCode != exitFailure {
		t.Errorf("exit code: got %d, expected %d", result.exitCode, exitFailure)
	}
	if expected := valid + ": ok, 1 emitter\n"; result.stdout != expected {
		t.Errorf("stdout: got %q, expected %q", result.stdout, expected)
	}
	prefix := invalid + ":2: size"
	if !strings.HasPrefix(result.stderr, prefix) || strings.Count(result.stderr, "\n") != 1 {
		t.Errorf("stderr: got %q, expected one line that starts with %q", result.stderr, prefix)
	}
}

func TestInfoMarksChosenDevice(t *testing.T) {
	if stdout := mustRunBrume(t, "info"); strings.Count(stdout, "chosen") != 1 {
		t.Errorf("got %q, expected one chosen device", stdout)
	}
	t.Setenv("BRUME_DEVICE", "nonexistent")
	result := runBrume(t, "info")
	if expected := "no device matches"; result.exitCode == exitSuccess || !strings.Contains(result.stderr, expected) {
		t.Errorf("got %+v, expected a failure with %q", result, expected)
	}
}

func TestInfoReportsMissingVulkanLoader(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("hiding the loader requires LD_LIBRARY_PATH")
	}
	command := newBrumeProcess(t, "info")
	command.Env = append(command.Env, "LD_LIBRARY_PATH="+filepath.Dir(writeTempFile(t, "libvulkan.so.1", "")))
	output, err := command.CombinedOutput()
	if err == nil || !strings.Contains(string(output), gpu.ErrNoLoader.Error()) {
		t.Errorf("got %v with %q, expected a failure with %q", err, output, gpu.ErrNoLoader)
	}
}

func TestVersionFlagPrintsOneLineAndSucceeds(t *testing.T) {
	stdout := mustRunBrume(t, "--version")
	fields := strings.Fields(stdout)
	if strings.Count(stdout, "\n") != 1 || fields[0] != "brume" || !strings.Contains(stdout, runtime.Version()) {
		t.Errorf("got %q, expected the name, the version and the Go version", stdout)
	}
}
