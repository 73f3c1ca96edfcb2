package engine

import (
	"slices"

	"github.com/brume-engine/brume/gpu/graph"
)

// ViewTextures holds the per-view textures that one effect computes and others sample. Through them, sprites are lit
// although this package does not import package light. A [ViewPreparer] sets them, and shaders/lib/view_textures.glsl
// describes their channels. The graph culls the passes of a texture that no draw samples.
type ViewTextures struct {
	// Light and LightDirection have the scene's size.
	Light, LightDirection graph.Image
	// Ambient is the uniform part of Light, as linear RGB.
	Ambient [3]float32
	// FogClearMask and VisibilityMask span the scene, at any resolution.
	FogClearMask, VisibilityMask graph.Image
}

// ViewTextureMask is a set of [ViewTextures].
type ViewTextureMask uint8

// The view textures, in the order of their fields.
const (
	LightTexture ViewTextureMask = 1 << iota
	LightDirectionTexture
	FogClearTexture
	VisibilityTexture
)

const hasLightConstant = "HAS_LIGHT"

// viewTextureNames holds the names in shaders/lib/view_textures.glsl, by bit of ViewTextureMask.
var viewTextureNames = [...]struct{ binding, constant string }{
	{"viewLight", hasLightConstant},
	{"viewLightDirection", "HAS_LIGHT_DIRECTION"},
	{"viewFogClearMask", "HAS_FOG_CLEAR_MASK"},
	{"viewVisibility", "HAS_VISIBILITY"},
}

func (t *ViewTextures) toArray() [len(viewTextureNames)]graph.Image {
	return [...]graph.Image{t.Light, t.LightDirection, t.FogClearMask, t.VisibilityMask}
}

// RequestLightDirection requests the view's LightDirection texture. It is computed together with Light, so the request
// must precede [Frame.End]. A sprite with a normal map requests it automatically.
func (f *Frame) RequestLightDirection() { f.needsLightDirection = true }

// NeedsLightDirection reports whether [Frame.RequestLightDirection] was called for the view.
func (c *Canvas) NeedsLightDirection() bool { return c.frame.needsLightDirection }

// SelectAvailableTextures returns the subset of requested that the view has, and that applies to the current layer.
func (c *Canvas) SelectAvailableTextures(requested ViewTextureMask) ViewTextureMask {
	available := requested
	if c.layer.Unlit {
		available &^= LightTexture | LightDirectionTexture
	}
	for bit, texture := range c.ViewTextures.toArray() {
		if texture == (graph.Image{}) {
			available &^= 1 << bit
		}
	}
	return available
}

// BindViewTextures returns call with the arguments of shaders/lib/view_textures.glsl, so that it samples those of the
// requested textures that are available. It also sets the constant of shaders/lib/lit_output.glsl.
func (c *Canvas) BindViewTextures(call graph.Call, requested ViewTextureMask) graph.Call {
	available := c.SelectAvailableTextures(requested)
	placeholder := c.Texture(nil)
	for bit, texture := range c.ViewTextures.toArray() {
		isAvailable := available&(1<<bit) != 0
		if !isAvailable {
			texture = placeholder
		}
		call.Bind(viewTextureNames[bit].binding, texture.Ref)
		call.Specialize(viewTextureNames[bit].constant, graph.Bool(isAvailable))
	}
	call.Specialize("DITHERS_LIGHT", graph.Bool(available&LightTexture != 0 && c.compositor.ShouldDither()))
	return call
}

// readsLightTexture reports whether [Canvas.BindViewTextures] has bound the view's light to call.
func readsLightTexture(call *graph.Call) bool {
	if call.Program == nil {
		return false
	}
	index := slices.Index(call.Program.Constants, hasLightConstant)
	return index >= 0 && index < len(call.Constants) && call.Constants[index] != 0
}
