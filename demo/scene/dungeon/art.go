package dungeon

import (
	"image"
	"image/color"
	"strings"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/engine"
)

type sprites struct {
	hero, ghost, candle, flame, chest engine.Sprite
	tileSheet                         engine.TileSheet
	walkAnimation                     engine.Animation // indexed by the distance walked
	flameAnimation                    engine.Animation
}

func newSprites(b *art.Builder) sprites {
	s := sprites{
		hero:   parsePixelArt(b, heroArt),
		ghost:  parsePixelArt(b, ghostArt),
		candle: parsePixelArt(b, candleArt),
		flame:  parsePixelArt(b, flameArt),
		chest:  parsePixelArt(b, chestArt),
		tileSheet: engine.TileSheet{
			Image:    b.NewPixelSprite(tileCount*tileSize, tileSize, sampleTileSheet).Image,
			TileSize: image.Pt(tileSize, tileSize),
		},
		walkAnimation:  engine.Strip(image.Rect(0, 0, 8, 8), 2, 0.4),
		flameAnimation: engine.Strip(image.Rect(0, 0, 3, 3), 3, 7),
	}
	s.flame.Emissive = true
	s.flame.OnlyInSight = true
	s.ghost.Emissive = true
	s.ghost.OnlyInSight = true
	s.ghost.Color.A = 0.55
	return s
}

// parsePixelArt returns a sprite from rows of palette keys. Any other character is transparent.
func parsePixelArt(b *art.Builder, text string) engine.Sprite {
	rows := strings.Fields(text)
	sprite := b.NewPixelSprite(len(rows[0]), len(rows), func(x, y int) color.NRGBA {
		if rgb, ok := palette[rows[y][x]]; ok {
			return art.Shade(rgb, 1)
		}
		return color.NRGBA{}
	})
	sprite.Origin = engine.V(0.5, 0.75)
	return sprite
}

var palette = map[byte]uint32{
	'k': 0x201828, 'b': 0x4878e0, 'B': 0x88b8ff, 's': 0xffc898, 'r': 0xe04038, 'w': 0xf0ecdc, 'g': 0xa0a8b8,
	'y': 0xffe870, 'o': 0xff9020, 'n': 0x905828, 'm': 0xa8f0d0,
}

const heroArt = `
	..ggg.....ggg...
	.rgggg...rgggg..
	.rgsks..r.gsks..
	..gsss....gsss..
	.bbBBb.w.bbBBbw.
	.sbbbsg..bsbbsg.
	..n.n.....nnn...
	..n..n.....n....`

const ghostArt = `
	..mmm.....mmm...
	.mmmmm...mmmmm..
	.mkmkm...mkmkm..
	.mmmmm...mmmmm..
	mmmkmmm..mmkmm..
	.mmmmm..mmmmmmm.
	.mmmmm...mmmmm..
	.m.m.m....m.m...`

const flameArt = `
	.o.o....o
	.y..y..y.
	oyo.yooy.`

const candleArt = `
	.w.
	.w.
	.w.
	nnn`

const chestArt = `
	.nnnnnn.
	nynnnnyn
	yyyyyyyy
	nynwwnyn
	nynnnnyn`

// tileSize is in pixels and in world units.
const tileSize = 8

// The tile sheet is one row of tiles, numbered from 1.
const (
	firstFloorTile = 1
	floorTileCount = 4
	mossyFloorTile = firstFloorTile + 2
	wallFaceTile   = firstFloorTile + floorTileCount
	wallTopTile    = wallFaceTile + 1
	tileCount      = wallTopTile
)

func sampleTileSheet(x, y int) color.NRGBA {
	tile := x/tileSize + 1
	grain := 0.92 + 0.16*noise.Hash(x, y, 1)
	switch tile {
	case wallTopTile:
		if y%4 == 0 || (x+y/4*4)%8 == 0 { // mortar
			return art.Shade(0x302840, 1)
		}
		return art.Shade(0x584c70, grain)
	case wallFaceTile:
		if y == 0 { // the lit top edge
			return art.Shade(0xb8acc0, grain)
		}
		if y%3 == 1 || (x+(y+1)/3*2)%4 == 0 { // mortar
			return art.Shade(0x504058, 1)
		}
		return art.Shade(0xa88c90, grain*(1.1-0.04*float64(y)))
	}
	if x%tileSize == 0 || y == 0 || tile%2 == 0 && y == 4 { // the joints between floor slabs
		return art.Shade(0x585460, grain)
	}
	if tile == mossyFloorTile && noise.Hash(x, y, 2) < 0.25 {
		return art.Shade(0x608858, grain)
	}
	return art.Shade(0x848088, grain*(0.9+0.06*float64(tile)))
}
