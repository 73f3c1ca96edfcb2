package render

import (
	"image"
	"math/bits"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/shader"
)

// frameLayout is how an emitter divides its texture into frames, and the color space in which it filters them.
type frameLayout struct {
	textureSize, grid image.Point // grid counts columns and rows
	isSRGB            bool
}

// frameMips holds the mip levels of a flipbook or an sRGB texture, where the texture's own mipmaps are unsuitable.
type frameMips struct {
	// base is a copy in sRGB, or with frames of whole texels. It is nil if the texture itself is suitable.
	base *gpu.Image
	// levels downsample each frame separately, unless the layout has aligned mipmaps. A pass cannot read the image
	// that it writes, so one holds the even levels from 2 on, and the other the odd levels. The levels lie side by side
	// along a frame's longer axis, so neither image is larger than the texture.
	levels        [2]*gpu.Image
	lastBuildView viewID
}

// viewID identifies one view of one frame.
type viewID struct {
	frameNumber int
	view        *engine.Frame
}

// hasAlignedMipmaps reports whether ordinary mipmaps keep the frames apart until each is one texel.
func (l frameLayout) hasAlignedMipmaps() bool {
	side := 1 << l.getLastLevel()
	return l.grid == image.Pt(1, 1) || l.textureSize == l.grid.Mul(side)
}

func (l frameLayout) getBaseSize() image.Point { return multiplyPoints(l.getFrameSize(0), l.grid) }

// getFrameSize returns a frame's size in whole texels at a level.
func (l frameLayout) getFrameSize(level int) image.Point {
	return image.Pt(max(l.textureSize.X/l.grid.X>>level, 1), max(l.textureSize.Y/l.grid.Y>>level, 1))
}

// getLastLevel returns the level at which a frame is one texel.
func (l frameLayout) getLastLevel() int {
	size := l.getFrameSize(0)
	return bits.Len(uint(max(size.X, size.Y))) - 1
}

// getLevelStride returns the factor that converts a level's offset within one frame to its offset in the image.
func (l frameLayout) getLevelStride() image.Point {
	if size := l.getFrameSize(0); size.X < size.Y {
		return image.Pt(0, l.grid.Y)
	}
	return image.Pt(l.grid.X, 0)
}

// getLevelArea returns the rectangle of a level, from 1 on, in its image. It must match shaders/particles/quad.frag.
func (l frameLayout) getLevelArea(level int) image.Rectangle {
	offset := l.getFrameSize(1 - level&1).Sub(l.getFrameSize(level - 1))
	origin := multiplyPoints(offset, l.getLevelStride())
	return image.Rectangle{origin, origin.Add(multiplyPoints(l.getFrameSize(level), l.grid))}
}

func newFrameMips(device *gpu.Device, layout frameLayout) (m *frameMips, err error) {
	m = new(frameMips)
	baseSize, isAligned := layout.getBaseSize(), layout.hasAlignedMipmaps()
	format := gpu.RGBA8SRGB
	if layout.isSRGB {
		format = gpu.RGBA8
	}
	if layout.isSRGB || baseSize != layout.textureSize {
		spec := gpu.ImageSpec{Width: baseSize.X, Height: baseSize.Y, Format: format, Mipmapped: isAligned}
		m.base, err = device.NewImage(spec)
	}
	var areas [2]image.Rectangle
	for level := 1; level <= layout.getLastLevel() && !isAligned; level++ {
		areas[level&1] = areas[level&1].Union(layout.getLevelArea(level))
	}
	for parity, area := range areas {
		if !area.Empty() && err == nil {
			m.levels[parity], err = device.NewImage(gpu.ImageSpec{Width: area.Dx(), Height: area.Dy(), Format: format})
		}
	}
	if err != nil {
		m.close()
		return nil, err
	}
	return m, nil
}

func (m *frameMips) close() {
	for _, image := range m.listImages() {
		image.Close()
	}
}

func (m *frameMips) listImages() [3]*gpu.Image {
	return [...]*gpu.Image{m.base, m.levels[0], m.levels[1]}
}

// isSubmitted is false until a submission has written the images, so the frame after a failed one builds them again.
func (m *frameMips) isSubmitted() bool {
	for _, image := range m.listImages() {
		if image != nil && !(*driver.Image)(image).IsInitialized() {
			return false
		}
	}
	return true
}

// frameMipsName names the passes that build the levels, and their images.
const frameMipsName = "particles.frame_mips"

// build declares the passes that fill the images from source. isTarget is true if source is a render target.
func (m *frameMips) build(g *graph.Graph, layout frameLayout, source graph.Image, isTarget bool) {
	if m.base != nil {
		push := shader.ParticleFrameBasePush{Grid: toInt32Pair(layout.grid)}
		args := shader.ParticlesFrameBase{Source: source, Encode: layout.isSRGB, Additive: isTarget, Push: push}
		source = m.writeBaseLevel(g, 0, graph.Draw{Call: args.Call(), Blend: gpu.Replace})
	}
	var sourceCorner image.Point
	if layout.hasAlignedMipmaps() {
		layout.grid = image.Pt(1, 1) // so that the chain is complete
	}
	for level := 1; level <= layout.getLastLevel(); level++ {
		sourceCell := toInt32Pair(layout.getFrameSize(level - 1))
		args := shader.EngineDownsample{Source: source, Push: shader.DownsamplePush{
			ClipArea:       [4]float32{-1, -1, 1, 1},
			TargetCellSize: toInt32Pair(layout.getFrameSize(level)),
			SourceCorner:   toInt32Pair(sourceCorner),
			SourceCellSize: sourceCell,
			SourcePitch:    sourceCell,
		}}
		if layout.hasAlignedMipmaps() {
			source = m.writeBaseLevel(g, level, graph.Draw{Call: args.Call(), Blend: gpu.Replace, Quads: 1})
			continue
		}
		target := graph.Target{Image: g.ImportImage(frameMipsName, m.levels[level&1]), Area: layout.getLevelArea(level)}
		args.Push.TargetCorner = toInt32Pair(target.Area.Min)
		g.Render(frameMipsName, target, graph.Draw{Call: args.Call(), Blend: gpu.Replace, Quads: 1})
		source = target.Image
		sourceCorner = target.Area.Min
	}
}

// writeBaseLevel renders one level of m.base into a transient image, since a mipmapped image cannot be a render target.
// It copies that image to the level, and returns it.
func (m *frameMips) writeBaseLevel(g *graph.Graph, level int, draw graph.Draw) graph.Image {
	size := m.base.Spec().MipBounds(level).Size()
	spec := gpu.ImageSpec{Width: size.X, Height: size.Y, Format: m.base.Spec().Format}
	transient := g.TempImage(frameMipsName, spec)
	g.Render(frameMipsName, graph.Target{Image: transient, Load: gpu.DontCare}, draw)
	g.CopyToLevel(frameMipsName, g.ImportImage(frameMipsName, m.base), level, transient)
	return transient
}
