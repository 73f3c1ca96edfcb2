package spawn

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/engine/particles/internal/pool"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/shader"
)

// newRow returns a row that spawns into r. firstRank is the number of e's earlier spawns in the step.
func newRow(e *Emitter, r pool.Range, stream Stream, firstInvocation, firstRank int) shader.ParticleSpawnBatch {
	return shader.ParticleSpawnBatch{
		Clock:  e.Clock.ExpiryParams(),
		Params: *e.Params,
		Target: shader.ParticleSpawnTarget{
			CountersIndex: uint32(e.CountersIndex),
			Capacity:      uint32(e.Budget.Capacity),
			MaxLiveCount:  uint32(e.Budget.MaxLiveCount),
			FirstWord:     uint32(r.FirstPoolSlot / shader.SlotsPerWord),
			WordCount:     uint32(pool.CountWords(r.SlotCount)),
			FirstSlot:     uint32(r.FirstSlot()),
		},
		TickSeconds:     float32(e.Clock.TickSeconds()),
		FirstInvocation: uint32(firstInvocation),
		FirstRank:       uint32(firstRank),
		RandomStream:    uint32(MixSeed(e.Seed + uint64(stream))),
	}
}

// describeBatch sets the fields of row that depend on batch.
func describeBatch(row *shader.ParticleSpawnBatch, e *Emitter, batch *Batch) {
	row.FirstAgeTicks = float32(batch.age / e.Clock.TickSeconds())
	row.AgeStepTicks = float32(-batch.interval / e.Clock.TickSeconds())
	row.FirstSerial = uint32(batch.serial)
	if batch.stream == restoreStream {
		row.Params.AdvancesByAge = 0 // a snapshot holds the current state
		row.StreamTravel = e.Transform.StreamTravel()
		row.IsStream = float32(graph.Bool(e.Transform.IsStream))
	}
	if batch.IsInserted {
		row.Params.Shape = shader.ShapeInserted
		row.FirstSourceIndex = uint32(batch.firstInserted)
	} else if !e.Transform.IsLocal {
		setPoses(row, e, batch)
	}
}

// setPoses spreads a world-space batch along the emitter's path.
func setPoses(row *shader.ParticleSpawnBatch, e *Emitter, batch *Batch) {
	start, end := e.Path.Start, e.Path.End
	var velocity engine.Vec
	var angularVelocity float32
	if e.Seconds >= e.Clock.TickSeconds() { // motion in less than a tick counts as a teleport
		velocity = end.Position.Sub(start.Position).Mul(float32(1 / e.Seconds))
		angularVelocity = placement.WrapAngle(end.Angle-start.Angle) / float32(e.Seconds)
	}
	row.InheritedVelocity = velocity.Mul(e.Inherit)
	if batch.stream == ManualStream {
		row.FirstPose = packPose(batch.Pose.Position, batch.Pose.Angle)
		return
	}
	age := float32(batch.age)
	interval := float32(min(batch.interval, e.Seconds))
	row.FirstPose = packPose(end.Position.Sub(velocity.Mul(age)), end.Angle-angularVelocity*age)
	row.PoseStep = packPose(velocity.Mul(interval), angularVelocity*interval)
}

func packPose(position engine.Vec, angle float32) [3]float32 {
	return [3]float32{position[0], position[1], angle}
}
