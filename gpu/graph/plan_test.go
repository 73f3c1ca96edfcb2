package graph

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

var testSpec = gpu.ImageSpec{Width: 8, Height: 8, Format: gpu.RGBA16F}

// addTestPass declares a pass that can be planned, but not recorded.
func (g *Graph) addTestPass(name string, uses ...resourceUse) {
	g.addPass(name, g.Stage, command{}, uses...)
}

// newOutput returns a write to a new imported buffer, which keeps a pass from being culled.
func (g *Graph) newOutput() resourceUse {
	return g.ImportBuffer("output", new(gpu.Buffer)).asTransferDst()
}

func (b Buffer) withAccess(access driver.Access) resourceUse {
	return resourceUse{Ref: b.Ref, access: access}
}

func (i Image) asTarget() resourceUse {
	return resourceUse{i.Ref, driver.ColorAttachmentWrite, vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL}
}

func (i Image) asSampled() resourceUse {
	return resourceUse{i.Ref, driver.FragmentRead, vk.IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL}
}

func assertPlan(t *testing.T, g *Graph, expected string) {
	t.Helper()
	actual, err := g.FormatPlan()
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(strings.TrimPrefix(expected, "\n"), actual); diff != "" {
		t.Errorf("the plan differs (-expected +actual):\n%s", diff)
	}
}

func TestPlanOrdersByStageAndCullsUnusedPasses(t *testing.T) {
	g := New(nil)
	state := g.ImportBuffer("state", new(gpu.Buffer))
	used := g.TempBuffer("used", 64)
	intermediate := g.TempBuffer("intermediate", 64)
	unused := g.TempBuffer("unused", 64)
	g.Stage = DrawStage
	g.addTestPass("write_state", used.withAccess(driver.ComputeRead), state.withAccess(driver.ComputeWrite))
	g.Stage = SimulationStage
	g.addTestPass("write_used", used.asTransferDst())
	g.addTestPass("write_intermediate", intermediate.withAccess(driver.ComputeWrite))
	g.addTestPass("write_unused", unused.withAccess(driver.ComputeWrite),
		intermediate.withAccess(driver.ComputeRead), state.withAccess(driver.ComputeRead))
	assertPlan(t, g, `
write_used
  transient used: pool entry 0
write_intermediate (culled)
write_unused (culled)
write_state
  barrier used: transfer-write -> compute-read
`)
}

func TestPlanDerivesBarriersAcrossSubmissions(t *testing.T) {
	g := New(nil)
	buffer := new(driver.Buffer)
	*buffer.SyncState() = driver.SyncState{LastWrite: driver.ComputeWrite, Reads: driver.VertexRead}
	state := g.ImportBuffer("state", (*gpu.Buffer)(buffer))
	g.addTestPass("same_reader", state.withAccess(driver.VertexRead), g.newOutput())
	g.addTestPass("new_reader", state.withAccess(driver.ComputeRead), g.newOutput())
	g.addTestPass("update", state.withAccess(driver.ComputeRead), state.withAccess(driver.ComputeWrite))
	g.addTestPass("overwrite", state.asTransferDst())
	assertPlan(t, g, `
same_reader
new_reader
  barrier state: compute-write -> compute-read
update
  barrier state: compute-read+compute-write+vertex-read -> compute-read+compute-write
overwrite
  barrier state: compute-read+compute-write -> transfer-write
`)
}

func TestPlanReusesTransientImages(t *testing.T) {
	g := New(nil)
	a, b, c := g.TempImage("a", testSpec), g.TempImage("b", testSpec), g.TempImage("c", testSpec)
	g.addTestPass("first", a.asTarget())
	g.addTestPass("second", a.asSampled(), b.asTarget())
	g.addTestPass("third", b.asSampled(), c.asTarget())
	g.addTestPass("last", c.asSampled(), g.newOutput())
	assertPlan(t, g, `
first
  transient a: pool entry 0
  barrier a: none -> attachment-write, undefined -> color-attachment
second
  transient b: pool entry 1
  barrier a: attachment-write -> fragment-read, color-attachment -> shader-read-only
  barrier b: none -> attachment-write, undefined -> color-attachment
third
  transient c: pool entry 0
  barrier b: attachment-write -> fragment-read, color-attachment -> shader-read-only
  barrier c: fragment-read -> attachment-write, undefined -> color-attachment
last
  barrier c: attachment-write -> fragment-read, color-attachment -> shader-read-only
`)
}

func TestPlanReportsInvalidUses(t *testing.T) {
	for expected, declare := range map[string]func(*Graph){
		"reads empty, which nothing has written": func(g *Graph) {
			g.addTestPass("test", g.TempBuffer("empty", 4).withAccess(driver.ComputeRead), g.newOutput())
		},
		"uses feedback as both color-attachment and shader-read-only": func(g *Graph) {
			feedback := g.TempImage("feedback", testSpec)
			g.addTestPass("test", feedback.asTarget(), feedback.asSampled(), g.newOutput())
		},
		"queue is nil":       func(g *Graph) { g.ReadBuffer[int](nil, g.TempBuffer("source", 4), 0) },
		"from another graph": func(g *Graph) { g.addTestPass("test", New(nil).newOutput()) },
		"Buffer.Slice: short: the size at offset 4 is 8, expected 1 to 4": func(g *Graph) {
			g.TempBuffer("short", 8).Slice(4, 8)
		},
	} {
		g := New(nil)
		declare(g)
		if _, err := g.FormatPlan(); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got error %v, expected %q", err, expected)
		}
	}
}
