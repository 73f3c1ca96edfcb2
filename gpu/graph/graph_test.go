package graph_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/shader"
)

// fixture is a graph on a device whose allocations and submissions can be made to fail.
type fixture struct {
	*graph.Graph
	t      *testing.T
	device *gpu.Device
	fault  error // if not nil, the result of each allocation and submission
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	f := &fixture{t: t}
	f.device = Must(gpu.Open(gpu.Options{Validate: true, InjectFault: func() error { return f.fault }}))(t)
	f.Graph = graph.New(f.device)
	t.Cleanup(func() { RequireNoError(t, f.device.Close()) })
	return f
}

func (f *fixture) submitAndWait() {
	f.t.Helper()
	RequireNoError(f.t, f.device.Wait(Must(f.Submit(nil))(f.t)))
}

// assertContents submits the graph, and compares the start of buffer with expected.
func (f *fixture) assertContents(buffer graph.Buffer, expected ...uint32) {
	f.t.Helper()
	var readback graph.Readback[struct{}]
	defer readback.Close()
	f.ReadBuffer(&readback, buffer.Slice(0, 4*len(expected)), struct{}{})
	f.submitAndWait()
	data, _, _ := readback.Next()
	if actual := gpu.Values[uint32](data); !slices.Equal(actual, expected) {
		f.t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestDispatchReportsUnsetBinding(t *testing.T) {
	g := graph.New(nil)
	g.Dispatch("test", shader.ScanScan{Values: g.TempBuffer("values", 4)}.Call(), 1)
	_, err := g.FormatPlan()
	AssertErrorContains(t, err, "Graph.Dispatch: pass test: binding totals of scan/scan: a resource is unset")
}

func TestDispatchRejectionOmitsOnlyDependentPasses(t *testing.T) {
	f := newFixture(t)
	persistent := Must(f.device.NewBuffer(4))(t)
	f.FillBuffer("independent", f.ImportBuffer("persistent", persistent), 1)
	values := f.TempBuffer("values", 4)
	f.FillBuffer("initialize", values, 2)
	f.Dispatch("invalid", shader.ScanScan{Values: values}.Call(), 1)
	f.CopyBuffer("dependent", f.ImportBuffer("persistent", persistent), values)
	_, err := f.Submit(nil)
	AssertErrorContains(t, err, "pass invalid")
	f.assertContents(f.ImportBuffer("persistent", persistent), 1)
}

// Random fills and copies, through pooled buffers and across submissions, must give the same values as executing them
// sequentially in Go. The validation layer checks the barriers.
func TestSubmitMatchesSequentialExecution(t *testing.T) {
	f := newFixture(t)
	persistent := Must(f.device.NewBuffer(16))(t)
	var readback graph.Readback[struct{}]
	f.FillBuffer("initialize", f.ImportBuffer("persistent", persistent), 0)
	Must(f.Submit(nil))(t)

	var persistentValue uint32
	rapid.Check(t, func(r *rapid.T) {
		buffers := []graph.Buffer{f.ImportBuffer("persistent", persistent)}
		expected := []uint32{persistentValue} // the value of each word of each buffer
		drawIndex := func() int { return rapid.IntRange(0, len(buffers)-1).Draw(r, "buffer") }
		for i := range rapid.IntRange(1, 12).Draw(r, "pass count") {
			value := rapid.Uint32().Draw(r, "value")
			dst, src := drawIndex(), drawIndex()
			switch rapid.SampledFrom([]string{"upload", "fill", "copy"}).Draw(r, "operation") {
			case "upload":
				transient := f.TempBuffer(fmt.Sprint("transient", i), 16)
				f.CopyBuffer("upload", transient, f.Upload(value, value, value, value))
				buffers = append(buffers, transient)
				expected = append(expected, value)
			case "fill":
				f.FillBuffer("fill", buffers[dst], value)
				expected[dst] = value
			case "copy":
				if dst != src {
					f.CopyBuffer("copy", buffers[dst], buffers[src])
					expected[dst] = expected[src]
				}
			}
		}
		readIndex := drawIndex()
		f.ReadBuffer(&readback, buffers[readIndex], struct{}{})
		fence := Must(f.Submit(nil))(t)
		persistentValue = expected[0]
		if _, _, ok := readback.Next(); ok {
			r.Fatal("got a result before Device.Wait, expected none")
		}
		RequireNoError(t, f.device.Wait(fence))
		if data, _, _ := readback.Next(); gpu.Values[uint32](data)[3] != expected[readIndex] {
			r.Fatalf("got %v, expected %d in each word", gpu.Values[uint32](data), expected[readIndex])
		}
	})
}
