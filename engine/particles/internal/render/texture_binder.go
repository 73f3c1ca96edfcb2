package render

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// textureArgs holds the shader arguments through which quads and splats sample an emitter's texture.
type textureArgs struct {
	ColorTexture, OddLevels, EvenLevels graph.Image
	// FrameFilter is a shader.FrameFilter constant.
	FrameFilter uint32
}

// textureBinder selects the filtering of particle textures, and builds their mip levels.
type textureBinder struct {
	device      *gpu.Device
	frameNumber int
}

// bind returns the texture arguments of e. After an error, it fails the frame and returns false.
func (b *textureBinder) bind(c *engine.Canvas, e *Emitter) (args textureArgs, ok bool) {
	texture := c.Texture(e.getImage())
	args = textureArgs{ColorTexture: texture, OddLevels: texture, EvenLevels: texture}
	if e.Texture == nil {
		return args, true
	}
	err := b.bindFrameMips(c, e, &args)
	c.Graph.Fail(err)
	return args, err == nil
}

// bindFrameMips sets how args filters its texture. It first builds the mip levels that are missing or may be outdated.
func (b *textureBinder) bindFrameMips(c *engine.Canvas, e *Emitter, args *textureArgs) error {
	layout := e.getFrameLayout()
	if args.ColorTexture.Spec().MipBounds(0).Size() != layout.textureSize {
		return nil // it is the placeholder for an invalid texture, which has already failed the frame
	}
	frameTexels := e.getFrameTexels()
	minSize, _ := e.computePixelSizes(c.Camera)
	isMinified := layout.getLastLevel() > 0 && minSize < max(frameTexels[0], frameTexels[1])
	switch {
	case isMinified && !layout.hasAlignedMipmaps():
		args.FrameFilter = shader.FrameFilterLevels
	case e.isFlipbook():
		args.FrameFilter = shader.FrameFilterMipmaps
	}
	if !layout.isSRGB && layout.hasAlignedMipmaps() {
		return nil
	}

	mips, err := e.Texture.getOrCreateFrameMips(b.device, layout)
	if err != nil {
		return fmt.Errorf("particles: emitter %q: Texture: cannot allocate its mip levels: %w", e.Name, err)
	}
	view, isTarget := viewID{b.frameNumber, c.Frame()}, e.getImage().IsTarget()
	if mips.lastBuildView != view && (isTarget || !mips.isSubmitted()) {
		mips.build(c.Graph, layout, args.ColorTexture, isTarget)
		mips.lastBuildView = view
	}
	for i, binding := range [...]*graph.Image{&args.ColorTexture, &args.EvenLevels, &args.OddLevels} {
		if image := mips.listImages()[i]; image != nil {
			*binding = c.Graph.ImportImage(frameMipsName, image)
		}
	}
	return nil
}
