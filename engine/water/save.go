package water

import (
	"cmp"
	"encoding/binary"
	"fmt"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/gpu/graph"
	"github.com/brume-engine/brume/internal/savefile"
	"github.com/brume-engine/brume/internal/shader"
	"github.com/brume-engine/brume/internal/validate"
)

// docs/water.md describes the format.
var saveFormat = savefile.Format{Name: "water", Kind: "WB", Version: 1}

const (
	savedSettingCount   = 25
	maxDropletByteCount = 1 << 30
	// maxSpringValue keeps sums of heights and velocities finite.
	maxSpringValue = 1e30
	// maxPendingVelocity keeps a splash's impulse within an int64.
	maxPendingVelocity = 1e12
)

type savedHeader struct {
	Settings         [savedSettingCount]float32
	Passes           uint32
	StepPhase        float64
	DistortionPhase  float64
	RandomState      [2]uint64 // of the droplets' PCG generator
	SpringCount      uint32
	DropletByteCount uint32
}

// savedSpring is in world units, and in world units per step.
type savedSpring struct {
	Height, Velocity float32
	PendingVelocity  float64 // the impulses of the next step
}

// savedBody is the decoded contents of the format.
type savedBody struct {
	header   savedHeader
	settings Settings
	springs  []savedSpring
	droplets []byte // a saved particle system, or empty
}

// listSavedFields returns the float32 settings, in the order of the format.
func (s *Settings) listSavedFields() [savedSettingCount]*float32 {
	return [...]*float32{
		&s.Position[0], &s.Position[1], &s.Width, &s.Depth, &s.Spacing, &s.Stiffness, &s.Damping, &s.Spread,
		&s.Motion, &s.Droplets, &s.Mass,
		&s.BorderColor.R, &s.BorderColor.G, &s.BorderColor.B, &s.BorderColor.A, &s.BorderThickness,
		&s.Tint.R, &s.Tint.G, &s.Tint.B, &s.Tint.A, &s.Contrast, &s.Murk, &s.Refraction, &s.Reflection, &s.Glint,
	}
}

// MarshalBinary serializes the body's settings, waves and droplets as of the last frame that has ended, together with
// any splashes since then. It waits for the GPU.
func (b *Body) MarshalBinary() ([]byte, error) {
	const call = "Body.MarshalBinary"
	if err := validate.Check(call, b.requireOpen()); err != nil {
		return nil, err
	}
	data, err := b.encode()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", call, err)
	}
	return data, nil
}

func (b *Body) encode() ([]byte, error) {
	springs, err := b.downloadSprings()
	if err != nil {
		return nil, err
	}
	var dropletData []byte
	if b.droplets.system != nil {
		dropletData, err = b.droplets.system.MarshalBinary()
		if err != nil {
			return nil, err
		}
	}
	randomState, err := b.droplets.random.MarshalBinary() // "pcg:", then two big-endian words
	if err != nil {
		return nil, err
	}
	randomHigh, randomLow := binary.BigEndian.Uint64(randomState[4:]), binary.BigEndian.Uint64(randomState[12:])
	header := savedHeader{
		Passes:           uint32(b.settings.Passes),
		StepPhase:        max(b.getStepPhase(b.system.stepPhase), 0),
		DistortionPhase:  b.getDistortionPhase(),
		RandomState:      [2]uint64{randomHigh, randomLow},
		SpringCount:      uint32(len(springs)),
		DropletByteCount: uint32(len(dropletData)),
	}
	for i, field := range b.settings.listSavedFields() {
		header.Settings[i] = *field
	}
	file := savefile.NewWriter(saveFormat)
	file.Write(header)
	file.WriteSlice(springs)
	file.WriteSlice(dropletData)
	return file.Finish()
}

// downloadSprings waits for the GPU, and returns the body's springs with their pending impulses.
func (b *Body) downloadSprings() ([]savedSpring, error) {
	e := b.system.engine
	storage := &b.system.springs
	if err := e.Wait(); err != nil {
		return nil, err
	}
	springs := make([]savedSpring, b.springRange.Size)
	states, _ := b.pollStates()
	for i, state := range states {
		springs[i] = savedSpring{Height: state[0], Velocity: state[1]}
	}
	for _, pending := range b.splashes {
		springs[pending.spring].PendingVelocity += float64(pending.impulse) / shader.SpringImpulseScale
	}
	if b.needsUpload || !storage.hasImpulses {
		return springs, nil
	}

	// The impulses of ripples stay on the GPU through frames that take no step.
	var readback graph.Readback[struct{}]
	defer readback.Close()
	err := e.Submit(func(g *graph.Graph) {
		g.ReadBuffer(&readback, sliceSprings(storage.importImpulses(g), b.springRange, impulseBytes), struct{}{})
	})
	if err != nil {
		return nil, err
	}
	data, _, _ := readback.Next()
	for i, impulse := range gpu.Values[int32](data) {
		springs[i].PendingVelocity += float64(impulse) / shader.SpringImpulseScale
	}
	return springs, nil
}

// UnmarshalBinary replaces the body's settings, waves and droplets with those that [Body.MarshalBinary] returned, in
// any engine. The next frames match those that followed the save. An error changes nothing.
func (b *Body) UnmarshalBinary(data []byte) error {
	const call = "Body.UnmarshalBinary"
	if err := validate.Check(call, b.requireOpen()); err != nil {
		return err
	}
	saved, err := decodeBody(data)
	if err == nil {
		err = b.restore(saved)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", call, err)
	}
	return nil
}

// decodeBody decodes and validates everything but the droplets.
func decodeBody(data []byte) (*savedBody, error) {
	file := savefile.NewReader(data, saveFormat)
	header := file.Read[savedHeader]("header")
	saved := &savedBody{
		header:   header,
		settings: Settings{Passes: int(header.Passes)},
		springs:  file.ReadSlice[savedSpring]("springs", header.SpringCount, maxSpringCount),
		droplets: file.ReadSlice[byte]("bytes of droplets", header.DropletByteCount, maxDropletByteCount),
	}
	for i, field := range saved.settings.listSavedFields() {
		*field = header.Settings[i]
	}
	if err := cmp.Or(file.Finish(), saved.settings.Check()); err != nil {
		return nil, err
	}
	return saved, saved.checkState()
}

func (s *savedBody) checkState() error {
	const call = "saved water"
	if expected := s.settings.springCount(); len(s.springs) != expected {
		return fmt.Errorf("%s: the spring count is %d, expected %d for its Width and Spacing",
			call, len(s.springs), expected)
	}
	for i, spring := range s.springs {
		err := validate.Check("",
			validate.InRange("the height", spring.Height, -maxSpringValue, maxSpringValue),
			validate.InRange("the velocity", spring.Velocity, -maxSpringValue, maxSpringValue),
			validate.Float64InRange("the pending velocity", spring.PendingVelocity,
				-maxPendingVelocity, maxPendingVelocity),
		)
		if err != nil {
			return fmt.Errorf("%s: spring %d: %w", call, i, err)
		}
	}
	return validate.Check(call,
		validate.InRange("the step phase", float32(s.header.StepPhase), 0, 1),
		validate.InRange("the distortion phase", float32(s.header.DistortionPhase), 0, 1),
	)
}

func (b *Body) restore(saved *savedBody) error {
	dropletSystem, err := restoreDropletSystem(b.system.engine, saved.droplets)
	if err != nil {
		return err
	}
	restoredDroplets := droplets{system: dropletSystem}
	restoredDroplets.random.Seed(saved.header.RandomState[0], saved.header.RandomState[1])
	if err := b.applySettings(saved.settings); err != nil {
		restoredDroplets.close()
		return err
	}
	b.droplets.close()
	b.droplets = restoredDroplets

	b.stepPhaseOffset = saved.header.StepPhase - b.system.stepPhase
	b.distortionPhaseOffset = saved.header.DistortionPhase - b.system.time/distortionPeriod
	b.resetSprings()
	b.restoredStates = make([]engine.Vec, len(saved.springs))
	b.restoredExtrapolation = b.getExtrapolation(b.system.stepPhase)
	for i, spring := range saved.springs {
		b.restoredStates[i] = engine.V(spring.Height, spring.Velocity)
		if spring.PendingVelocity != 0 {
			impulse := int64(spring.PendingVelocity * shader.SpringImpulseScale)
			b.splashes = append(b.splashes, splash{spring: i, impulse: impulse})
		}
	}
	return nil
}

// restoreDropletSystem returns nil if data is empty.
func restoreDropletSystem(e *engine.Engine, data []byte) (restored *particles.System, err error) {
	if len(data) == 0 {
		return nil, nil
	}
	err = e.Try(func() { restored = newDropletSystem(e) })
	if err == nil {
		err = restored.UnmarshalBinary(data)
	}
	if err != nil {
		restored.Close()
		return nil, fmt.Errorf("droplets: %w", err)
	}
	return restored, nil
}
