package render

import (
	"fmt"
	"image"
	"math"
	"reflect"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu"
)

// TextureSource has the methods of particles.Texture.
type TextureSource interface{ Bounds() image.Rectangle }

// Texture is a reference-counted particle texture on the GPU.
type Texture struct {
	image *engine.Image
	size  image.Point
	// ownsImage is true if image is a copy of an image.Image.
	ownsImage bool
	// roughness is the result of measureRoughness, or math.MaxFloat32 if it is unknown.
	roughness float32
	frameMips map[frameLayout]*frameMips

	key            TextureSource // in Textures; nil if the texture is not shared
	referenceCount int
}

func newTexture(e *engine.Engine, source TextureSource) (t *Texture, err error) {
	t = &Texture{
		size:           source.Bounds().Size(),
		roughness:      math.MaxFloat32,
		frameMips:      map[frameLayout]*frameMips{},
		referenceCount: 1,
	}
	switch source := source.(type) {
	case *engine.Image:
		t.image = source
		err = source.Check(e)
	case image.Image:
		t.image, err = e.NewImage(source)
		t.ownsImage = true
		t.roughness = measureRoughness(source)
	default:
		err = fmt.Errorf("the type is %T, expected an *engine.Image or an image.Image", source)
	}
	if err != nil {
		return nil, err
	}
	return t, nil
}

func (t *Texture) getOrCreateFrameMips(device *gpu.Device, layout frameLayout) (*frameMips, error) {
	if mips, ok := t.frameMips[layout]; ok {
		return mips, nil
	}
	mips, err := newFrameMips(device, layout)
	if err == nil {
		t.frameMips[layout] = mips
	}
	return mips, err
}

// Textures shares one [Texture] among the emitters whose source is the same pointer.
type Textures map[TextureSource]*Texture

// Acquire returns the texture of source. Each call needs a matching [Textures.Release].
func (textures Textures) Acquire(e *engine.Engine, source TextureSource) (*Texture, error) {
	value := reflect.ValueOf(source)
	if value.Kind() != reflect.Pointer {
		return newTexture(e, source)
	}
	if value.IsNil() {
		return nil, fmt.Errorf("the value is a nil pointer of type %T", source)
	}
	if t, ok := textures[source]; ok {
		t.referenceCount++
		return t, nil
	}
	t, err := newTexture(e, source)
	if err == nil {
		t.key = source
		textures[source] = t
	}
	return t, err
}

// Release frees t if no other emitter uses it.
func (textures Textures) Release(t *Texture) {
	t.referenceCount--
	if t.referenceCount > 0 {
		return
	}
	delete(textures, t.key)
	for _, mips := range t.frameMips {
		mips.close()
	}
	if t.ownsImage {
		t.image.Close()
	}
}
