package particles_test

import (
	"math"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/engine/solid"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// particleWidth is the Size of the Water preset.
const particleWidth = 4

// startWaterInArea starts the Water preset with a Rate of 0, after configure has modified its emitter, and fills area
// with particles. It also returns their count.
func startWaterInArea(
	t *testing.T, e *engine.Engine, area engine.Bounds, configure func(*emitter),
) (*particles.System, int) {
	t.Helper()
	effect := particles.Water()
	effect.Emitters[0].Rate = 0
	effect.Emitters[0].Pool = 0
	configure(&effect.Emitters[0])
	system := particles.New(e, effect)
	fluid := particles.Pack(area, particleWidth)
	RequireNoError(t, system.Err())
	system.Insert(fluid...)
	return system, len(fluid)
}

// startWater is like startWaterInArea, but inserts no particles.
func startWater(t *testing.T, e *engine.Engine, configure func(*emitter)) *particles.System {
	t.Helper()
	system, _ := startWaterInArea(t, e, engine.Bounds{}, configure)
	return system
}

// addTank adds an open tank with an interior of size, and the center of its floor at origin.
func addTank(e *engine.Engine, origin, size engine.Vec) *solid.Solid {
	x := size[0] / 2
	y := size[1]
	points := []engine.Vec{{-x - 4, -y}, {-x, -y}, {-x, 0}, {x, 0}, {x, -y}, {x + 4, -y}, {x + 4, 4}, {-x - 4, 4}}
	for i := range points {
		points[i] = points[i].Add(origin)
	}
	return solid.Of(e).Add(solid.Polygon{Points: points})
}

// addBasin adds a tank at the world's origin that is 600 high, and extends from -halfWidth to halfWidth.
func addBasin(e *engine.Engine, halfWidth float32) *solid.Solid {
	return addTank(e, v(0, 0), v(2*halfWidth, 600))
}

// packTank returns the particles that fill a tank from addTank to a height of size[1].
func packTank(origin, size engine.Vec, particleSize float32) []particle {
	return particles.Pack(engine.BoundsOf(origin.Sub(v(size[0]/2, size[1])), origin.Add(v(size[0]/2, 0))), particleSize)
}

// assertInTank fails unless every particle is in a tank from addTank, at a height of at most size[1].
func assertInTank(t *testing.T, fluid []particle, origin, size engine.Vec) {
	t.Helper()
	ejectedCount := 0
	for _, p := range fluid {
		if offset := p.Position.Sub(origin); abs(offset[0]) > size[0]/2 || offset[1] > 0 || offset[1] < -size[1] {
			ejectedCount++
		}
	}
	AssertNear(t, "the count of ejected particles", ejectedCount, 0, 0)
}

// computeLevel returns the liquid's height above y = 0 between minX and maxX, as twice the mean particle height.
func computeLevel(fluid []particle, minX, maxX float32) float32 {
	var sum, count float32
	for _, p := range fluid {
		if p.Position[0] > minX && p.Position[0] < maxX {
			sum -= p.Position[1]
			count++
		}
	}
	return 2 * sum / count
}

func computeMaxSpeed(fluid []particle) (speed float32) {
	for _, p := range fluid {
		speed = max(speed, p.Velocity.Len())
	}
	return speed
}

func computeRMSSpeed(fluid []particle) float32 {
	var sum float64
	for _, p := range fluid {
		sum += float64(p.Velocity.LenSqr())
	}
	return float32(math.Sqrt(sum / float64(len(fluid))))
}
