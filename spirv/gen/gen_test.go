package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const includeTable = "#include \"lib/table.glsl\"\n"

// generateKernel returns the Go code for a compute shader with those declarations, with its whitespace collapsed.
func generateKernel(t *testing.T, declarations string) (string, error) {
	t.Helper()
	g := generator{sourceDirectory: t.TempDir(), outputDirectory: t.TempDir(), packageName: "out"}
	source := "#version 460\nlayout(local_size_x = 128) in;\n" + declarations + "\nvoid main() {}\n"
	if err := os.WriteFile(filepath.Join(g.sourceDirectory, "my_kernel.comp"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := g.run(t.Context()); err != nil {
		return "", err
	}
	code, err := os.ReadFile(filepath.Join(g.outputDirectory, goFileName))
	return strings.Join(strings.Fields(string(code)), " "), err
}

func assertGenerates(t *testing.T, declarations string, expectedParts ...string) {
	t.Helper()
	code, err := generateKernel(t, declarations)
	if err != nil {
		t.Fatal(err)
	}
	for _, expected := range expectedParts {
		if !strings.Contains(code, expected) {
			t.Errorf("got %s\nexpected it to contain %s", code, expected)
		}
	}
}

func TestGeneratorMatchesGLSLDeclarations(t *testing.T) {
	assertGenerates(t, `
const uint MAX_BODIES = 12; // shared with Go
struct Body { float mass; vec3 position; ivec2 cell; };
layout(constant_id = 2) const bool FAST_PATH = false;
layout(binding = 3) readonly buffer Bodies { Body bodies[]; };
layout(binding = 1, rgba16f) uniform writeonly image2D result;
layout(push_constant) uniform Parameters { uint count; vec2 wind; };`,
		"MaxBodies = 12",
		"type Body struct { Mass float32 _ [12]byte Position [3]float32 _ [4]byte Cell [2]int32 _ [8]byte }",
		"type Parameters struct { Count uint32 _ [4]byte Wind [2]float32 }",
		"type MyKernel struct { Result graph.Image // binding 1: write-only storage image of rgba16f "+
			"Bodies graph.Buffer // binding 3: read-only storage buffer of []Body FastPath bool",
		"call.Resources[0] = args.Result.Ref call.Resources[1] = args.Bodies.Ref",
		"call.Constants[2] = graph.Bool(args.FastPath)",
		`Bindings: []string{ "result", "bodies", }`,
		`Constants: []string{ 2: "FAST_PATH", }`,
		"PushBytes: 16",
	)
}

func TestGeneratorBindsTableAsTexelBuffer(t *testing.T) {
	assertGenerates(t, includeTable+`
struct Inner { ivec2 cell; float mass; };
struct Row { uint id; Inner inner; vec3 position; };
TABLE(2, Row, rows)`,
		"type Row struct { Id uint32 _ [4]byte Inner Inner _ [8]byte Position [3]float32 _ [4]byte }",
		"Rows graph.Buffer // binding 2: read-only texel buffer of rgba32ui",
	)
}

func TestGeneratorRejectsUnsupportedDeclarations(t *testing.T) {
	for _, test := range []struct{ declarations, expected string }{
		{
			"layout(binding = 0) buffer B { vec3 points[]; };",
			"binding points: an array of [3]float32 has a stride of 16",
		},
		{"layout(set = 1, binding = 0) uniform sampler2D color;", "binding color: the descriptor set is 1, expected 0"},
		{"layout(push_constant) uniform P { vec4 tooMany[9]; };", "push constants take 144 bytes"},
		{"layout(constant_id = 12) const uint COUNT = 0;", "the constant_id of COUNT is 12, expected 0 to 11"},
		{"layout(binding = 0) uniform U { mat4 matrix; } transform;", "U.matrix"},
		{includeTable + "struct Small { vec2 a; };\nTABLE(0, Small, rows)", "Small takes 8 bytes"},
		{"not glsl", "my_kernel.comp:3"},
	} {
		_, err := generateKernel(t, test.declarations)
		if err == nil || !strings.Contains(err.Error(), test.expected) {
			t.Errorf("%s\ngot error %v, expected %q", test.declarations, err, test.expected)
		}
	}
}

func TestDocumentedIncludesHaveGuards(t *testing.T) {
	manual, err := os.ReadFile("../../docs/shaders.md")
	if err != nil {
		t.Fatal(err)
	}
	source := "#version 460\n#include \"engine/shaded.glsl\"\n"
	includeCount := 0
	for _, match := range regexp.MustCompile("(?m)^\\| `((?:lib|solid)/\\w+\\.glsl)`").FindAllSubmatch(manual, -1) {
		// These two are for another kind of shader.
		if path := string(match[1]); path != "lib/cover.glsl" && path != "lib/dispatch.glsl" {
			source += strings.Repeat("#include \""+path+"\"\n", 2)
			includeCount++
		}
	}
	g := generator{sourceDirectory: t.TempDir(), outputDirectory: t.TempDir(), packageName: "out"}
	source += "void main() { result = spriteAt(vec2(0.0)); }\n"
	if err := os.WriteFile(filepath.Join(g.sourceDirectory, "sprite.frag"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := g.run(t.Context()); err != nil || includeCount < 10 {
		t.Errorf("got %d includes and the error %v, expected at least 10 and no error", includeCount, err)
	}
}
