package engine

import (
	"cmp"
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine/internal/compositor"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/spirv"
)

// Canvas is the interface through which a [Drawer] or a [ViewPreparer] renders to a view. Draws go to the view's scene
// texture, which holds premultiplied linear HDR color. The engine merges them into as few render passes as it can.
type Canvas struct {
	// Graph accepts the drawer's own passes, which run before its draws.
	Graph *graph.Graph
	// Camera maps the world to the scene texture, for the current layer. Its Viewport is the whole scene texture.
	Camera Camera
	// ViewTextures holds the textures that effects have computed for the view. See [Canvas.BindViewTextures].
	ViewTextures ViewTextures

	frame      *Frame
	layer      Layer
	compositor compositor.Compositor

	// Scratch memory of drawItems.
	sorter itemSorter
	runIDs []int
}

// Frame returns the view that is being rendered. It accepts no more items.
func (c *Canvas) Frame() *Frame { return c.frame }

// LayerCamera returns the value that c.Camera has while layer is drawn. A [ViewPreparer] runs before any layer, and
// uses it to apply a layer's Parallax.
func (c *Canvas) LayerCamera(layer Layer) Camera { return c.frame.Camera.forLayer(layer) }

// Lens returns the view transform of c.Camera, in the layout of shaders/lib/lens.glsl.
func (c *Canvas) Lens() spirv.Lens {
	return spirv.Lens{
		Center: c.Camera.Center,
		XAxis:  UnitVector(-c.Camera.Angle).Mul(c.Camera.PixelsPerUnit()),
		Size:   toVec(c.Camera.Viewport.Size()),
	}
}

// UnitsPerPixel returns the size of a scene pixel, in world units.
func (c *Canvas) UnitsPerPixel() float32 { return 1 / c.Camera.PixelsPerUnit() }

// HalfResSize returns half of the scene's size, rounded up. It is the target size of a draw with the HalfRes hint.
func (c *Canvas) HalfResSize() image.Point { return c.compositor.HalfResSize() }

func (c *Canvas) scenePixelCount() float32 {
	size := toVec(c.Camera.Viewport.Size())
	return size[0] * size[1]
}

// Draw adds a draw call to the scene's render pass. d.Hints may allow a cheaper target.
func (c *Canvas) Draw(d graph.Draw) {
	scale := c.Camera.PixelsPerUnit()
	c.draw(&d, min(d.Hints.Area*scale*scale, c.scenePixelCount()), nil)
}

// draw passes d to [compositor.Compositor.Draw], which describes the other parameters.
func (c *Canvas) draw(d *graph.Draw, pixelCount float32, isEmissive func(quadIndex int) bool) {
	if err := c.compositor.Draw(d, pixelCount, isEmissive); err != nil {
		c.frame.engine.Fail(fmt.Errorf("Canvas.Draw: %w", err))
	}
}

// IsLDR reports whether a draw may set the LDR hint, if its shader outputs the premultiplied linear color and applies
// the view textures in textures.
func (c *Canvas) IsLDR(color [4]float32, textures ViewTextureMask) bool {
	return compositor.IsLDR(color) && (textures&LightTexture == 0 || c.SelectAvailableTextures(LightTexture) == 0)
}

// Cover blends a full-screen fragment shader over the scene, in a pass named name. The shader must include
// shaders/lib/cover.glsl, whose arguments the engine binds, and must pass its color to cover().
func (c *Canvas) Cover(name string, call graph.Call) {
	dithers := c.compositor.ShouldDither() && readsLightTexture(&call)
	pass := compositor.FullscreenPass{Name: name, Call: call, Mode: compositor.Blend, Dithers: dithers}
	c.drawFullscreen("Canvas.Cover", pass)
}

// Filter is [Canvas.Cover] for a post-processing shader, which overwrites each pixel by calling replaceWith().
// It may sample coverScene at any position.
func (c *Canvas) Filter(name string, call graph.Call) {
	c.compositor.ResolveScene()
	c.drawFullscreen("Canvas.Filter", compositor.FullscreenPass{Name: name, Call: call, Mode: compositor.Filter})
}

// FilterPointwise is [Canvas.Filter] for a shader that reads only its own pixel, through coverUnder(). If the view has
// only its background so far, that saves a pass.
func (c *Canvas) FilterPointwise(name string, call graph.Call) {
	pass := compositor.FullscreenPass{Name: name, Call: call, Mode: compositor.Filter}
	c.drawFullscreen("Canvas.FilterPointwise", pass)
}

// Composite is [Canvas.FilterPointwise] for a shader that blends a layer over the scene with its own blend function.
// If COVER_MODE is COVER_BLEND, it must instead pass the layer's color to cover(), for [Canvas.UnlitScene].
func (c *Canvas) Composite(name string, call graph.Call) {
	pass := compositor.FullscreenPass{Name: name, Call: call, Mode: compositor.ShaderBlend}
	c.drawFullscreen("Canvas.Composite", pass)
}

func (c *Canvas) drawFullscreen(caller string, pass compositor.FullscreenPass) {
	if err := c.compositor.DrawFullscreen(pass); err != nil {
		c.frame.engine.Fail(fmt.Errorf("%s: pass %s: %w", caller, pass.Name, err))
	}
}

// Scene returns the scene texture with all earlier draws, for one of the drawer's own passes to sample. A draw into the
// scene cannot sample it: see [Canvas.CopySceneColor].
func (c *Canvas) Scene() graph.Image { return c.compositor.ResolveScene() }

// CopySceneColor returns a copy of the scene with all earlier draws, which later draws may sample. It has the scene's
// size, but only the pixels within worldBounds, and a few around them, are defined.
func (c *Canvas) CopySceneColor(worldBounds Bounds) graph.Image {
	const marginPixels = 3
	corners := worldBounds.corners()
	for i, corner := range corners {
		corners[i] = c.Camera.ToPixels(corner)
	}
	pixels := BoundsOf(corners[0], corners[1:]...)
	// Clamping prevents integer overflow, and keeps an off-screen edge off the screen after the margin is added.
	toInt := func(v float32) int { return int(min(max(v, -marginPixels-1), 1e6)) }
	area := image.Rect(toInt(pixels.Min[0]), toInt(pixels.Min[1]), toInt(pixels.Max[0]), toInt(pixels.Max[1]))
	return c.compositor.CopyScene(area.Inset(-marginPixels).Intersect(c.Camera.Viewport))
}

// Texture returns i, with its mipmaps, for a shader to sample. For nil it returns an opaque white texture.
func (c *Canvas) Texture(i *Image) graph.Image {
	i = c.resolveImage("Canvas.Texture", i)
	if i.isTarget {
		return i.updateMipmappedCopy()
	}
	return c.Graph.ImportImage("image", i.textureForDraws())
}

// resolveImage returns i, or the white image if i is nil. If i is invalid, it also fails the frame.
func (c *Canvas) resolveImage(call string, i *Image) *Image {
	e := c.frame.engine
	err := c.frame.CheckTexture(i)
	if err == nil {
		return cmp.Or(i, e.whiteImage)
	}
	// The item may have been queued before its image was closed.
	if wasClosedInThisFrame := i.engine == e && i.closedTexture != nil; wasClosedInThisFrame && i != c.frame.target {
		return i
	}
	e.Fail(fmt.Errorf("%s: %w", call, err))
	return e.whiteImage
}

// RequestFloat32Blending gives the view a 32-bit float scene texture, if the device can blend one. It is for many
// overlapping faint draws, whose contributions a half float would round away. Call it before [Frame.End].
func (f *Frame) RequestFloat32Blending() { f.needsFloat32Blending = true }

// DeferDither disables dithering in the view's lit draws until a matching [Canvas.ResumeDither]. It is for an item,
// such as a color grade, that would amplify their noise, and so adds the dither itself. Call it before [Frame.End].
func (f *Frame) DeferDither() { f.ditherDeferralCount++ }

// ResumeDither ends one [Frame.DeferDither]. It reports whether the caller must add the noise of
// shaders/lib/dither.glsl to lit pixels: whether the target has 8 bits per channel, and no later item will dither.
func (c *Canvas) ResumeDither() (shouldDither bool) {
	c.compositor.ResumeDither()
	return c.compositor.ShouldDither()
}

// UnlitScene returns the part of the scene so far that receives no light: the background, unlit layers and emissive
// paint, where they are not occluded. Its alpha is their coverage. It is the zero Image if none of them is visible.
// matchesScene is false if a filter has since changed the scene's colors.
//
// It is valid for a view with a light texture, immediately after [Canvas.ResumeDither].
func (c *Canvas) UnlitScene() (unlit graph.Image, matchesScene bool) {
	return c.compositor.RenderUnlitScene()
}

// MarkOpaque declares that the latest draw or full-screen pass covered every pixel opaquely, which makes
// [Canvas.UnlitScene] cheaper.
func (c *Canvas) MarkOpaque() { c.compositor.MarkOpaque() }

// ditherAmplitude returns the push constant of that name: 1 if a lit draw must dither, and otherwise 0.
func (c *Canvas) ditherAmplitude() float32 { return float32(graph.Bool(c.compositor.ShouldDither())) }
