package graph_test

import (
	"errors"
	"image"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	. "github.com/brume-engine/brume/internal/enginetest"
)

type result struct {
	Label  string
	Values []uint32
}

// assertResults removes the available results from readback, and compares them with expected.
func assertResults(t *testing.T, readback *graph.Readback[string], expected ...result) {
	t.Helper()
	var actual []result
	for data, label := range readback.Results {
		actual = append(actual, result{label, gpu.Values[uint32](data)})
	}
	if diff := cmp.Diff(expected, actual, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("the results differ (-expected +actual):\n%s", diff)
	}
}

func TestReadbackPairsMetadataWithDataInOrder(t *testing.T) {
	f := newFixture(t)
	var readback graph.Readback[string]
	f.ReadBuffer(&readback, f.Upload[uint32](1), "first")
	f.ReadBuffer(&readback, f.Upload[uint32](2, 3), "second")
	firstFence := Must(f.Submit(nil))(t)
	texture := f.TempImage("texture", gpu.ImageSpec{Width: 2, Height: 1, Format: gpu.R32Uint})
	f.WriteImage(texture, 0, image.Rect(0, 0, 2, 1), gpu.Bytes([]uint32{4, 5}))
	f.ReadImage(&readback, texture, "image")
	secondFence := Must(f.Submit(nil))(t)

	assertResults(t, &readback)
	RequireNoError(t, f.device.Wait(firstFence))
	assertResults(t, &readback, result{"first", []uint32{1}}, result{"second", []uint32{2, 3}})
	RequireNoError(t, f.device.Wait(secondFence))
	assertResults(t, &readback, result{"image", []uint32{4, 5}})
}

// fillReadbackBuffers gives readback count reusable buffers that hold nonzero data.
func (f *fixture) fillReadbackBuffers(readback *graph.Readback[string], count int) {
	f.t.Helper()
	var expected []result
	for range count {
		f.ReadBuffer(readback, f.Upload[uint32](9, 9), "old")
		expected = append(expected, result{"old", []uint32{9, 9}})
	}
	f.submitAndWait()
	assertResults(f.t, readback, expected...)
}

func TestReadbackKeepsMetadataPairedAfterRejectedRead(t *testing.T) {
	f := newFixture(t)
	var readback graph.Readback[string]
	f.fillReadbackBuffers(&readback, 4)
	f.ReadBuffer(&readback, f.Upload[uint32](1), "before")
	f.ReadBuffer(&readback, f.TempBuffer("unwritten", 8), "unwritten")
	f.ReadBuffer(&readback, graph.Buffer{}, "unset")
	f.ReadBuffer(&readback, f.Upload[uint32](2), "after")
	fence, err := f.Submit(nil)
	AssertErrorContains(t, err, "a resource is unset")
	RequireNoError(t, f.device.Wait(fence))
	assertResults(t, &readback,
		result{"before", []uint32{1}},
		result{"unwritten", []uint32{0, 0}},
		result{"unset", nil},
		result{"after", []uint32{2}},
	)
}

func TestReadbackDeliversZerosAfterFailedSubmission(t *testing.T) {
	f := newFixture(t)
	var readback graph.Readback[string]
	f.fillReadbackBuffers(&readback, 1)
	f.ReadBuffer(&readback, f.Upload[uint32](1, 2), "failed")
	f.fault = gpu.ErrNoMemory
	fence, err := f.Submit(nil)
	f.fault = nil
	if fence != 0 || !errors.Is(err, gpu.ErrNoMemory) {
		t.Errorf("got fence %d and error %v, expected 0 and ErrNoMemory", fence, err)
	}
	f.ReadBuffer(&readback, f.Upload[uint32](3), "next")
	f.submitAndWait()
	assertResults(t, &readback, result{"failed", []uint32{0, 0}}, result{"next", []uint32{3}})
}

func TestReadbackWithSpareMetadataDoesNotAllocate(t *testing.T) {
	f := newFixture(t)
	var readback graph.Readback[[]int]
	var times []gpu.PassTime
	runFrame := func() {
		f.ReadBuffer(&readback, f.Upload[uint32](1), append(readback.SpareMetadata()[:0], 1, 2, 3))
		fence, submitErr := f.Submit(&times)
		waitErr := f.device.Wait(fence)
		if _, metadata, _ := readback.Next(); len(metadata) != 3 || submitErr != nil || waitErr != nil {
			t.Fatalf("got metadata %v and errors %v and %v, expected 3 values", metadata, submitErr, waitErr)
		}
	}
	if count := testing.AllocsPerRun(10, runFrame); count != 0 {
		t.Errorf("got %v allocations in each frame, expected 0", count)
	}
}
