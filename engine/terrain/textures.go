package terrain

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"math/rand/v2"

	"github.com/brume-engine/brume/engine"
)

// defaultTextures holds an engine's default grass and decal textures.
type defaultTextures struct {
	grass, decals *engine.Image
	err           error
}

func newDefaultTextures(e *engine.Engine) *defaultTextures {
	grass, err := e.NewImage(generateGrass())
	decals, decalsErr := e.NewImage(generateDecals())
	return &defaultTextures{grass, decals, cmp.Or(err, decalsErr)}
}

func (*defaultTextures) Close() {}

// generateGrass draws short blades that are dark at the root and pale at the tip. The texture has no low-frequency
// features, which would make its tiling visible.
func generateGrass() image.Image {
	const side, bladeCount, bladeLength = 512, 26_000, 13
	random := rand.New(rand.NewPCG(2, 1))
	texture := image.NewGray(image.Rect(0, 0, side, side))
	for i := range texture.Pix {
		texture.Pix[i] = 104
	}
	for range bladeCount {
		// The positions are offset by one period, so that they are positive before they wrap.
		x, y := side*(1+random.Float64()), side*(1+random.Float64())
		rootLevel := 100 + 26*random.Float64()
		sin, cos := math.Sincos(-math.Pi/4 + 2.2*(random.Float64()-0.5))
		for step := range bladeLength * 4 { // four bilinear taps for each point of the blade
			distance := float64(step / 4)
			px, py := x+distance*cos, y+distance*sin
			column, row := math.Floor(px)+float64(step&1), math.Floor(py)+float64(step>>1&1)
			pixel := &texture.Pix[int(row)%side*side+int(column)%side]
			coverage := min(2*(1-math.Abs(px-column))*(1-math.Abs(py-row)), 1)
			*pixel = uint8(float64(*pixel) + (rootLevel+3.6*distance-float64(*pixel))*coverage)
		}
	}
	return texture
}

const decalSide = 64

// decalPainter draws one decal of the sheet, in coordinates from −1 to 1.
type decalPainter struct {
	sheet  *image.RGBA
	left   int
	random *rand.Rand
}

// drawDisc blends a disc over the decal. relief is the strength of its shading, which is lit from the top left.
func (p decalPainter) drawDisc(x, y, radius, edgeWidth, relief float64, c engine.Color) {
	toPixel := func(v float64) int { return min(max(int((v+1)*decalSide/2), 2), decalSide-3) }
	for row := toPixel(y - radius); row <= toPixel(y+radius); row++ {
		for column := toPixel(x - radius); column <= toPixel(x+radius); column++ {
			dx, dy := (float64(column)+0.5)*2/decalSide-1-x, (float64(row)+0.5)*2/decalSide-1-y
			alpha := float64(c.A) * min(max((radius-math.Sqrt(dx*dx+dy*dy))/edgeWidth, 0), 1)
			shade := 1 - relief*(dx+dy)/radius
			blend := func(source float64, destination uint8) uint8 {
				return uint8(255*alpha*min(source, 1) + (1-alpha)*float64(destination))
			}
			destination := p.sheet.RGBAAt(p.left+column, row)
			p.sheet.SetRGBA(p.left+column, row, color.RGBA{
				R: blend(shade*float64(c.R), destination.R),
				G: blend(shade*float64(c.G), destination.G),
				B: blend(shade*float64(c.B), destination.B),
				A: blend(1, destination.A),
			})
		}
	}
}

func (p decalPainter) randomOffset(extent float64) float64 {
	return extent * (2*p.random.Float64() - 1)
}

func (p decalPainter) drawTuft() {
	p.drawDisc(0.1, 0.45, 0.45, 0.45, 0, engine.RGBA(0x10280c90))
	for range 13 {
		root, lean, height := p.randomOffset(0.22), p.randomOffset(0.6), 0.85+p.randomOffset(0.3)
		for t := 0.0; t < 1; t += 0.04 {
			bladeColor := engine.RGB(0x305c24).Lerp(engine.RGB(0xa8c860), float32(t))
			p.drawDisc(root+(lean+root)*t*t, 0.5-height*t, 0.075-0.045*t, 0.03, 0, bladeColor)
		}
	}
}

func (p decalPainter) drawStones(count int, radius float64) {
	for range count {
		x, y := p.randomOffset(0.6-radius), p.randomOffset(0.6-radius)
		size := radius * (1 + p.randomOffset(0.25))
		p.drawDisc(x+0.25*size, y+0.3*size, 1.25*size, 0.5*size, 0, engine.RGBA(0x101808a0))
		for range 3 {
			dx, dy := p.randomOffset(0.3*size), p.randomOffset(0.2*size)
			p.drawDisc(x+dx, y+dy, 0.8*size, 0.04, 0.2, engine.RGB(0x94928c))
		}
	}
}

func (p decalPainter) drawFlowers(petal engine.Color) {
	for range 4 {
		x, y := p.randomOffset(0.65), p.randomOffset(0.65)
		for petalIndex := range 5 {
			dy, dx := math.Sincos(float64(petalIndex) * 2 * math.Pi / 5)
			p.drawDisc(x+0.1*dx, y+0.1*dy, 0.08, 0.03, 0, petal)
		}
		p.drawDisc(x, y, 0.06, 0.03, 0, engine.RGB(0xe8a820))
	}
}

func (p decalPainter) drawDirt() {
	for range 14 {
		p.drawDisc(p.randomOffset(0.5), p.randomOffset(0.35), 0.4, 0.4, 0, engine.RGBA(0x70583870))
	}
	p.drawStones(3, 0.08)
}

func generateDecals() image.Image {
	drawFunctions := []func(decalPainter){
		decalPainter.drawTuft,
		decalPainter.drawTuft,
		decalPainter.drawTuft,
		decalPainter.drawDirt,
		func(p decalPainter) { p.drawStones(1, 0.42) },
		func(p decalPainter) { p.drawStones(3, 0.2) },
		func(p decalPainter) { p.drawFlowers(engine.RGB(0xf4f0e8)) },
		func(p decalPainter) { p.drawFlowers(engine.RGB(0xe8d040)) },
	}
	sheet := image.NewRGBA(image.Rect(0, 0, len(drawFunctions)*decalSide, decalSide))
	random := rand.New(rand.NewPCG(2, 2))
	for i, drawDecal := range drawFunctions {
		drawDecal(decalPainter{sheet, i * decalSide, random})
	}
	return sheet
}
