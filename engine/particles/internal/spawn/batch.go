// Package spawn decides when particles spawn, and declares the passes that initialize them.
//
// The CPU requests spawns in batches: from an emitter's rate and bursts, and from calls of the API. The events of
// other particles request spawns on the GPU, through an event list.
package spawn

import (
	"github.com/brume-engine/brume/engine/particles/internal/placement"
	"github.com/brume-engine/brume/internal/shader"
)

// Stream identifies a sequence of seeds. Each stream numbers its spawns separately, so that a particle has the same
// seed at any frame rate. The values are hash inputs, and must not change.
// It is unrelated to the simulation space particles.Stream.
type Stream uint32

// The streams.
const (
	ManualStream Stream = iota // System.Emit and System.Insert
	RateStream
	BurstStream
	eventStream
	restoreStream
	streamCount
)

// Batch is a run of spawns in one step, at equal intervals.
type Batch struct {
	Count int
	// Pose is the emitter's pose for a batch from System.Emit. Scheduled spawns lie along the emitter's path.
	Pose placement.Pose
	// IsInserted is true if the particles have explicit states. See [Spawner.GetInserted].
	IsInserted    bool
	firstInserted int

	// age is that of the first particle at the end of the step, in seconds. Each later one is younger by interval.
	age, interval float64
	stream        Stream
	serial        uint64 // of the first spawn, in its stream
}

// removeExpired removes the spawns that are at least maxAge seconds old, and returns their number.
// They need no slot, however short the lifetime or long the step.
func (b *Batch) removeExpired(maxAge float64) int {
	if b.age < maxAge {
		return 0
	}
	expiredCount := b.Count
	if b.interval > 0 {
		expiredCount = min(int((b.age-maxAge)/b.interval)+1, b.Count)
	}
	b.Count -= expiredCount
	b.age -= float64(expiredCount) * b.interval
	b.serial += uint64(expiredCount)
	return expiredCount
}

// Queue holds the future spawns of one emitter.
type Queue struct {
	Schedule Schedule
	// Serials counts the spawns of each stream.
	Serials [streamCount]uint64
	// Manual holds the batches from System.Emit and System.Insert, until the frame's last step.
	Manual []Batch
	// Restored holds the particles from snapshots, until the frame's first step. Their seeds are not 0.
	Restored []shader.InsertedParticle
}

// AddEmitted queues count spawns at pose.
func (q *Queue) AddEmitted(count int, pose placement.Pose) {
	q.Manual = append(q.Manual, Batch{Count: count, Pose: pose})
}

// AddInserted queues the particles that [Spawner.StoreInserted] has stored at count indices from firstIndex on.
func (q *Queue) AddInserted(firstIndex, count int) {
	if len(q.Manual) > 0 {
		last := &q.Manual[len(q.Manual)-1]
		if last.IsInserted && last.firstInserted+last.Count == firstIndex {
			last.Count += count
			return
		}
	}
	q.Manual = append(q.Manual, Batch{Count: count, IsInserted: true, firstInserted: firstIndex})
}

// AddRestored queues a particle that keeps its age, in seconds, and its seed.
func (q *Queue) AddRestored(state [4]float32, age float32, seed uint32) {
	q.Restored = append(q.Restored, shader.InsertedParticle{State: state, Age: age, Seed: max(seed, 1)})
}

// Clear drops the manual and the restored spawns.
func (q *Queue) Clear() {
	q.Manual = q.Manual[:0]
	q.Restored = nil
}

// IsFinished reports whether no spawn is queued or scheduled.
func (q *Queue) IsFinished() bool {
	return len(q.Manual) == 0 && len(q.Restored) == 0 && q.Schedule.isFinished()
}

// MixSeed is the output function of SplitMix64.
func MixSeed(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
