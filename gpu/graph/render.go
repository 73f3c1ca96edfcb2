package graph

import (
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/validate"
	"github.com/brume-engine/brume/internal/vk"
)

// Target is the render target of a render pass.
type Target struct {
	Image      Image
	Area       image.Rectangle // the viewport and the scissor; if it is empty, the whole image
	Load       gpu.LoadOp
	ClearColor [4]float32 // for gpu.Clear
}

// Draw is a draw call in a render pass.
type Draw struct {
	Call  Call
	Blend gpu.Blend
	// Quads is the number of quads. Vertex 4q+c is corner c of quad q, where bit 0 of c is x and bit 1 is y.
	// A count of 0 draws one triangle instead, which shaders/lib/screen.vert makes a full-screen triangle.
	Quads int
	// Instance is the vertex shader's gl_InstanceIndex.
	Instance int
	// Hints is for the compositor behind engine.Canvas.Draw. The graph ignores it.
	Hints DrawHints
}

// DrawHints lets a compositor choose a cheaper render target for a draw. The zero value is always correct.
type DrawHints struct {
	// LDR is true if the draw's premultiplied RGB never exceeds its alpha. A view with only a few such draws needs no
	// HDR scene texture.
	LDR bool
	// Area is the area that an LDR draw shades, in square world units. It may be an estimate, or infinite.
	Area float32
	// HalfRes draws into an image of half the resolution, which is then upsampled over the scene.
	HalfRes bool
}

// drawCommand is a draw that has been declared.
type drawCommand struct {
	Draw
	program *driver.Program // nil if the draw is rejected
}

const (
	maxQuadCount = math.MaxInt32 / 4

	// quadsPerBatch is the number of quads that 16-bit indices can address without the index 0xffff, which Metal
	// always treats as a primitive restart.
	quadsPerBatch = 1<<16/4 - 1
)

// Render declares a render pass. It copies draws.
func (g *Graph) Render(passName string, target Target, draws ...Draw) {
	c := command{kind: renderCommand, target: target, draws: g.allocateDraws(len(draws))}
	hasQuads := false
	for i := range draws {
		c.draws[i].Draw = draws[i]
		hasQuads = hasQuads || draws[i].Quads > 0
	}
	if hasQuads {
		c.quadIndices = g.importQuadIndices()
	}

	// Graph.rejectUsers requires the target to be the first use.
	firstUse := len(g.uses)
	g.uses = append(g.uses,
		resourceUse{target.Image.Ref, driver.ColorAttachmentWrite, vk.IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL})
	if c.quadIndices.resource != nil {
		g.uses = append(g.uses, resourceUse{Ref: c.quadIndices.Ref, access: driver.IndexRead})
	}
	for i := range c.draws {
		if err := g.declareDraw(c.draws, i); err != nil {
			g.Fail(fmt.Errorf("Graph.Render: pass %s: %w", passName, err))
			c.rejectDraw(i)
		}
	}
	g.finishPass(passName, g.Stage, c, firstUse)
}

// allocateDraws returns count elements that are valid until the submission. The caller must set all their fields.
func (g *Graph) allocateDraws(count int) []drawCommand {
	first := len(g.draws)
	g.draws = slices.Grow(g.draws, count)[:first+count]
	return g.draws[first:]
}

// declareDraw checks draws[index], sets its program, and appends its uses unless they equal the previous draw's.
func (g *Graph) declareDraw(draws []drawCommand, index int) (err error) {
	d := &draws[index]
	err = validate.Check("",
		validate.IntInRange("Draw.Quads", d.Quads, 0, maxQuadCount),
		validate.IntInRange("Draw.Instance", d.Instance, 0, math.MaxInt32),
		validate.IntInRange("Draw.Blend", int(d.Blend), 0, len(blendStates)-1))
	if err != nil {
		return err
	}
	if index > 0 && draws[index-1].program != nil {
		previous := &draws[index-1]
		if d.Call.Program == previous.Call.Program && d.Call.Resources == previous.Call.Resources {
			d.program = previous.program
			return nil
		}
	}
	d.program, err = g.checkCall(&d.Call, false)
	if err != nil {
		return err
	}
	g.appendCallUses(&d.Call, d.program)
	return nil
}

// recordRender returns the index of the draw that failed, or noDraw.
func (g *Graph) recordRender(commands *driver.CommandBuffer, c *command) (failedDraw int) {
	target := c.target.Image.resolveImage()
	area := c.target.Area
	if area.Empty() {
		area = target.Desc().MipBounds(0)
	}
	commands.BeginRendering(target, area, vk.AttachmentLoadOp(c.target.Load), c.target.ClearColor)
	defer commands.EndRendering()
	if c.quadIndices.resource != nil {
		commands.BindIndexBuffer(c.quadIndices.resolveBuffer())
	}
	if commands.Err() != nil {
		return noDraw
	}
	for i := range c.draws {
		g.recordDraw(commands, &c.draws[i])
		if commands.Err() != nil {
			return i
		}
	}
	return noDraw
}

func (g *Graph) recordDraw(commands *driver.CommandBuffer, d *drawCommand) {
	if d.program == nil {
		return
	}
	g.bindCall(commands, d)
	if d.Quads == 0 {
		commands.Draw(3, d.Instance)
	}
	for firstQuad := 0; firstQuad < d.Quads; firstQuad += quadsPerBatch {
		commands.DrawIndexed(6*min(d.Quads-firstQuad, quadsPerBatch), 4*firstQuad, d.Instance)
	}
}

// importQuadIndices returns the index buffer with which a quad shades four vertices instead of six.
// The first call creates it.
func (g *Graph) importQuadIndices() Buffer {
	const name = "quad_indices"
	if g.quadIndices != nil || g.device == nil {
		return g.ImportBuffer(name, g.quadIndices)
	}
	indices := make([]uint16, 0, 6*quadsPerBatch)
	for quad := range uint16(quadsPerBatch) {
		first := 4 * quad
		indices = append(indices, first, first+1, first+2, first+2, first+1, first+3)
	}
	var err error
	g.quadIndices, err = g.device.NewBuffer(2 * len(indices))
	g.Fail(err)
	buffer := g.ImportBuffer(name, g.quadIndices)
	g.WriteBuffer(buffer, gpu.Bytes(indices))
	return buffer
}
