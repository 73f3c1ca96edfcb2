package solidworld

import (
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// texelBytes is the size of an element of an edge buffer, and of one write of a scatterList.
const texelBytes = 16

// scatterList collects writes to separate elements of a buffer, and applies all of them in one pass.
// The size of T must be texelBytes. An index may appear only once.
type scatterList[T any] struct {
	indices []int32
	values  []T
}

func (l *scatterList[T]) add(index int, value T) {
	l.indices = append(l.indices, int32(index))
	l.values = append(l.values, value)
}

// flush declares the pass, in the upload stage, and empties the list.
func (l *scatterList[T]) flush(g *graph.Graph, passName string, target graph.Buffer) {
	if len(l.indices) == 0 {
		return
	}
	args := shader.SolidScatter{
		Indices: g.Upload(l.indices...), Values: g.Upload(l.values...), Target: target,
		Push: shader.SolidScatterPush{Count: uint32(len(l.indices))},
	}
	declareAsUpload(g, func() { g.Dispatch(passName, args.Call(), len(l.indices)) })
	l.indices, l.values = l.indices[:0], l.values[:0]
}

// declareAsUpload calls declare in the upload stage, so that its passes precede every reader in any stage.
func declareAsUpload(g *graph.Graph, declare func()) {
	stage := g.Stage
	g.Stage = graph.UploadStage
	declare()
	g.Stage = stage
}
