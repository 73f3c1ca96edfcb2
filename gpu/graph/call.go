package graph

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/spv"
	"github.com/brume-engine/brume/internal/vk"
)

// Call is a shader program with its arguments: resource bindings, specialization constants and push constants.
// The struct that spirv/gen generates for each program has a method that returns one.
type Call struct {
	Program   *gpu.Program
	Resources [spv.MaxBindings]Ref     // in the order of Program.Bindings
	Constants [spv.MaxConstants]uint32 // indexed by constant_id
	Push      [spv.MaxPushBytes]byte
}

// Bind sets the resource of the binding called name, and reports whether the program has that binding.
func (c *Call) Bind(name string, resource Ref) bool {
	if c.Program == nil {
		return false
	}
	index := slices.Index(c.Program.Bindings, name)
	if index >= 0 {
		c.Resources[index] = resource
	}
	return index >= 0
}

// Specialize sets the specialization constant called name, and reports whether the program has that constant.
func (c *Call) Specialize(name string, value uint32) bool {
	if c.Program == nil {
		return false
	}
	id := slices.Index(c.Program.Constants, name)
	if id >= 0 {
		c.Constants[id] = value
	}
	return id >= 0
}

// Bool converts b to the 32-bit representation that shaders use.
func Bool(b bool) uint32 {
	if b {
		return 1
	}
	return 0
}

// CheckDraw returns the error that [Graph.Render] would report when it declares a draw of c. Buffer sizes and image
// formats are checked later, by [Graph.Submit].
func (g *Graph) CheckDraw(c *Call) error {
	_, err := g.checkCall(c, false)
	return err
}

// checkCall returns the program of c, if c is valid for a dispatch or else for a draw.
func (g *Graph) checkCall(c *Call, isDispatch bool) (*driver.Program, error) {
	switch {
	case c.Program == nil:
		return nil, errors.New("the call's Program is nil")
	case isDispatch && c.Program.Compute == "":
		return nil, fmt.Errorf("%s is not a compute program", c.Program.Name)
	case !isDispatch && c.Program.Compute != "":
		return nil, fmt.Errorf("%s is not a graphics program", c.Program.Name)
	}
	program, err := g.loadProgram(c.Program)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.Program.Name, err)
	}
	for i := range program.Descriptors {
		descriptor := &program.Descriptors[i]
		if err := g.checkBinding(descriptor, c.Resources[i]); err != nil {
			return nil, fmt.Errorf("binding %s of %s: %w", descriptor.Name, c.Program.Name, err)
		}
	}
	return program, nil
}

func (g *Graph) loadProgram(program *gpu.Program) (*driver.Program, error) {
	source := (*driver.ProgramSource)(program)
	if g.device == nil {
		return driver.ReflectProgram(source)
	}
	return g.driver().LoadProgram(source)
}

func (g *Graph) checkBinding(descriptor *driver.Descriptor, ref Ref) error {
	if err := g.checkRef(ref); err != nil {
		return err
	}
	return ref.resource.checkKind(descriptor.Layout != vk.IMAGE_LAYOUT_UNDEFINED)
}

// appendCallUses appends a use for each binding of c to g.uses.
func (g *Graph) appendCallUses(c *Call, program *driver.Program) {
	for i := range program.Descriptors {
		descriptor := &program.Descriptors[i]
		g.uses = append(g.uses, resourceUse{c.Resources[i], descriptor.Access, descriptor.Layout})
	}
}

var blendStates = [...]driver.BlendState{
	gpu.Over:     {Enable: vk.TRUE, ColorFactor: vk.BLEND_FACTOR_ONE, AlphaFactor: vk.BLEND_FACTOR_ONE},
	gpu.Replace:  {Enable: vk.FALSE, ColorFactor: vk.BLEND_FACTOR_ONE, AlphaFactor: vk.BLEND_FACTOR_ONE},
	gpu.Multiply: {Enable: vk.TRUE, ColorFactor: vk.BLEND_FACTOR_DST_COLOR, AlphaFactor: vk.BLEND_FACTOR_DST_ALPHA},
	gpu.Erase:    {Enable: vk.TRUE, ColorFactor: vk.BLEND_FACTOR_ZERO, AlphaFactor: vk.BLEND_FACTOR_ZERO},
}

// bindCall binds the pipeline, the resources and the push constants of d.
func (g *Graph) bindCall(commands *driver.CommandBuffer, d *drawCommand) {
	resources := g.boundResources[:len(d.program.Descriptors)]
	for i := range resources {
		ref := &d.Call.Resources[i]
		resources[i] = driver.BoundResource{
			BufferRange: ref.resolveBuffer(),
			Image:       ref.resolveImage(),
			Sampler:     driver.Sampler(ref.sampler),
		}
	}
	pipeline := driver.Pipeline{Program: d.program, Constants: d.Call.Constants, Blend: blendStates[d.Blend]}
	commands.Bind(pipeline, resources, &d.Call.Push)
}

// Dispatch declares a compute pass of at least invocationCount invocations, or no pass if that is not positive.
// The shader gets its index from invocation(), in shaders/lib/dispatch.glsl, and must ignore an index of
// invocationCount or more.
func (g *Graph) Dispatch(passName string, call Call, invocationCount int) {
	program, err := g.checkCall(&call, true)
	if err != nil {
		g.Fail(fmt.Errorf("Graph.Dispatch: pass %s: %w", passName, err))
		g.invalidateCallOutputs(&call)
		return
	}
	if invocationCount <= 0 {
		return
	}
	// A dispatch that exceeds the limit along x is split into rows along y.
	maxRowLength := 65535
	if g.device != nil {
		maxRowLength = g.device.Limits().MaxWorkgroups
	}
	workgroupCount := divideRoundingUp(invocationCount, program.WorkgroupSize)
	rowCount := divideRoundingUp(workgroupCount, maxRowLength)
	rowLength := divideRoundingUp(workgroupCount, rowCount)

	draws := g.allocateDraws(1)
	draws[0].Draw = Draw{Call: call}
	draws[0].program = program
	firstUse := len(g.uses)
	g.appendCallUses(&call, program)
	c := command{kind: dispatchCommand, draws: draws, workgroupCount: image.Pt(rowLength, rowCount)}
	g.finishPass(passName, g.Stage, c, firstUse)
}

// divideRoundingUp requires positive arguments. It does not overflow.
func divideRoundingUp(dividend, divisor int) int { return (dividend-1)/divisor + 1 }
