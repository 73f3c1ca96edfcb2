package engine

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/brume-engine/brume/engine/internal/srgb"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// pictureIdleFrameLimit is the number of frames for which a reusable Picture keeps its readback buffer.
const pictureIdleFrameLimit = 60

// Picture is a capture: an asynchronous readback of a render target's pixels. It needs no closing.
type Picture struct {
	engine   *Engine
	readback graph.Readback[gpu.ImageSpec]
	// idleFramesLeft is the number of frames until the readback buffer is freed. CaptureInto resets it.
	idleFramesLeft int

	// hasResult is set once spec and pixels hold the result of the latest capture.
	hasResult bool
	spec      gpu.ImageSpec
	pixels    []byte
	err       error
}

// Capture requests a readback of the view's whole target, as it is at the end of this frame. It never stalls: the
// result is ready [Latency] frames later.
func (f *Frame) Capture() *Picture {
	if f.capture != nil && f.engine.phase == phaseQueuing {
		return f.capture
	}
	p := new(Picture)
	f.CaptureInto(p)
	p.idleFramesLeft = 0 // only a Picture that is reused through CaptureInto keeps its buffer
	return p
}

// CaptureInto is [Frame.Capture] into p, which must be a zero Picture or be ready. Reusing p avoids all allocation.
func (f *Frame) CaptureInto(p *Picture) {
	f.startCapture("Frame.CaptureInto", p, &f.capture)
}

// CaptureLight is [Frame.CaptureInto] for the view's light texture, for a host that lights its own sprites.
// white, from 0.001 to 1000, is the linear intensity that maps to white in the 8-bit result.
func (f *Frame) CaptureLight(p *Picture, white float32) {
	const call = "Frame.CaptureLight"
	if err := validate.Check(call, validate.InRange("white", white, 1e-3, 1e3)); err != nil {
		f.engine.Fail(err)
		return
	}
	if isStarted := f.startCapture(call, p, &f.lightCapture); isStarted {
		f.lightCaptureWhite = white
	}
}

// startCapture resets p and stores it in *request, which is a field of f. If the call is invalid, it fails the frame
// and returns false.
func (f *Frame) startCapture(call string, p *Picture, request **Picture) bool {
	if err := f.checkCapture(p, *request); err != nil {
		err = fmt.Errorf("%s: %w", call, err)
		f.engine.Fail(err)
		if p != nil && p.engine == nil {
			p.err = err
		}
		return false
	}
	p.engine = f.engine
	p.idleFramesLeft = pictureIdleFrameLimit
	p.hasResult = false
	p.err = nil
	*request = p
	return true
}

func (f *Frame) checkCapture(p, earlierRequest *Picture) error {
	switch {
	case !f.isOpen():
		return errFrameEnded
	case earlierRequest != nil:
		return errors.New("the view already has a capture of this kind in this frame")
	case p == nil:
		return errors.New("p is nil")
	case p.engine != nil && p.engine != f.engine:
		return errors.New("p belongs to another engine")
	case p.engine != nil && !p.Ready():
		return errors.New("p has a pending readback; wait until p.Ready()")
	}
	return nil
}

// declareCapture declares the readback of the view's target, after every view has been rendered.
func (f *Frame) declareCapture() {
	if f.lightCapture != nil { // declareLightCapture sets it to nil if the view is rendered
		f.lightCapture.err = errors.New("Frame.CaptureLight: the view was not drawn")
	}
	p, texture := f.capture, f.target.texture
	if p == nil {
		return
	}
	if texture == nil && f.target == f.engine.screen {
		p.err = errors.New("Frame.Capture: the window has no area")
		return
	}
	if texture == nil {
		p.err = errors.New("Frame.Capture: the target is closed")
		return
	}
	if format := texture.Spec().Format; format.TexelSize() != 4 && format != gpu.RGBA32F {
		p.err = fmt.Errorf("Frame.Capture: the target has format %v, expected 8-bit RGBA or %v", format, gpu.RGBA32F)
		return
	}
	p.declareReadback(f.engine.graph.ImportImage("target", texture))
}

// declareLightCapture declares the conversion of the light texture to 8 bits, and its readback.
func (c *Canvas) declareLightCapture() {
	f, size := c.frame, c.Camera.Viewport.Size()
	if f.lightCapture == nil {
		return
	}
	light := c.Graph.TempImage("captured light", gpu.ImageSpec{Width: size.X, Height: size.Y, Format: gpu.RGBA8SRGB})
	call := shader.EngineLightCapture{Push: shader.LightCapturePush{Scale: 1 / f.lightCaptureWhite}}.Call()
	draw := graph.Draw{Call: c.BindViewTextures(call, LightTexture), Blend: gpu.Replace}
	c.Graph.Render("capture.light", graph.Target{Image: light, Load: gpu.DontCare}, draw)
	f.lightCapture.declareReadback(c.compositor.UpsampleImage("capture.light", light))
	f.lightCapture = nil
}

func (p *Picture) declareReadback(source graph.Image) {
	e := p.engine
	e.graph.ReadImage(&p.readback, source, source.Spec())
	if !slices.Contains(e.pictures, p) {
		e.pictures = append(e.pictures, p)
	}
}

// poll copies the result of the readback, if it is complete.
func (p *Picture) poll() {
	if data, spec, ok := p.readback.Next(); ok {
		p.pixels = append(p.pixels[:0], data...)
		p.spec = spec
		p.hasResult = true
	}
}

// pollPictures polls every picture, ages it by elapsedFrames, and frees the readback buffers of the idle ones.
func (e *Engine) pollPictures(elapsedFrames int) {
	e.pictures = slices.DeleteFunc(e.pictures, func(p *Picture) bool {
		p.poll()
		p.idleFramesLeft -= elapsedFrames
		isIdle := p.idleFramesLeft <= 0 && p.Ready()
		if isIdle {
			p.readback.Close()
		}
		return isIdle
	})
}

// closePictures frees every readback buffer. Completed results remain readable.
func (e *Engine) closePictures() {
	for _, p := range e.pictures {
		p.poll()
		p.readback.Close()
	}
	e.pictures = nil
}

// Ready reports whether the picture can be read without waiting.
func (p *Picture) Ready() bool { return p.hasResult || p.err != nil }

func (p *Picture) waitUntilReady() error {
	if p.Ready() {
		return p.err
	}
	if p.engine == nil {
		return errors.New("the Picture was not passed to Frame.CaptureInto or Frame.CaptureLight")
	}
	if err := p.engine.Wait(); err != nil {
		return err
	}
	if !p.hasResult {
		return errors.New("the Picture's frame has not ended")
	}
	return nil
}

// Image returns the pixels as sRGB with straight alpha, and waits for them if necessary. Where additive light lies
// over a transparent target, it raises alpha just enough to represent the color.
func (p *Picture) Image() (*image.NRGBA, error) {
	if err := p.waitUntilReady(); err != nil {
		return nil, err
	}
	result := image.NewNRGBA(image.Rect(0, 0, p.spec.Width, p.spec.Height))
	lut := srgb.GetLUT()
	for i := range p.spec.Width * p.spec.Height {
		pixel := (*[4]byte)(result.Pix[4*i:])
		if p.spec.Format != gpu.RGBA32F {
			*pixel = p.encodedAt(i)
			if pixel[3] == 0xff {
				continue
			}
		}
		linear := p.linearAt(i)
		alpha := min(max(linear[0], linear[1], linear[2], linear[3]), 1)
		if alpha > 0 {
			for channel := range 3 {
				pixel[channel] = lut.EncodeByte(min(max(linear[channel]/alpha, 0), 1))
			}
		}
		pixel[3] = uint8(max(alpha, 0)*255 + 0.5)
	}
	return result, nil
}

// Light returns the linear pixels: premultiplied RGBA, row by row. It waits for them if necessary. They exceed 1 only
// with [Options.Linear].
func (p *Picture) Light() ([][4]float32, error) {
	if err := p.waitUntilReady(); err != nil {
		return nil, err
	}
	result := make([][4]float32, p.spec.Width*p.spec.Height)
	for i := range result {
		result[i] = p.linearAt(i)
	}
	return result, nil
}

// Pixels reads the pixels into destination, in the format of [Image.WritePixels], and waits for them if necessary.
// Additive light has color channels above its alpha.
func (p *Picture) Pixels(destination []byte) error {
	if err := p.waitUntilReady(); err != nil {
		return err
	}
	if p.spec.Format == gpu.RGBA32F {
		return errors.New("Picture.Pixels: p holds linear HDR pixels, expected 8-bit ones; use Picture.Light")
	}
	if err := checkPixelBuffer("destination", destination, image.Pt(p.spec.Width, p.spec.Height)); err != nil {
		return fmt.Errorf("Picture.Pixels: %w", err)
	}
	copy(destination, p.pixels)
	if p.isBGRA() {
		for i := 0; i < len(destination); i += 4 {
			destination[i], destination[i+2] = destination[i+2], destination[i]
		}
	}
	srgb.ToEncodedPremultiplied(destination)
	return nil
}

func (p *Picture) isBGRA() bool { return p.spec.Format == gpu.BGRA8 || p.spec.Format == gpu.BGRA8SRGB }

// encodedAt returns the pixel at index of an 8-bit picture, as RGBA.
func (p *Picture) encodedAt(index int) [4]byte {
	pixel := [4]byte(p.pixels[4*index:])
	if p.isBGRA() {
		pixel[0], pixel[2] = pixel[2], pixel[0]
	}
	return pixel
}

func (p *Picture) linearAt(index int) [4]float32 {
	if p.spec.Format == gpu.RGBA32F {
		return gpu.Values[[4]float32](p.pixels)[index]
	}
	lut, pixel := srgb.GetLUT(), p.encodedAt(index)
	return [4]float32{
		lut.DecodeByte(pixel[0]), lut.DecodeByte(pixel[1]), lut.DecodeByte(pixel[2]), float32(pixel[3]) / 255,
	}
}
