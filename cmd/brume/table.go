package main

import (
	"fmt"
	"io"
	"strings"
)

// resultTable prints benchmark results as a text table, one result at a time.
type resultTable struct {
	writer    io.Writer
	hasHeader bool
}

func (t *resultTable) printResult(r benchResult) error {
	var text strings.Builder
	if !t.hasHeader {
		t.hasHeader = true
		fmt.Fprintf(&text, "%s; times in ms\n\n%-22s %8s %10s %9s %9s %8s %7s %8s\n",
			r.Device, "workload", "n", "live", "frame", "p99", "cpu", "allocs", "GPU MiB")
	}
	if r.IsMaxAt60FPS {
		fmt.Fprintf(&text, "%s sustains 60 FPS up to %v (%d particles, %.2f ms)\n\n",
			r.Workload, siCount(r.Count), r.LiveCount, r.FrameMS)
	} else {
		gpuMiB := float64(r.GPUBytes) / (1 << 20)
		fmt.Fprintf(&text, "%-22s %8v %10d %9.2f %9.2f %8.2f %7.0f %8.1f\n",
			r.Workload, siCount(r.Count), r.LiveCount, r.FrameMS, r.P99FrameMS, r.CPUMS, r.AllocationCount, gpuMiB)
		for _, name := range r.passNames {
			fmt.Fprintf(&text, "  %-40s %9.2f\n", name, r.PassMS[name])
		}
	}
	_, err := io.WriteString(t.writer, text.String())
	return err
}
