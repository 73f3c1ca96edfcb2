package spells

import (
	"math"

	"github.com/brume-engine/brume/demo/internal/art"
	"github.com/brume-engine/brume/demo/internal/noise"
	"github.com/brume-engine/brume/demo/internal/rubble"
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
)

// Initial positions and ranges of motion, in world units.
const (
	bucketX, bucketY     = -400, 150
	maxBucketDrop        = 100
	gateX, gateY         = -130, 12
	platformX, platformY = 120, -70
	maxPlatformRise      = 195
	floorY               = 320
)

// Thresholds, for particles of mass 1. In spells.toml, water has a gravity of 600 and steam of -300.
const (
	counterweightForce = 150 * 600
	platformWeight     = 70 * 300
	burstSteamCount    = 330
)

var (
	ceilingOutline = []engine.Vec{
		{-700, -420}, {700, -420}, {700, 420}, {600, 420}, {600, -110}, {560, -110},
		{560, -325}, {250, -325}, {250, -255}, {200, -255}, {200, -335}, {40, -335},
		{40, -60}, {-120, -46}, {-140, -44}, {-600, 20}, {-600, 420}, {-700, 420},
	}
	groundOutline = []engine.Vec{
		{-600, floorY}, {-150, floorY}, {-150, 70}, {200, 70}, {200, -170}, {260, -170}, {260, -110},
		{240, -90}, {240, 110}, {-90, 110}, {-90, floorY}, {600, floorY}, {600, 420}, {-600, 420},
	}
	bucketOutline = []engine.Vec{{-84, -55}, {-76, -55}, {-64, 47}, {64, 47}, {76, -55}, {84, -55}, {71, 55}, {-71, 55}}
)

// machines is the level. Water in a bucket pulls a gate open. Steam then passes the gate and lifts a platform, which
// opens a chamber. When the chamber holds enough steam, its floor bursts.
type machines struct {
	bucket, gate, platform *solid.Solid
	chamberFloor           rubble.Wall

	bucketLoad, platformLoad        *particles.Sensor // measure the force on a solid
	bucketContents, chamberContents *particles.Sensor // count the particles in a region

	bucketDrop, platformRise float32
	hasBurst                 bool
	secondsSinceBurst        float64

	sprites   sprites
	torches   []*particles.System
	explosion *particles.System // nil before the first burst
}

func newMachines(e *engine.Engine, b *art.Builder) *machines {
	v := engine.V
	world := solid.Of(e)
	world.Add(solid.Polygon{Points: ceilingOutline})
	world.Add(solid.Polygon{Points: groundOutline})
	m := &machines{sprites: newSprites(b)}

	m.bucket = world.Add(solid.Polygon{Points: bucketOutline})
	m.gate = world.Add(solid.Box{Size: v(20, 124)})
	m.platform = world.Add(solid.Box{Size: v(170, 16)})
	m.chamberFloor = rubble.NewWall(e, engine.Bounds{Min: v(260, -140), Max: v(560, -110)}, 8, 1)

	m.bucketLoad = particles.NewSolidSensor(e, m.bucket)
	m.platformLoad = particles.NewSolidSensor(e, m.platform)
	m.platformLoad.Smoothing = 0.6
	m.bucketContents = particles.NewSensor(e, particles.Region{Size: v(150, 110)})
	m.chamberContents = particles.NewSensor(e, particles.Region{Center: v(405, -230), Size: v(310, 190)})

	for _, position := range [...]engine.Vec{{-215, 170}, {60, 200}, {470, 130}} {
		torch := particles.New(e, newTorchEffect())
		torch.Teleport(position)
		m.torches = append(m.torches, torch)
	}
	m.reset()
	return m
}

// newTorchEffect returns a small version of the Fire preset's flames, which ignores forces and reactions.
func newTorchEffect() particles.Effect {
	effect := particles.Fire()
	effect.Emitters = effect.Emitters[1:2]
	flame := &effect.Emitters[0]
	flame.Kind = ""
	flame.Response = 0
	flame.Rate = 160
	flame.Extent = engine.V(8, 2)
	flame.Life = particles.Range{0.15, 0.4}
	flame.Size = particles.Range{8, 13}
	flame.Light = 0
	flame.Intensity = particles.Range{0.5, 0.9}
	flame.Prewarm = 0.4
	return effect
}

func (m *machines) reset() {
	m.bucketDrop = 0
	m.platformRise = 0
	m.hasBurst = false
	m.secondsSinceBurst = 0
	m.applyPositions((*solid.Solid).Teleport)
	m.chamberFloor.Reset()
}

// applyPositions moves the solids to match bucketDrop and platformRise. move is Teleport or MoveTo.
func (m *machines) applyPositions(move func(*solid.Solid, engine.Vec)) {
	move(m.bucket, engine.V(bucketX, bucketY+m.bucketDrop))
	move(m.gate, engine.V(gateX, gateY-1.1*m.bucketDrop))
	move(m.platform, engine.V(platformX, platformY-m.platformRise))
	m.bucketContents.Region.Center = m.bucket.Position()
}

// update moves each machine according to its sensor. The bucket never rises, so the gate stays open.
func (m *machines) update(f *engine.Frame) {
	dt := float32(f.Step())
	bucketSpeed := 55 * art.Saturate(m.bucketLoad.Read("water").Force[1]/counterweightForce-1)
	platformSpeed := 70 * min(max(-m.platformLoad.Total().Force[1]/platformWeight-1, -0.3), 1)
	m.bucketDrop = min(m.bucketDrop+bucketSpeed*dt, maxBucketDrop)
	m.platformRise = min(max(m.platformRise+platformSpeed*dt, 0), maxPlatformRise)
	m.applyPositions((*solid.Solid).MoveTo)

	if !m.hasBurst && m.chamberContents.Read("steam").Count > burstSteamCount {
		m.burstChamber(f.Engine())
	}
	if m.hasBurst {
		m.secondsSinceBurst += f.Step()
		// A decaying wind blows the steam out of the chamber.
		wind := engine.V(0, 2200*float32(math.Exp(-m.secondsSinceBurst/1.5)))
		particles.Force{Position: engine.V(410, -240), Radius: 420, Wind: wind}.Apply(f)
	}

	m.chamberFloor.SeparateBlocks()
	for _, block := range m.chamberFloor {
		if block.Position()[0] > 575 { // bounce off the right wall
			block.Velocity[0] = min(block.Velocity[0], -block.Velocity[0]/2)
		}
		block.Integrate(dt, engine.V(0, 700), func(float32) float32 { return floorY })
	}
}

func (m *machines) burstChamber(e *engine.Engine) {
	center := engine.V(410, -190)
	m.explosion = particles.Play(e, particles.Explosion(), center)
	for i, block := range m.chamberFloor {
		velocity := block.InitialPosition.Sub(center).Mul(1.1).Add(engine.V(0, 300*noise.Hash32(i, 0, 1)))
		block.Release(velocity, 12*float32(noise.Hash(i, 0, 2)-0.5))
	}
	m.hasBurst = true
}
