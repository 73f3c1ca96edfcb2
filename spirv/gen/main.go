// Command gen compiles and validates a directory of GLSL, and generates a Go interface for each program from its
// SPIR-V.
//
// Each name.comp is a compute program, and each name.frag a graphics program. The vertex shader of name.frag is
// name.vert if that exists. Otherwise it is engine/shaded.vert if name.frag includes engine/shaded.glsl, and else
// lib/screen.vert, a full-screen triangle. Any shader can include Brume's own by their paths under shaders/.
//
// A line such as
//
//	const uint MAX_COUNT = 32; // shared with Go
//
// also becomes a Go constant. These are read from the source, because the compiler folds constants.
package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/shaders"
)

var (
	sourceExtensions      = []string{".glsl", ".comp", ".vert", ".frag"}
	sharedConstantPattern = regexp.MustCompile(`(?m)^const \w+ (\w+) = ([^;]+); +// shared with Go`)
)

func main() {
	log.SetFlags(0)
	var g generator
	flag.StringVar(&g.sourceDirectory, "shaders", "shaders", "the directory of GLSL sources")
	flag.StringVar(&g.outputDirectory, "out", "spirv", "the output directory")
	flag.StringVar(&g.packageName, "package", "spirv", "the name of the generated Go package")
	flag.StringVar(&g.internalDirectory, "internal-out", "", "for Brume's own shaders: the directory of package shader")
	flag.Parse()
	if err := g.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

type generator struct {
	sourceDirectory   string
	outputDirectory   string
	internalDirectory string
	packageName       string

	includeDirectory string            // a temporary copy of Brume's shaders
	sourcePaths      []string          // relative to sourceDirectory, in the order of fs.WalkDir
	sources          map[string][]byte // by path
}

func (g *generator) run(ctx context.Context) (err error) {
	if err := g.readSources(); err != nil {
		return err
	}
	g.includeDirectory, err = os.MkdirTemp("", "brume-shaders")
	if err != nil {
		return err
	}
	defer os.RemoveAll(g.includeDirectory)
	if err := os.CopyFS(g.includeDirectory, shaders.Files); err != nil {
		return err
	}

	result := library{structs: spv.GoStructs{}, constants: g.findSharedConstants()}
	for _, sourcePath := range g.sourcePaths {
		stages := g.listStages(sourcePath)
		if stages == nil {
			continue
		}
		p := &program{name: strings.TrimSuffix(sourcePath, path.Ext(sourcePath)), stages: stages}
		for _, stage := range stages {
			if err := g.compileStage(ctx, p, stage, result.structs); err != nil {
				return fmt.Errorf("%s: %w", stage.sourcePath, err)
			}
		}
		result.programs = append(result.programs, p)
	}
	result.provenance, err = g.formatProvenance(ctx)
	if err != nil {
		return err
	}
	if g.internalDirectory != "" {
		return result.writeInternalPackage(g.outputDirectory, g.internalDirectory)
	}
	return result.writeSingleFile(g.outputDirectory, g.packageName)
}

func (g *generator) readSources() error {
	directory := os.DirFS(g.sourceDirectory)
	g.sources = map[string][]byte{}
	return fs.WalkDir(directory, ".", func(sourcePath string, _ fs.DirEntry, err error) error {
		if err != nil || !slices.Contains(sourceExtensions, path.Ext(sourcePath)) {
			return err
		}
		g.sourcePaths = append(g.sourcePaths, sourcePath)
		g.sources[sourcePath], err = fs.ReadFile(directory, sourcePath)
		return err
	})
}

func (g *generator) hasSource(sourcePath string) bool {
	return slices.Contains(g.sourcePaths, sourcePath)
}

// findSharedConstants returns the value of each constant that is marked "shared with Go", by its Go name.
func (g *generator) findSharedConstants() map[string]string {
	constants := map[string]string{}
	for _, sourcePath := range g.sourcePaths {
		for _, match := range sharedConstantPattern.FindAllSubmatch(g.sources[sourcePath], -1) {
			constants[spv.ToGoName(string(match[1]))] = string(match[2])
		}
	}
	return constants
}

// formatProvenance returns Go comments that identify the sources and the compiler. Compiler versions differ in their
// output, so with another version, scripts/generate --check compares only the hash of the sources.
func (g *generator) formatProvenance(ctx context.Context) (string, error) {
	hash := sha256.New()
	for _, sourcePath := range g.sourcePaths {
		hash.Write([]byte(sourcePath))
		hash.Write(g.sources[sourcePath])
	}
	version, err := runTool(ctx, "glslc", "--version")
	if err != nil {
		return "", err
	}
	version = strings.Join(strings.Fields(version), " ")
	return fmt.Sprintf("// Sources: %x\n// Compiler: %s\n", hash.Sum(nil), version), nil
}

// stageSource is the source file of one stage of a program.
type stageSource struct {
	stage      spv.Stage
	sourcePath string
}

// binaryPath returns the path of the SPIR-V file, relative to the output directory.
func (s stageSource) binaryPath() string { return s.sourcePath + ".spv" }

// listStages returns the stages of the program that sourcePath defines, or nil if it defines none.
func (g *generator) listStages(sourcePath string) []stageSource {
	switch path.Ext(sourcePath) {
	case ".comp":
		return []stageSource{{spv.Compute, sourcePath}}
	case ".frag":
		return []stageSource{{spv.Vertex, g.findVertexShader(sourcePath)}, {spv.Fragment, sourcePath}}
	}
	return nil
}

func (g *generator) findVertexShader(fragmentPath string) string {
	switch vertexPath := strings.TrimSuffix(fragmentPath, ".frag") + ".vert"; {
	case g.hasSource(vertexPath):
		return vertexPath
	case bytes.Contains(g.sources[fragmentPath], []byte(`#include "engine/shaded.glsl"`)):
		return "engine/shaded.vert"
	default:
		return "lib/screen.vert"
	}
}

// compileStage writes and validates the SPIR-V of s, and adds its interface to p.
func (g *generator) compileStage(ctx context.Context, p *program, s stageSource, structs spv.GoStructs) error {
	outputPath := filepath.Join(g.outputDirectory, s.binaryPath())
	if err := os.MkdirAll(filepath.Dir(outputPath), 0o755); err != nil {
		return err
	}
	inputPath := filepath.Join(g.sourceDirectory, s.sourcePath)
	if !g.hasSource(s.sourcePath) {
		inputPath = filepath.Join(g.includeDirectory, s.sourcePath)
	}
	code, err := g.compile(ctx, inputPath, outputPath)
	if err != nil {
		return err
	}
	// The first compilation yields the struct layout of each table. See shaders/lib/table.glsl.
	tableMacros, err := spv.GenerateTableMacros(code, structs)
	if err != nil {
		return err
	}
	if len(tableMacros) > 0 {
		code, err = g.compile(ctx, inputPath, outputPath, append(tableMacros, "TABLES_AS_TEXELS")...)
		if err != nil {
			return err
		}
	}
	if _, err := runTool(ctx, "spirv-val", "--target-env", "vulkan1.3", outputPath); err != nil {
		return err
	}
	return p.AddStage(s.stage, code, structs)
}

func (g *generator) compile(ctx context.Context, inputPath, outputPath string, macros ...string) ([]byte, error) {
	// -O is omitted: it strips the names that reflection needs, and each Vulkan driver has its own optimizer.
	args := []string{
		"--target-env=vulkan1.3", "-Werror",
		"-I", g.sourceDirectory, "-I", g.includeDirectory,
		"-o", outputPath, inputPath,
	}
	for _, macro := range macros {
		args = append(args, "-D"+macro)
	}
	if _, err := runTool(ctx, "glslc", args...); err != nil {
		return nil, err
	}
	return os.ReadFile(outputPath)
}

func runTool(ctx context.Context, name string, args ...string) (string, error) {
	output, err := exec.CommandContext(ctx, name, args...).CombinedOutput()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%w (Debian, Ubuntu: install glslc and spirv-tools)", err)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", name, err, bytes.TrimSpace(output))
	}
	return string(output), nil
}
