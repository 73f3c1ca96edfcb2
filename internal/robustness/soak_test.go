package robustness

import (
	"flag"
	"image"
	"runtime"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/beam"
	"github.com/brume-engine/brume/engine/burn"
	"github.com/brume-engine/brume/engine/fog"
	"github.com/brume-engine/brume/engine/light"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/engine/water"
	. "github.com/brume-engine/brume/internal/enginetest"
)

var soakFrameCount = flag.Int("soak", 1200, "number of frames in the soak test")

// transientScene holds one object of most types. The soak test replaces it every few frames.
type transientScene struct {
	drawables []drawable
	closers   []interface{ Close() }
}

// newTransientScene varies sizes and positions with index, so that caches cannot reuse the previous scene's entries.
func newTransientScene(t *testing.T, e *engine.Engine, index int) transientScene {
	t.Helper()
	position := engine.V(float32(index%40-20), float32(index%14))
	texture := Must(e.NewImage(image.NewGray(image.Rect(0, 0, 4+index%29, 4+index%13))))(t)
	target := Must(e.NewTarget(8+index%53, 8+index%31))(t) // Its changing size simulates window resizes.
	wall := solid.Of(e).Add(solid.Circle{Center: position, Radius: 5})
	fire := burn.New(e)
	fire.SetProgress(0.5)
	sparks := particles.New(e, particles.Sparks())
	pond := water.New(e, water.Pond(position, float32(30+index%50), 10))
	particles.Play(e, newBurstEffect(index), position)
	return transientScene{
		drawables: []drawable{sparks, pond, light.Torch(position), drawFunc(func(f *engine.Frame) {
			fire.Draw(f, texture.Sprite())
			fog.Mist().Draw(f.View(target, image.Rectangle{}))
		})},
		closers: []interface{ Close() }{
			texture, target, wall, sparks, pond,
			fog.NewLantern(e, position, 10),
			water.NewObject(e, position, engine.V(4, 4)),
			particles.NewSolidSensor(e, wall),
			beam.Of(e).Add(beam.White(position.Add(engine.V(-9, 0)), 0)),
		},
	}
}

// newBurstEffect returns a short, one-shot effect whose color is unique to index.
func newBurstEffect(index int) particles.Effect {
	emitter := particles.Plain()
	emitter.Burst = 10 + index%90
	emitter.Life = particles.Exactly(0.05)
	emitter.Color = engine.Evenly(engine.RGB(uint32(index)))
	return particles.Effect{Emitters: []particles.Emitter{emitter}}
}

func (s transientScene) draw(f *engine.Frame) {
	for _, d := range s.drawables {
		d.Draw(f)
	}
}

func (s transientScene) close() {
	for _, closer := range s.closers {
		closer.Close()
	}
}

func TestSoakMemoryUsageIsBounded(t *testing.T) {
	const framesPerScene = 4
	const maxHeapGrowth, maxDeviceGrowth = 64 << 10, 1 << 20
	e := NewEngine(t, engine.Options{Width: 48, Height: 32})
	var current transientScene
	// Device memory fluctuates from frame to frame, but its peak over many frames is stable.
	runFrames := func(start, end int) (heapBytes uint64, peakDeviceBytes int) {
		for frame := start; frame < end; frame++ {
			if frame%framesPerScene == 0 {
				current.close()
				current = newTransientScene(t, e, frame/framesPerScene)
			}
			f := e.Begin(FrameSeconds)
			current.draw(f)
			RequireNoError(t, f.End())
			peakDeviceBytes = max(peakDeviceBytes, e.Device().AllocatedBytes())
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return stats.HeapAlloc, peakDeviceBytes
	}

	heapBefore, deviceBefore := runFrames(0, *soakFrameCount/2)
	heapAfter, deviceAfter := runFrames(*soakFrameCount/2, *soakFrameCount)
	t.Logf("Go heap: %d to %d bytes; device memory: %d to %d bytes", heapBefore, heapAfter, deviceBefore, deviceAfter)
	if heapAfter > heapBefore+maxHeapGrowth {
		t.Errorf("Go heap growth: got %d bytes, expected at most %d", heapAfter-heapBefore, maxHeapGrowth)
	}
	if deviceAfter > deviceBefore+maxDeviceGrowth {
		t.Errorf("device memory growth: got %d bytes, expected at most %d", deviceAfter-deviceBefore, maxDeviceGrowth)
	}
}
