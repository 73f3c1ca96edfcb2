package graph

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/vk"
)

// pass is one command with the resources that it uses. It is live, and not culled, if it writes an imported resource,
// or a transient one that a later live pass uses.
type pass struct {
	name    string
	stage   Stage
	uses    []resourceUse
	command command

	isRejected bool
	isLive     bool      // set by the plan
	barriers   []barrier // set by the plan; they precede the command
}

// resourceUse is one access of a pass to a resource. Barriers cover a whole buffer, regardless of the range of the Ref.
type resourceUse struct {
	Ref
	access driver.Access
	layout vk.ImageLayout // UNDEFINED for a buffer
}

type commandKind uint8

const (
	dispatchCommand commandKind = iota
	renderCommand
	fillBufferCommand
	copyBufferCommand
	writeBufferCommand
	writeImageCommand
	copyImageCommand
	readImageCommand
	uploadCommand
)

// commandMethods names the method of [Graph] that declares each kind of command.
var commandMethods = [...]string{
	dispatchCommand:    "Dispatch",
	renderCommand:      "Render",
	fillBufferCommand:  "FillBuffer",
	copyBufferCommand:  "CopyBuffer",
	writeBufferCommand: "WriteBuffer",
	writeImageCommand:  "WriteImage",
	copyImageCommand:   "CopyImage",
	readImageCommand:   "ReadImage",
	uploadCommand:      "Upload",
}

// command is a tagged union of the arguments of each kind of pass. A closure would cost an allocation for each pass.
type command struct {
	kind commandKind

	// For a dispatch or a render pass.
	draws          []drawCommand // a dispatch has one, of which only the Call applies
	workgroupCount image.Point
	target         Target
	quadIndices    Buffer

	// For a transfer.
	dst, src           Ref
	dstLevel, srcLevel int
	dstArea            image.Rectangle // copyImageCommand uses only Min
	fillValue          uint32
	stagingOffset      int
}

// addPass declares a pass in stage. It copies uses.
func (g *Graph) addPass(name string, stage Stage, c command, uses ...resourceUse) {
	firstUse := len(g.uses)
	g.uses = append(g.uses, uses...)
	g.finishPass(name, stage, c, firstUse)
}

// finishPass declares a pass whose uses the caller has appended to g.uses, starting at index firstUse.
func (g *Graph) finishPass(name string, stage Stage, c command, firstUse int) {
	p := pass{name: name, stage: stage, uses: g.uses[firstUse:len(g.uses):len(g.uses)], command: c}
	for i := range p.uses {
		if err := g.checkRef(p.uses[i].Ref); err != nil {
			g.Fail(fmt.Errorf("%s: %w", p.describe(), err))
			g.rejectPass(&p)
			return
		}
	}
	g.passes = append(g.passes, p)
}

// describe returns the prefix of an error message about p.
func (p *pass) describe() string {
	return "Graph." + commandMethods[p.command.kind] + ": pass " + p.name
}

// noDraw is a draw index that refers to no draw.
const noDraw = -1

// recordCommand records c. If one draw of a render pass fails, it returns that draw's index, and otherwise noDraw.
func (g *Graph) recordCommand(commands *driver.CommandBuffer, c *command) (failedDraw int) {
	switch c.kind {
	case renderCommand:
		return g.recordRender(commands, c)
	case dispatchCommand:
		g.bindCall(commands, &c.draws[0])
		commands.Dispatch(c.workgroupCount.X, c.workgroupCount.Y)
	case fillBufferCommand:
		commands.FillBuffer(c.dst.resolveBuffer(), c.fillValue)
	case copyBufferCommand:
		commands.CopyBuffer(c.dst.resolveBuffer(), c.src.resolveBuffer())
	case writeBufferCommand:
		commands.CopyBuffer(c.dst.resolveBuffer(), g.uploads.stagingRange(c.stagingOffset, c.dst.size))
	case writeImageCommand:
		src := g.uploads.stagingRange(c.stagingOffset, 0)
		commands.CopyBufferToImage(c.dst.resolveImage(), c.dstLevel, c.dstArea, src)
	case copyImageCommand:
		commands.CopyImage(c.dst.resolveImage(), c.dstLevel, c.dstArea.Min, c.src.resolveImage(), c.srcLevel)
	case readImageCommand:
		commands.CopyImageToBuffer(c.dst.resolveBuffer(), c.src.resolveImage())
	case uploadCommand:
		src := g.uploads.stagingRange(g.uploads.chunkBytes, len(g.uploads.arenaData))
		commands.CopyBuffer(c.dst.resolveBuffer(), src)
	}
	return noDraw
}
