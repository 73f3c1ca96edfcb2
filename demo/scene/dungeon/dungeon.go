// Package dungeon shows a top-down crypt at a resolution of 64×64 pixels, with fog of war and with candles that
// dissipate the drifting fog.
package dungeon

import (
	"image"
	"math"
	"strings"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/walker"
	"github.com/brume-engine/brume/demo/scene"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/input"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/solid"
)

// New returns the scene.
func New() scene.Scene {
	return scene.Scene{
		Name: "dungeon",
		Help: "arrows or WASD: move",
		Settings: []scene.Setting{
			{Name: "fog", Value: 1.7, Min: 0, Max: 5},
			{Name: "wind", Value: 3, Min: -12, Max: 12},
			{Name: "burn", Value: 6, Min: 0, Max: 20},
			{Name: "candles", Value: 24, Min: 4, Max: 60},
			{Name: "sight", Value: 44, Min: 8, Max: 80},
		},
		Start: start,
	}
}

// In levelMap, # is a wall, i is a candle and $ is a chest.
const levelMap = `
	####################
	#i.....i####...i...#
	#.......####.......#
	#..................#
	#.......####..#.#..#
	#i...#..####.......#
	#......i####i....$i#
	###.###########.####
	###.###########.####
	#i.....#####i......#
	#..................#
	#.$...i#####...#..i#
	####################`

// wallPenetration is the distance that light and sight reach into a wall, which makes one tile of it visible.
const wallPenetration = tileSize + 1

type state struct {
	setup           *scene.Setup
	sprites         sprites
	tiles           *engine.TileLayer
	fogOfWar        *fog.War
	mist            fog.Fog
	hero, ghost     *walker.Walker
	candles, chests []engine.Vec
}

func start(e *engine.Engine, setup *scene.Setup) (scene.DrawFunc, error) {
	builder := art.NewBuilder(e)
	s := &state{
		setup:    setup,
		fogOfWar: newFogOfWar(e),
		mist:     newMist(),
		hero:     newWalker(11, []image.Point{{2, 3}, {12, 3}, {13, 5}, {15, 5}, {15, 10}, {3, 10}, {3, 4}}),
		ghost:    newWalker(5, []image.Point{{6, 2}, {6, 4}, {2, 5}, {2, 2}}),
		sprites:  newSprites(builder),
	}
	if err := builder.Err(); err != nil {
		return nil, err
	}
	return s.draw, s.loadLevel(e)
}

func newFogOfWar(e *engine.Engine) *fog.War {
	fogOfWar := fog.NewWar(e, 1)
	fogOfWar.LineOfSight = true
	fogOfWar.Depth = wallPenetration
	fogOfWar.Unseen = engine.RGB(0x08060e)
	fogOfWar.Remembered = engine.RGBA(0x08060ea0)
	return fogOfWar
}

func newMist() fog.Fog {
	mist := fog.Mist()
	mist.Color = engine.Color{R: 1.5, G: 2, B: 1.7, A: 0.7}
	mist.Size = engine.V(64, 32)
	mist.ScaleA, mist.ScaleB = 5, 5
	mist.Gaps = 0.3
	return mist
}

func computeCellCenter(column, row int) engine.Vec {
	return engine.V(float32(column)+0.5, float32(row)+0.5).Mul(tileSize)
}

// newWalker returns a character that patrols through the centers of cells.
func newWalker(speed float32, cells []image.Point) *walker.Walker {
	var waypoints []engine.Vec
	for _, cell := range cells {
		waypoints = append(waypoints, computeCellCenter(cell.X, cell.Y))
	}
	return walker.New(speed, waypoints)
}

// loadLevel creates the tile layer, the wall solid and the props from levelMap.
func (s *state) loadLevel(e *engine.Engine) (err error) {
	rows := strings.Fields(levelMap)
	walls := solid.Tiles{CellSize: engine.V(tileSize, tileSize), Columns: len(rows[0])}
	s.tiles, err = e.NewTileLayer(s.sprites.tileSheet, walls.Columns, len(rows))
	if err != nil {
		return err
	}
	for y, row := range rows {
		for x, cell := range row {
			tile := engine.Tile(firstFloorTile + floorTileCount*noise.Hash(x, y, 0))
			switch cell {
			case '#':
				tile = wallTopTile
				if y+1 < len(rows) && rows[y+1][x] != '#' {
					tile = wallFaceTile
				}
			case 'i':
				s.candles = append(s.candles, computeCellCenter(x, y))
			case '$':
				s.chests = append(s.chests, computeCellCenter(x, y))
			}
			s.tiles.Set(x, y, tile)
			walls.Filled = append(walls.Filled, cell == '#')
		}
	}
	return solid.Of(e).Add(walls).Err()
}

func (s *state) draw(f *engine.Frame, in *input.State) {
	s.hero.FollowInput(f, in, 3)
	s.ghost.Patrol(f)
	f.Camera.Resolution = image.Pt(64, 64)
	f.Camera.Center = s.hero.Position
	s.fogOfWar.Reveal(s.hero.Position, s.setup.Value32("sight"))

	light.Ambient{Color: engine.RGB(0x4c5888)}.Draw(f)
	heroLight := light.Lamp(s.hero.Position, 16)
	heroLight.Color = engine.RGB(0xfff0d0)
	heroLight.Intensity = 1.1
	heroLight.Burn = 8
	heroLight.Depth = wallPenetration
	heroLight.Draw(f)
	s.tiles.Draw(f)

	f.Layer = engine.Layer{Z: 1, SortByY: true}
	for i, position := range s.candles {
		s.drawCandle(f, position, i)
	}
	for _, position := range s.chests {
		s.sprites.chest.At(position).Draw(f)
	}
	s.drawCharacter(f, s.sprites.hero, s.hero)
	s.drawCharacter(f, s.sprites.ghost, s.ghost)

	// The fog is in the floor's layer, below the characters and props.
	f.Layer = engine.Layer{}
	s.mist.Density = s.setup.Value32("fog")
	s.mist.Offset[0] += float32(s.setup.Value("wind") * f.Step())
	s.mist.Draw(f)

	f.Layer.Z = 2
	s.fogOfWar.Draw(f)
}

// drawCandle draws a candle and its light. index offsets its flicker from that of the others.
func (s *state) drawCandle(f *engine.Frame, position engine.Vec, index int) {
	torch := light.Torch(position)
	torch.Color = engine.RGB(0xff9838)
	torch.Intensity = 3
	torch.Radius = s.setup.Value32("candles")
	torch.Burn = s.setup.Value32("burn")
	torch.Softness = 0
	torch.Depth = wallPenetration
	torch.Seed = uint32(index)
	torch.Draw(f)

	s.sprites.candle.At(position).Draw(f)
	flame := s.sprites.flame
	flame.Region = s.sprites.flameAnimation.At(f.Time() + float64(index))
	flame.At(position.Sub(engine.V(0, 4))).Draw(f)
}

func (s *state) drawCharacter(f *engine.Frame, sprite engine.Sprite, character *walker.Walker) {
	sprite.Region = s.sprites.walkAnimation.At(character.Distance)
	sprite.FlipX = math.Cos(float64(character.Angle)) < -0.1
	sprite.At(character.Position).Draw(f)
}
