// Package designer imports Particle Designer effects: Starling's .pex files and cocos2d's .plist files. Each is
// converted to an ordinary effect file, and from that to a [particles.Effect].
//
// In comments, "the runtimes" are Starling and cocos2d, whose behavior the conversion reproduces. FFParticleSystem is
// a Starling extension that adds settings to .pex files.
//
// The package needs no device, and is safe for concurrent use.
package designer

import (
	"fmt"
	"io/fs"
	"testing/fstest"

	"github.com/brume-engine/brume/engine/particles"
)

const (
	// maxFileBytes is the size limit of an effect, and of its texture after base64 and gzip are decoded.
	maxFileBytes = 32 << 20
	// maxTextureSize is the limit on a texture's width and height, in pixels.
	maxTextureSize = 4096
)

// Load reads an effect of one emitter, with the texture that it embeds or references. A name that ends in .plist is a
// property list, and any other is a .pex file. An error has the file name, the setting and the cause. An unsupported
// setting that would change the rendered image is an error too.
func Load(fsys fs.FS, name string) (particles.Effect, error) {
	const effectName, textureName = "converted.toml", "texture.png"
	converted, err := Convert(fsys, name, textureName)
	if err != nil {
		return particles.Effect{}, err
	}
	// Loading the converted text guarantees that the original and the converted file render identically.
	convertedFiles := fstest.MapFS{effectName: {Data: converted.Text}, textureName: {Data: converted.Texture}}
	effect, err := particles.Load(convertedFiles, effectName)
	if err != nil {
		return particles.Effect{}, fmt.Errorf("%s: %w", name, err)
	}
	return effect, nil
}

// Converted is the result of [Convert].
type Converted struct {
	// Text is the effect file.
	Text []byte
	// Texture is a PNG file, or nil if the effect has no texture.
	Texture []byte
}

// Convert reads the same files as [Load], and returns files from which [particles.Load] produces the same effect.
// The text references its texture as textureName.
func Convert(fsys fs.FS, name, textureName string) (Converted, error) {
	s, err := readSettings(fsys, name)
	if err != nil {
		return Converted{}, err
	}
	texture, err := readTexture(fsys, s)
	if err != nil {
		return Converted{}, err
	}
	c := converter{settings: s}
	c.writeEmitter(getBaseName(name), texture, textureName)
	if s.err != nil {
		return Converted{}, s.err
	}
	return Converted{Text: c.output.Bytes(), Texture: texture.png}, nil
}
