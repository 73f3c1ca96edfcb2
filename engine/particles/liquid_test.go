package particles_test

import (
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

func TestLiquidLevelsOutAndStaysAtRest(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	basin := addBasin(e, 64)
	solid.Of(e).Add(solid.Box{Center: v(0, -312), Size: v(24, 576)}) // a divider, above a channel of height 24
	system, count := startWaterInArea(t, e, engine.Bounds{Min: v(-64, -200), Max: v(-12, 0)}, keepDefaults)
	sensor := particles.NewSolidSensor(e, basin)
	RunFrames(t, e, 12*60, FrameSeconds)
	settled := readParticles(t, e, system)
	RunFrames(t, e, 60*60, FrameSeconds)
	fluid := readParticles(t, e, system)

	assertStats(t, system, stats{Live: count, Born: count})
	if slices.ContainsFunc(fluid, func(p particle) bool { return abs(p.Position[0]) > 64 || p.Position[1] > 0 }) {
		t.Error("got a particle outside the basin, expected none")
	}
	left := computeLevel(fluid, -64, -12)
	right := computeLevel(fluid, 12, 64)
	AssertNear(t, "the left level, compared with the right", left, right, particleWidth)
	volume := 52*(left+right) + 24*24
	AssertNear(t, "the relative volume", volume/float32(count*particleWidth*particleWidth), 1, 0.05)
	AssertNear(t, "the maximum speed", computeMaxSpeed(fluid), 0, 1)
	AssertNear(t, "the left level 60 s earlier", computeLevel(settled, -64, -12), left, 1)

	// The basin also supports the reaction to the buoyancy of the divider.
	buoyancy := 24 * ((left+right)/2 - 24) / (particleWidth * particleWidth) * 600
	AssertNear(t, "the relative force on the basin", sensor.Total().Force[1]/(float32(count)*600+buoyancy), 1, 0.05)
}

func TestLiquidConservesVolumeAndWeightAtAnyFrameRate(t *testing.T) {
	device := OpenDevice(t, nil)
	for _, fps := range []int{20, 60, 144} {
		e := NewEngine(t, engine.Options{Device: device})
		basinSensor := particles.NewSolidSensor(e, addBasin(e, 30))
		area := engine.Bounds{Min: v(-30, -310), Max: v(30, -10)}
		system, count := startWaterInArea(t, e, area, func(em *emitter) { em.Mass = 2.5 })
		region := particles.NewSensor(e, particles.Region{Center: v(0, -200), Size: v(100, 400)})
		RunFrames(t, e, 6*fps, 1/float64(fps))
		weight := float32(count) * 2.5 * 600
		fluid := readParticles(t, e, system)
		volume := 60 * computeLevel(fluid, -30, 30)
		AssertNear(t, "the relative volume", volume/float32(count*particleWidth*particleWidth), 1, 0.05)
		assertVecNear(t, "the force on the basin", basinSensor.Read("water").Force, v(0, weight), 0.05*weight)
		actual := region.Read("water")
		assertVecNear(t, "the weight in the region", actual.Force, v(0, weight), 0.001*weight)
		if actual.Count != count || actual.Mass != 2.5*float32(count) || actual.Velocity.Len() > 1 {
			t.Errorf("got the region's reading %+v, expected %d particles of mass 2.5 at rest", actual, count)
		}
	}
}

func TestLiquidFallsFreelyAndIsStableInLongFrames(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addBasin(e, 60)
	solid.Of(e).Add(solid.Segment{From: v(-64, -590), To: v(64, -590)}) // a lid, which contains the splash
	system, count := startWaterInArea(t, e, engine.Bounds{Min: v(-20, -440), Max: v(20, -400)}, keepDefaults)
	RunFrames(t, e, 1, 0)
	RunFrames(t, e, 30, FrameSeconds)
	for _, p := range readParticles(t, e, system) {
		assertVecNear(t, "the velocity in free fall", p.Velocity, v(0, 300), 9)
	}
	RunFrames(t, e, 90, 2)
	fluid := readParticles(t, e, system)
	maxSpeed := computeMaxSpeed(fluid)
	level := computeLevel(fluid, -60, 60)
	if len(fluid) != count || maxSpeed > 10 || level > 20 {
		t.Errorf("got %d particles, a maximum speed of %v and a level of %v, expected %d, at most 10 and at most 20",
			len(fluid), maxSpeed, level, count)
	}
}

func TestLiquidOfLowerMassFloats(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addBasin(e, 40)
	oil, _ := startWaterInArea(t, e, engine.Bounds{Min: v(-40, -80), Max: v(0, 0)}, func(em *emitter) {
		em.Kind = "oil"
		em.Mass = 0.4
	})
	water, _ := startWaterInArea(t, e, engine.Bounds{Min: v(0, -80), Max: v(40, 0)}, keepDefaults)
	RunFrames(t, e, 360, FrameSeconds)
	AssertNear(t, "the water's mean height", computeLevel(readParticles(t, e, water), -40, 40)/2, 20, 5)
	AssertNear(t, "the oil's mean height", computeLevel(readParticles(t, e, oil), -40, 40)/2, 60, 5)
}

func TestLiquidRejectsSecondParticleSize(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	startWater(t, e, keepDefaults)
	otherSize := particles.Water()
	otherSize.Emitters[0].Size = exactly(8)
	AssertErrorContains(t, particles.New(e, otherSize).Err(), "Size is 8, expected 4")
	AssertErrorContains(t, e.Begin(0).End(), "Size is 8")
}

func TestLiquidSeparatesCoincidentParticlesDeterministically(t *testing.T) {
	simulate := func() []particle {
		e := NewEngine(t, engine.Options{})
		system := startWater(t, e, func(em *emitter) { em.Gravity = v(0, 0) })
		system.Insert(make([]particle, 3000)...)
		RunFrames(t, e, 40, FrameSeconds)
		return readParticles(t, e, system)
	}
	fluid := simulate()
	separatedCount := 0
	for _, p := range fluid {
		if p.Position.Len() > 20 {
			separatedCount++
		}
	}
	AssertNear(t, "the particle count", len(fluid), 3000, 0)
	if maxSpeed := computeMaxSpeed(fluid); !(maxSpeed < 2000) {
		t.Errorf("got a maximum speed of %v, expected under 2000", maxSpeed)
	}
	if separatedCount < 1500 {
		t.Errorf("got %d particles over 20 from the origin, expected at least 1500", separatedCount)
	}
	if !slices.Equal(fluid, simulate()) {
		t.Error("got different particles in a second run, expected identical ones")
	}
}

func TestLiquidSnapshotIsRestoredAtRest(t *testing.T) {
	device := OpenDevice(t, nil)
	e := NewEngine(t, engine.Options{Device: device})
	otherEngine := NewEngine(t, engine.Options{Device: device})
	addBasin(e, 40)
	addBasin(otherEngine, 40)
	source := particles.New(e, particles.Water())
	source.Teleport(v(0, -150))
	RunFrames(t, e, 60, FrameSeconds)
	source.Stop()
	RunFrames(t, e, 400, FrameSeconds)
	saved := readParticles(t, e, source)
	restored := startWater(t, otherEngine, keepDefaults)
	restored.Insert(saved...)
	if !slices.Equal(saved, readParticles(t, otherEngine, restored)) {
		t.Error("got restored particles that differ from the snapshot, expected identical ones")
	}
	RunFrames(t, otherEngine, 30, FrameSeconds)
	maxSpeed := computeMaxSpeed(readParticles(t, otherEngine, restored))
	AssertNear(t, "the maximum speed", maxSpeed, 0, computeMaxSpeed(saved)+2)
}

func TestLiquidRestsWhenItsAgeOverflows(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addTank(e, v(0, 0), v(30, 900))
	system := startWater(t, e, func(em *emitter) {
		em.Rate = 200
		em.Pool = 300
		em.Position = v(0, -300)
	})
	RunFrames(t, e, 60, 0.1)
	// The 32-bit tick count overflows after 65,536 s.
	RunFrames(t, e, 20, (65536-6.0)/20)
	for range 4 {
		RunFrames(t, e, 5, 0.1)
		AssertNear(t, "the RMS speed", computeRMSSpeed(readParticles(t, e, system)), 0, 2)
	}
}

func TestLiquidRestsInChannelNarrowerThanSupportRadius(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	addTank(e, v(0, 0), v(6, 400))
	system := startWater(t, e, keepDefaults)
	system.Insert(packTank(v(0, 0), v(6, 200), particleWidth)...)
	RunFrames(t, e, 180, FrameSeconds)
	AssertNear(t, "the maximum speed", computeMaxSpeed(readParticles(t, e, system)), 0, 1)
}

func TestLiquidImpactConservesMomentum(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	system := startWater(t, e, func(em *emitter) { em.Gravity = v(0, 0) })
	for _, side := range []float32{-1, 1} {
		fluid := packTank(v(60*side, 5*side), v(60, 60), particleWidth)
		for i := range fluid {
			fluid[i].Velocity = v(-800*side, 0)
		}
		system.Insert(fluid...)
	}
	RunFrames(t, e, 20, 1.0/48)
	fluid := readParticles(t, e, system)
	var mean engine.Vec
	for _, p := range fluid {
		mean = mean.Add(p.Velocity.Mul(1 / float32(len(fluid))))
	}
	AssertNear(t, "the mean velocity's length", mean.Len(), 0, 1)
	AssertNear(t, "the RMS speed", computeRMSSpeed(fluid), 500, 200)
}

func TestLiquidSurfaceMergesSystemsAtAnyZoom(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	makeOpaque := func(em *emitter) {
		em.Color = engine.Evenly(engine.White)
		em.Foam = engine.White
	}
	left, _ := startWaterInArea(t, e, engine.Bounds{Min: v(-40, -20), Max: v(0, 20)}, makeOpaque)
	right, _ := startWaterInArea(t, e, engine.Bounds{Min: v(0, -20), Max: v(40, 20)}, makeOpaque)
	for _, zoom := range []float32{0.3, 1, 1.3} {
		capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
			f.Camera.Zoom = zoom
			f.Camera.Angle = zoom - 1
			left.Draw(f)
			right.Draw(f)
		})
		AssertNear(t, "the area", capture.SumColor()[0]/float64(zoom*zoom), 82*42, 240/float64(zoom))
		if zoom < 1 {
			continue
		}
		for x := -int(30 * zoom); x < int(30*zoom); x++ {
			AssertNear(t, "an interior pixel", capture.LinearAt(64+x, 64)[0], 1, 0.001)
		}
	}
}

func TestLiquidSurfaceIsDrawnForSubpixelParticles(t *testing.T) {
	e := NewEngine(t, engine.Options{Linear: true})
	system := startWater(t, e, func(em *emitter) {
		em.Color = engine.Evenly(engine.White)
		em.Foam = engine.White
	})
	system.Insert(packTank(v(0, 600), v(1200, 1200), particleWidth)...)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Camera.Zoom = 0.01
		system.Draw(f)
	})
	AssertNear(t, "the drawn area in pixels", capture.SumColor()[0], 160, 40)
}
