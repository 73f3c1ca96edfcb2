// Package scan computes prefix sums on the GPU. Effects use it for allocation and stream compaction, where an atomic
// counter would make the result depend on the order of execution.
package scan

import (
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Exclusive declares passes named passName that replace each of the first count uint32 elements of values by the sum
// of the elements before it, modulo 2³².
func Exclusive(g *graph.Graph, passName string, values graph.Buffer, count int) {
	if count <= 0 {
		return
	}
	blockCount := (count + shader.ScanBlockSize - 1) / shader.ScanBlockSize
	invocationCount := blockCount * shader.ScanBlockSize / shader.ScanValuesPerInvocation
	totals := g.TempBuffer("scan.block_totals", 4*blockCount)
	push := shader.ScanPush{Count: uint32(count)}
	g.Dispatch(passName, shader.ScanScan{Values: values, Totals: totals, Push: push}.Call(), invocationCount)
	if blockCount > 1 {
		Exclusive(g, passName, totals, blockCount)
		addOffsets := shader.ScanAddBlockOffsets{Values: values, BlockOffsets: totals, Push: push}
		g.Dispatch(passName, addOffsets.Call(), invocationCount)
	}
}
