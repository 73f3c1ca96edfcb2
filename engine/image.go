package engine

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/engine/internal/downsample"
	"github.com/brume-engine/brume/engine/internal/mipmap"
	"github.com/brume-engine/brume/engine/internal/srgb"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
)

// Image is a texture or a render target on the GPU. It belongs to one engine, and is valid until either is closed.
type Image struct {
	engine *Engine
	// texture is nil after Close, and for a window with no area.
	texture *gpu.Image
	// closedTexture holds the texture from Close to the end of that frame.
	closedTexture *gpu.Image
	size          image.Point // zero for a screen that the engine did not create
	isTarget      bool

	// atlasEntries holds the copy in the atlas, if any, of each mip level.
	atlasEntries []atlas.Entry
	// alphaMask is the alpha channel of one mip level, for Sprite.Covers. A render target has none.
	alphaMask *image.Alpha

	// The other fields are for a render target.

	// writeCount counts the changes to the pixels.
	writeCount int
	// uploadPixels holds the argument of WritePixels, which the graph reads at its next submission.
	uploadPixels []byte
	// mipmappedCopy is the texture for Canvas.Texture. It has the pixels of contentVersion mipmappedCopyVersion.
	mipmappedCopy        *gpu.Image
	mipmappedCopyVersion int
}

// maxAlphaMaskPixels limits the CPU memory of Image.alphaMask.
const maxAlphaMaskPixels = 512 * 512

// NewImage uploads source, whose colors it treats as sRGB, and generates its mipmaps.
func (e *Engine) NewImage(source image.Image) (*Image, error) {
	if source == nil {
		return nil, errors.New("Engine.NewImage: source is nil")
	}
	size := source.Bounds().Size()
	spec := gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8SRGB, Mipmapped: true}
	return e.newImage("Engine.NewImage", spec, func(i *Image, texture graph.Image) {
		for level, texels := range mipmap.Generate(source, spec) {
			e.graph.WriteImage(texture, level, spec.MipBounds(level), texels)
			if i.alphaMask == nil && len(texels) <= 4*maxAlphaMaskPixels {
				i.alphaMask = extractAlpha(texels, spec.MipBounds(level))
			}
		}
	})
}

func extractAlpha(rgbaTexels []byte, bounds image.Rectangle) *image.Alpha {
	alpha := image.NewAlpha(bounds)
	for i := range alpha.Pix {
		alpha.Pix[i] = rgbaTexels[4*i+3]
	}
	return alpha
}

// NewTarget creates a transparent render target, for [Frame.View] and [Image.WritePixels].
func (e *Engine) NewTarget(width, height int) (*Image, error) {
	return e.newTarget(width, height, gpu.RGBA8SRGB)
}

func (e *Engine) newTarget(width, height int, format gpu.Format) (*Image, error) {
	spec := gpu.ImageSpec{Width: width, Height: height, Format: format}
	return e.newImage("Engine.NewTarget", spec, func(i *Image, texture graph.Image) {
		i.isTarget = true
		e.graph.Render("clear", graph.Target{Image: texture, Load: gpu.Clear})
	})
}

// newImage creates an image, and submits the passes with which initialize writes it.
func (e *Engine) newImage(call string, spec gpu.ImageSpec, initialize func(*Image, graph.Image)) (*Image, error) {
	if e.fatalErr != nil {
		return nil, e.fatalErr
	}
	texture, err := e.device.NewImage(spec)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	i := &Image{
		engine:       e,
		texture:      texture,
		size:         image.Pt(spec.Width, spec.Height),
		atlasEntries: make([]atlas.Entry, spec.MipLevelCount()),
	}
	e.openImages[i] = struct{}{}
	initialize(i, e.graph.ImportImage("image", texture))
	if e.phase == phaseDeclaring {
		return i, nil // the passes are part of the frame's submission
	}
	if _, err := e.submitGraph(nil); err != nil {
		e.atlas.Invalidate() // the frame's earlier uploads to the atlas were in the same submission
		e.Fail(err)
		i.Close()
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	return i, nil
}

// Bounds returns the image's rectangle, which starts at (0, 0). It is empty after [Image.Close].
func (i *Image) Bounds() image.Rectangle {
	if i == nil || i.texture == nil {
		return image.Rectangle{}
	}
	return i.texture.Spec().MipBounds(0)
}

// IsTarget reports whether the image is a render target from [Engine.NewTarget]. Any other image is immutable.
func (i *Image) IsTarget() bool { return i.isTarget }

// Close frees the image. Earlier draws of the current frame still render it. Close is idempotent.
func (i *Image) Close() {
	if i == nil || i.texture == nil {
		return
	}
	e := i.engine
	for level, entry := range i.atlasEntries {
		e.atlas.Release(entry, i.texture.Spec().MipBounds(level).Size())
	}
	i.closedTexture = i.texture
	i.texture = nil
	e.closedImages = append(e.closedImages, i)
	delete(e.openImages, i)
}

// free releases the memory of a closed image, once no pending draw refers to it.
func (i *Image) free() {
	i.closedTexture.Close()
	i.mipmappedCopy.Close()
	i.closedTexture, i.mipmappedCopy = nil, nil
	i.uploadPixels = nil
}

// textureForDraws returns the texture for this frame's draws, or nil if the image was closed in an earlier frame.
func (i *Image) textureForDraws() *gpu.Image { return cmp.Or(i.texture, i.closedTexture) }

// contentVersion is positive, and increases whenever a copy of the image's pixels becomes outdated.
func (i *Image) contentVersion() int { return 1 + i.writeCount + i.engine.graphErrorCount }

// WritePixels replaces every pixel of a render target, before any view of the current frame is rendered.
// pixels holds RGBA bytes that are premultiplied in sRGB space, as in an [image.RGBA].
func (i *Image) WritePixels(pixels []byte) {
	e := i.engine
	if err := i.checkRenderTarget(e); err != nil {
		e.Fail(fmt.Errorf("Image.WritePixels: %w", err))
		return
	}
	if err := checkPixelBuffer("pixels", pixels, i.size); err != nil {
		e.Fail(fmt.Errorf("Image.WritePixels: %w", err))
		return
	}
	i.writeCount++
	i.uploadPixels = append(i.uploadPixels[:0], pixels...)
	srgb.ToLinearPremultiplied(i.uploadPixels)
	e.graph.WriteImageNoCopy(e.graph.ImportImage("target", i.texture), i.uploadPixels)
}

// checkPixelBuffer returns an error unless the parameter pixels, named name, has four bytes for each pixel of size.
func checkPixelBuffer(name string, pixels []byte, size image.Point) error {
	if expected := 4 * size.X * size.Y; len(pixels) != expected {
		return fmt.Errorf("len(%s) is %d, expected %d (4*%d*%d)", name, len(pixels), expected, size.X, size.Y)
	}
	return nil
}

// Check returns an error unless the image is open and belongs to e.
func (i *Image) Check(e *Engine) error {
	switch {
	case i == nil:
		return errors.New("the image is nil")
	case i.engine != e:
		return errors.New("the image belongs to another engine")
	case i.texture == nil:
		return errors.New("the image is closed")
	}
	return nil
}

func (i *Image) checkRenderTarget(e *Engine) error {
	if err := i.Check(e); err != nil {
		return err
	}
	if !i.isTarget {
		return errors.New("the image was not created by Engine.NewTarget")
	}
	return nil
}

var errFeedbackLoop = errors.New("the image is the view's own target, which cannot be sampled while it is drawn to")

// CheckTexture returns an error unless i is nil, or is an image that the view can sample.
func (f *Frame) CheckTexture(i *Image) error {
	switch i {
	case nil:
		return nil
	case f.target:
		return errFeedbackLoop
	}
	return i.Check(f.engine)
}

// textureLevel is one mip level of a texture.
type textureLevel struct {
	image *gpu.Image
	level int
}

func (t textureLevel) uvPerTexel() Vec {
	size := t.image.Spec().MipBounds(t.level).Size()
	return V(1/float32(size.X), 1/float32(size.Y))
}

// locateLevel returns the texture from which sprites sample a mip level of the image, and the image's corner in it.
// It copies the level into the atlas if it can, so that sprites of different images batch together.
func (i *Image) locateLevel(level int) (texture textureLevel, corner image.Point) {
	if i.isTarget { // its pixels change, so a copy in the atlas would become outdated
		return textureLevel{i.texture, level}, image.Point{}
	}
	e, entry := i.engine, &i.atlasEntries[level]
	if !e.atlas.Contains(*entry) {
		*entry = e.allocateInAtlas(i.texture.Spec().MipBounds(level).Size(), atlas.Optional)
		if entry.IsZero() {
			return textureLevel{i.texture, level}, image.Point{}
		}
		e.graph.CopyImage(e.atlas.Import(e.graph), entry.Corner, e.graph.ImportImage("image", i.texture), level)
	}
	return textureLevel{image: e.atlas.Texture()}, entry.Corner
}

// allocateInAtlas is [atlas.Atlas.Allocate], but passes its error to [Engine.Fail].
func (e *Engine) allocateInAtlas(size image.Point, priority atlas.Priority) atlas.Entry {
	entry, err := e.atlas.Allocate(size, priority)
	e.Fail(err)
	return entry
}

// updateMipmappedCopy returns a mipmapped copy of a render target, which it regenerates if the target has changed.
func (i *Image) updateMipmappedCopy() graph.Image {
	e := i.engine
	source := e.graph.ImportImage("target", i.textureForDraws())
	if i.mipmappedCopy == nil {
		spec := source.Spec()
		spec.Mipmapped = true
		texture, err := e.device.NewImage(spec)
		if err != nil {
			e.Fail(fmt.Errorf("Canvas.Texture: %w", err))
			return source
		}
		i.mipmappedCopy = texture
	}
	mipmappedCopy := e.graph.ImportImage("mipmapped target", i.mipmappedCopy)
	if i.mipmappedCopyVersion != i.contentVersion() {
		i.mipmappedCopyVersion = i.contentVersion()
		downsample.GenerateMipmaps(e.graph, mipmappedCopy, source)
	}
	return mipmappedCopy
}
