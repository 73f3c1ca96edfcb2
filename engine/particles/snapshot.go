package particles

import "errors"

// Snapshot is an asynchronous readback of a system's particles. See [System.Snapshot].
type Snapshot struct {
	simulation *simulation
	request    sampleRequest
}

// Ready reports whether [Snapshot.Particles] can return without waiting.
func (s *Snapshot) Ready() bool {
	s.simulation.pollReadbacks()
	return s.request.isComplete()
}

// Particles returns the particles, grouped by emitter. It waits for the GPU if they are not ready.
func (s *Snapshot) Particles() ([]Particle, error) {
	if !s.Ready() {
		if err := s.simulation.engine.Wait(); err != nil {
			return nil, err
		}
	}
	if !s.Ready() {
		return nil, errors.New("Snapshot.Particles: the snapshot's frame has not ended")
	}
	return s.request.particles, s.request.err
}
