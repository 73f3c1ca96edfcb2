package compositor

import (
	"fmt"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// Mode specifies how a [FullscreenPass] combines with the scene.
type Mode uint8

const (
	// Blend blends the shader's color over the scene.
	Blend Mode = iota
	// ShaderBlend replaces each pixel with the result of the shader's own blend function. The unlit replay runs the
	// shader as if its mode were Blend.
	ShaderBlend
	// Filter replaces each pixel with a function of the scene. The unlit replay omits it.
	Filter
)

// FullscreenPass is a fragment shader that includes shaders/lib/cover.glsl, and runs for every pixel of the scene.
type FullscreenPass struct {
	Name string
	// Call lacks the arguments of cover.glsl, which the compositor binds.
	Call graph.Call
	Mode Mode
	// Dithers adds dither to the color that the shader blends.
	Dithers bool
}

// ditherFlag returns the pass's part of the specialization constant COVER_ENCODING.
func (p *FullscreenPass) ditherFlag() uint32 {
	if p.Dithers {
		return shader.EncodeDithered
	}
	return 0
}

// DrawFullscreen adds a full-screen pass, unless it is invalid. It validates the pass at once, because an invalid pass
// that became the output pass would leave the target unwritten.
func (c *Compositor) DrawFullscreen(pass FullscreenPass) error {
	blendCall, isBound := c.bindForScene(pass.Call, shader.CoverBlend, 0)
	if blendCall.Program != nil && !isBound {
		return fmt.Errorf("%s does not include lib/cover.glsl", blendCall.Program.Name)
	}
	if err := c.view.Graph.CheckDraw(&blendCall); err != nil {
		return err
	}
	c.flush()
	c.state = stateFullscreenPass
	c.fullscreenPass = pass
	if pass.Mode == Filter {
		c.unlit.isSceneFiltered = true
	} else if c.isRecordingUnlit() {
		c.unlit.record(&graph.Draw{Call: blendCall}, c.isLayerUnlit)
	}
	return nil
}

// renderFullscreenPass declares the pending pass, with the scene texture as its target.
func (c *Compositor) renderFullscreenPass() {
	g, pass := c.view.Graph, &c.fullscreenPass
	if pass.Mode == Blend {
		call, _ := c.bindForScene(pass.Call, shader.CoverBlend, pass.ditherFlag())
		g.Render(pass.Name, c.acquireSceneTarget(), graph.Draw{Call: call})
		return
	}
	call, _ := c.bindForScene(pass.Call, c.selectCompositeMode(), shader.EncodeLinear)
	c.scene = c.createColorImage("scene", c.view.SceneSize) // a pass cannot write the texture that it samples
	g.Render(pass.Name, graph.Target{Image: c.scene, Load: gpu.DontCare}, graph.Draw{Call: call, Blend: gpu.Replace})
}

// selectCompositeMode returns the COVER_MODE in which a shader reads the scene so far.
func (c *Compositor) selectCompositeMode() uint32 {
	if c.hasScene() {
		return shader.CoverScene
	}
	return shader.CoverBackground
}

// bindForScene is [Compositor.bind] for a pass whose target has the scene's size.
func (c *Compositor) bindForScene(call graph.Call, compositeMode, encoding uint32) (graph.Call, bool) {
	return c.bind(call, compositeMode, encoding, shader.CoverView{Background: c.view.Background, SceneToTargetRatio: 1})
}

// bind fills in the arguments of shaders/lib/cover.glsl, and reports whether the call's shader has them all.
func (c *Compositor) bind(call graph.Call, compositeMode, encoding uint32, view shader.CoverView) (graph.Call, bool) {
	g, scene := c.view.Graph, c.scene
	if compositeMode != shader.CoverScene {
		scene = g.ImportImage("placeholder", c.view.Placeholder)
	}
	hasScene := call.Bind("coverScene", scene.WithSampler(gpu.Sampler{Nearest: true}).Ref)
	hasView := call.Bind("coverView", g.Upload(view).Ref)
	hasMode := call.Specialize("COVER_MODE", compositeMode)
	hasEncoding := call.Specialize("COVER_ENCODING", encoding)
	return call, hasScene && hasView && hasMode && hasEncoding
}
