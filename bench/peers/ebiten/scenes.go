package main

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

const (
	life    = 2.0
	gravity = 30.0
)

var state uint64 = 12345

func random() float32 {
	state = state * 48271 % 2147483647
	return float32(state) / 2147483647
}

func sincos(angle float32) (float32, float32) {
	s, c := math.Sincos(float64(angle))
	return float32(s), float32(c)
}

// texture builds a square image; d is a texel's distance from the center.
func texture(size int, texel func(x, y, d float64) (r, g, b, a float64)) *ebiten.Image {
	pixels := image.NewNRGBA(image.Rect(0, 0, size, size))
	center := float64(size)/2 - 0.5
	level := func(v float64) uint8 { return uint8(v*255 + 0.5) }
	for j := range size {
		for i := range size {
			x, y := float64(i), float64(j)
			r, g, b, a := texel(x, y, math.Hypot(x-center, y-center))
			pixels.SetNRGBA(i, j, color.NRGBA{level(r), level(g), level(b), level(a)})
		}
	}
	return ebiten.NewImageFromImage(pixels)
}

// quads is a reused vertex buffer, small enough to stay in the CPU's cache.
// Ebitengine merges the consecutive calls made with it into one draw.
type quads struct {
	vertices []ebiten.Vertex
	indices  []uint32
}

const chunk = 1024

func newQuads(textureSize float32) quads {
	q := quads{vertices: make([]ebiten.Vertex, 4*chunk)}
	for i := range q.vertices {
		q.vertices[i] = ebiten.Vertex{
			SrcX: float32(i&1) * textureSize, SrcY: float32(i>>1&1) * textureSize,
			ColorR: 1, ColorG: 1, ColorB: 1, ColorA: 1,
		}
	}
	for i := uint32(0); i < 4*chunk; i += 4 {
		q.indices = append(q.indices, i, i+1, i+2, i+1, i+3, i+2)
	}
	return q
}

func (q *quads) at(i int) *[4]ebiten.Vertex { return (*[4]ebiten.Vertex)(q.vertices[4*i:]) }

func square(v *[4]ebiten.Vertex, x, y, size float32) {
	v[0].DstX, v[0].DstY = x, y
	v[1].DstX, v[1].DstY = x+size, y
	v[2].DstX, v[2].DstY = x, y+size
	v[3].DstX, v[3].DstY = x+size, y+size
}

func tint(v *[4]ebiten.Vertex, r, g, b, a float32) {
	for i := range v {
		v[i].ColorR, v[i].ColorG, v[i].ColorB, v[i].ColorA = r, g, b, a
	}
}

// particles is a fixed pool in which a dying particle respawns in place.
type particles struct {
	x, y, vx, vy, age []float32
	angle             []float32 // initial; nil when the particles do not spin
}

func newParticles(n int, spin bool) particles {
	column := func() []float32 { return make([]float32, n) }
	p := particles{x: column(), y: column(), vx: column(), vy: column(), age: column()}
	if spin {
		p.angle = column()
	}
	// Stagger the ages, then run one lifetime so that every particle has spawned.
	for i := range p.age {
		p.age[i] = life * (1 - (float32(i)+0.5)/float32(n))
	}
	for range int(life/dt) + 1 {
		p.update()
	}
	return p
}

func (p *particles) update() {
	n := len(p.age)
	x, y, vx, vy, age := p.x[:n], p.y[:n], p.vx[:n], p.vy[:n], p.age
	for i := range age {
		age[i] += dt
		if age[i] < life {
			vy[i] += gravity * dt
			x[i] += vx[i] * dt
			y[i] += vy[i] * dt
			continue
		}
		age[i] -= life
		x[i], y[i] = random()*width, random()*height
		sin, cos := sincos(random() * 2 * math.Pi)
		speed := 20 + 40*random()
		vx[i], vy[i] = cos*speed, sin*speed
		if p.angle != nil {
			p.angle[i] = random() * 2 * math.Pi
		}
	}
}

func (p *particles) live() int { return len(p.age) }

// quadShape selects how sparks computes a particle's vertices.
type quadShape int

const (
	dotShape quadShape = iota
	streakShape
	flareShape
)

type sparks struct {
	particles
	quads
	shape   quadShape
	blend   ebiten.Blend
	solid   *ebiten.Shader
	texture *ebiten.Image // nil for untextured quads
}

func newSparks(n int, blend ebiten.Blend, shape quadShape) *sparks {
	const solid = `//kage:unit pixels
package main

func Fragment(dst vec4, src vec2, color vec4) vec4 { return color }
`
	return &sparks{newParticles(n, false), newQuads(0), shape, blend, must(ebiten.NewShader([]byte(solid))), nil}
}

func newFlares(n int) *sparks {
	radial := texture(8, func(_, _, d float64) (r, g, b, a float64) { return 1, 1, 1, max(0, 1-d/4) })
	return &sparks{newParticles(n, false), newQuads(8), flareShape, ebiten.BlendLighter, nil, radial}
}

// streak sets v to a quad of 8 by 1 pixels at (x, y), pointing along (vx, vy).
func streak(v *[4]ebiten.Vertex, x, y, vx, vy float32) {
	scale := 1 / float32(math.Sqrt(float64(vx*vx+vy*vy+1e-9)))
	dx, dy := vx*scale, vy*scale
	for i := range v {
		along, across := float32(i&1)*8-4, float32(i>>1)-0.5
		v[i].DstX, v[i].DstY = x+dx*along-dy*across, y+dy*along+dx*across
	}
}

func (s *sparks) draw(dst ebiten.FinalScreen) {
	solid := &ebiten.DrawTrianglesShaderOptions{Blend: s.blend}
	textured := &ebiten.DrawTrianglesOptions{
		Blend: s.blend, Filter: ebiten.FilterLinear, DisableMipmaps: true,
		ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha,
	}
	for first := 0; first < len(s.age); first += chunk {
		n := min(chunk, len(s.age)-first)
		x, y := s.x[first:][:n], s.y[first:][:n]
		for i, age := range s.age[first:][:n] {
			v, left := s.at(i), 1-age*(1/life)
			a := 0.5 * left
			switch s.shape {
			case dotShape:
				square(v, x[i]-1, y[i]-1, 2)
			case streakShape:
				streak(v, x[i], y[i], s.vx[first+i], s.vy[first+i])
			case flareShape:
				size := 4 + 4*left
				square(v, x[i]-size/2, y[i]-size/2, size)
			}
			tint(v, a, a*(0.1+0.5*left), a*0.2*left, a)
		}
		if s.texture == nil {
			dst.DrawTrianglesShader32(s.vertices[:4*n], s.indices[:6*n], s.solid, solid)
		} else {
			dst.DrawTriangles32(s.vertices[:4*n], s.indices[:6*n], s.texture, textured)
		}
	}
}

type smoke struct {
	particles
	quads
	puff *ebiten.Image
}

func newSmoke(n int) *smoke {
	puff := texture(32, func(_, _, d float64) (r, g, b, a float64) { return 1, 1, 1, max(0, 1-d/16) })
	return &smoke{newParticles(n, true), newQuads(32), puff}
}

func (s *smoke) draw(dst ebiten.FinalScreen) {
	options := &ebiten.DrawTrianglesOptions{Filter: ebiten.FilterLinear, DisableMipmaps: true}
	for first := 0; first < len(s.age); first += chunk {
		n := min(chunk, len(s.age)-first)
		for i, age := range s.age[first:][:n] {
			v, x, y := s.at(i), s.x[first+i], s.y[first+i]
			sin, cos := sincos(s.angle[first+i] + age)
			p, q := 16*(cos-sin), 16*(cos+sin)
			v[0].DstX, v[0].DstY = x-p, y-q
			v[1].DstX, v[1].DstY = x+q, y-p
			v[2].DstX, v[2].DstY = x-q, y+p
			v[3].DstX, v[3].DstY = x+p, y+q
			tint(v, 0.7, 0.7, 0.7, 0.3*(1-age*(1/life)))
		}
		dst.DrawTriangles32(s.vertices[:4*n], s.indices[:6*n], s.puff, options)
	}
}

type sprites struct {
	x, y, vx, vy []float32
	quads
	ball *ebiten.Image
}

func newSprites(n int) *sprites {
	s := &sprites{quads: newQuads(16)}
	s.ball = texture(16, func(x, y, d float64) (r, g, b, a float64) {
		return x / 15, y / 15, 1, 0.8 * max(0, min(1, 8-d))
	})
	for range n {
		s.x = append(s.x, random()*(width-16))
		s.y = append(s.y, random()*(height-16))
		s.vx = append(s.vx, random()*200-100)
		s.vy = append(s.vy, random()*200-100)
	}
	return s
}

func bounce(position, velocity []float32, limit float32) {
	for i, v := range velocity[:len(position)] {
		position[i] += v * dt
		if position[i] < 0 || position[i] > limit {
			velocity[i] = -v
		}
	}
}

func (s *sprites) update() {
	bounce(s.x, s.vx, width-16)
	bounce(s.y, s.vy, height-16)
}

func (s *sprites) draw(dst ebiten.FinalScreen) {
	for first := 0; first < len(s.x); first += chunk {
		n := min(chunk, len(s.x)-first)
		for i, x := range s.x[first:][:n] {
			square(s.at(i), x, s.y[first+i], 16)
		}
		dst.DrawTriangles32(s.vertices[:4*n], s.indices[:6*n], s.ball, nil)
	}
}

func (s *sprites) live() int { return len(s.x) }

type fog struct {
	frame  int
	shader *ebiten.Shader
}

func newFog() *fog {
	const source = `//kage:unit pixels
package main

var Time float

func hash(p vec2) float { return fract(sin(dot(p, vec2(12.9898, 78.233))) * 43758.5453) }

func value(p vec2) float {
	i := floor(p)
	f := p - i
	f = f * f * (3 - 2*f)
	return mix(mix(hash(i), hash(i+vec2(1, 0)), f.x), mix(hash(i+vec2(0, 1)), hash(i+1), f.x), f.y)
}

func fbm(p vec2) float {
	return 0.5*value(p) + 0.25*value(p*2) + 0.125*value(p*4) + 0.0625*value(p*8)
}

func Fragment(dst vec4, src vec2, color vec4) vec4 {
	p := src * (20 / vec2(1280, 720))
	return vec4(fbm(p + fbm(p+Time*0.5)))
}
`
	return &fog{shader: must(ebiten.NewShader([]byte(source)))}
}

func (f *fog) update() { f.frame++ }

func (f *fog) draw(dst ebiten.FinalScreen) {
	dst.Fill(color.Gray{128})
	dst.DrawRectShader(width, height, f.shader, &ebiten.DrawRectShaderOptions{
		Uniforms: map[string]any{"Time": float32(f.frame) * dt},
	})
}

func (f *fog) live() int { return 0 }

type empty struct{}

func (empty) update()                 {}
func (empty) draw(ebiten.FinalScreen) {}
func (empty) live() int               { return 0 }
