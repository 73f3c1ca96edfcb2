package driver

import (
	"testing"

	"github.com/brume-engine/brume/internal/vk"
	"github.com/brume-engine/brume/spirv"
)

func readCode(path string) string { return string(must(spirv.Files.ReadFile(path))) }

func newScanSource() *ProgramSource {
	return &ProgramSource{
		Name:      "scan",
		Compute:   readCode("scan/scan.comp.spv"),
		Bindings:  []string{"values", "totals"},
		PushBytes: 4,
	}
}

func TestReflectProgramDerivesAccesses(t *testing.T) {
	scan := must(ReflectProgram(newScanSource()))
	if scan.WorkgroupSize != 64 {
		t.Errorf("got a workgroup size of %d, expected 64", scan.WorkgroupSize)
	}
	view := must(ReflectProgram(&ProgramSource{
		Vertex:   readCode("sparsegrid/view.vert.spv"),
		Fragment: readCode("sparsegrid/view.frag.spv"),
	}))
	for _, test := range []struct {
		actual Descriptor
		name   string
		access Access
		format vk.Format
	}{
		{scan.Descriptors[0], "values", ComputeRead | ComputeWrite, 0},
		{scan.Descriptors[1], "totals", ComputeWrite, 0},
		{view.Descriptors[0], "quads", VertexRead, 0},
		{view.Descriptors[1], "samples", FragmentRead, vk.FORMAT_R32_UINT},
	} {
		if test.actual.Name != test.name || test.actual.Access != test.access || test.actual.format != test.format {
			t.Errorf("got %+v, expected %s with access %v and format %d",
				test.actual, test.name, test.access, test.format)
		}
	}
}

func TestLoadProgramRejectsMismatchedDeclarations(t *testing.T) {
	d := openDevice(t)
	for _, test := range []struct {
		corrupt  func(*ProgramSource)
		expected string
	}{
		{func(s *ProgramSource) { s.Bindings = s.Bindings[:1] }, "binding 1, totals, which is not declared"},
		{func(s *ProgramSource) { s.Bindings[0] = "totals" }, "binding 0, values, which is declared as totals"},
		{func(s *ProgramSource) { s.Bindings = append(s.Bindings, "extra") }, "binding extra is declared"},
		{func(s *ProgramSource) { s.PushBytes = 8 }, "PushBytes is 8, expected 4"},
		{func(s *ProgramSource) { s.Constants = make([]string, 13) }, "len(Constants) is 13"},
		{func(s *ProgramSource) { s.Vertex = s.Compute }, "expected either Compute"},
		{func(s *ProgramSource) { s.Compute = "not SPIR-V" }, "no SPIR-V header"},
	} {
		source := newScanSource()
		test.corrupt(source)
		_, err := d.LoadProgram(source)
		assertErrorContains(t, "LoadProgram", err, test.expected)
	}
}
