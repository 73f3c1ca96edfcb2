package engine

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// maxSpriteShaders is the maximum number of distinct shaders in one frame, which batchKey.shaderNumber limits.
const maxSpriteShaders = math.MaxUint16

// SpriteShader is a custom fragment shader that includes shaders/engine/shaded.glsl. It must be comparable, as a
// pointer is: consecutive sprites with equal shaders batch into one draw call.
type SpriteShader interface {
	// Call returns the program with its own arguments. The engine binds those of shaded.glsl.
	Call(c *Canvas) graph.Call
}

// Shading holds a custom shader and its parameters for one sprite.
type Shading struct {
	Shader SpriteShader
	// Values holds per-sprite parameters, which the shader reads as spriteValues.
	Values [3][4]float32
	// Reach is the padding: the range of world-space offsets by which the shader may draw outside the sprite.
	Reach Bounds
}

// DrawWith is [Sprite.Draw] with a custom shader. The sprite keeps its draw order, its lighting and its normal map.
func (s *Sprite) DrawWith(f *Frame, shading *Shading) {
	b := &f.engine.batcher
	if err := shading.check(len(b.shaders.Values())); err != nil {
		f.engine.Fail(err)
		return
	}
	quad := s.appendQuad(f, shading.Shader)
	if quad == nil {
		return
	}
	var padding Bounds // in quad space
	for _, offset := range shading.Reach.corners() {
		padding = padding.Union(BoundsOf(toQuadSpace(quad, offset)))
	}
	shadingIndex := b.shadings.Append(f, shader.SpriteShading{
		Values:       shading.Values,
		PaddedBounds: [4]float32{padding.Min[0], padding.Min[1], 1 + padding.Max[0], 1 + padding.Max[1]},
		CornerOffset: Vec(quad.Corner).Sub(s.Position),
	})
	quad.Flags |= uint32(shadingIndex) << shader.ShadingIndexShift
}

// check validates s. shaderCount is the number of distinct shaders in the frame so far.
func (s *Shading) check(shaderCount int) error {
	const call = "Sprite.DrawWith"
	switch {
	case s == nil:
		return errors.New(call + ": shading is nil")
	case s.Shader == nil:
		return errors.New(call + ": Shader is nil")
	case !reflect.TypeOf(s.Shader).Comparable():
		return fmt.Errorf("%s: Shader has type %T, which is not comparable", call, s.Shader)
	case shaderCount >= maxSpriteShaders:
		return fmt.Errorf("%s: a frame holds at most %d shaders", call, maxSpriteShaders)
	}
	return validate.Check(call, validate.Position("Reach", s.Reach.Min), validate.Position("Reach", s.Reach.Max))
}

// registerShader returns the batchKey.shaderNumber of customShader in the current frame.
func (b *spriteBatcher) registerShader(f *Frame, customShader SpriteShader) uint16 {
	index := slices.Index(b.shaders.Values(), customShader)
	if index < 0 {
		index = b.shaders.Append(f, customShader)
	}
	return uint16(index + 1)
}

// createCustomCall returns the call of customShader, with the arguments that builtIn has for the same sprites.
// If customShader is invalid, it fails the frame and returns builtIn.
func (b *spriteBatcher) createCustomCall(c *Canvas, customShader SpriteShader, builtIn graph.Call) graph.Call {
	if b.shadingBuffer == (graph.Buffer{}) {
		b.shadingBuffer = c.Graph.UploadNoCopy("sprite shadings", b.shadings.Values())
	}
	call := customShader.Call(c)
	if hasBinding := call.Bind("shadings", b.shadingBuffer.Ref); !hasBinding {
		c.frame.engine.Fail(errors.New("Sprite.DrawWith: the shader does not include engine/shaded.glsl"))
		return builtIn
	}
	inheritArguments(&call, &builtIn)
	return call
}

// inheritArguments gives call the push constants of builtIn, and those of its bindings and constants that it also has.
func inheritArguments(call, builtIn *graph.Call) {
	for i, name := range builtIn.Program.Bindings {
		call.Bind(name, builtIn.Resources[i])
	}
	for i, name := range builtIn.Program.Constants {
		if name != "" {
			call.Specialize(name, builtIn.Constants[i])
		}
	}
	call.Push = builtIn.Push
}
