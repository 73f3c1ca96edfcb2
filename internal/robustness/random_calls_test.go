package robustness

import (
	"errors"
	"flag"
	"fmt"
	"image"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
	"github.com/brume-engine/brume/internal/validate"
)

var programCount = flag.Int("programs", 12, "number of random programs to run")

var (
	extremeFloats = []float64{
		math.NaN(), math.Inf(1), math.Inf(-1), 0, 0, -1, 1e-30, 1e-4, 3e4, -3e6, 1e30, -1e30, math.MaxFloat32,
	}
	extremeInts = []int64{0, -1, 1, 3, 1 << 40, math.MaxInt64, math.MinInt64}
)

// randomProgram is an API fuzzer. It makes random calls on an engine, with arguments that are often invalid.
type randomProgram struct {
	random  *rand.Rand
	engine  *engine.Engine
	texture *engine.Image
	// objects holds pointers to all stateful objects created so far, including closed ones.
	objects []reflect.Value
	// savedStates holds the results of MarshalBinary, as input for any UnmarshalBinary.
	savedStates [][]byte
	// undoLog restores the fields of objects that mutateFields has changed.
	undoLog []func()
	// invalidCalls is sorted by name, so that a seed always picks the same ones.
	invalidCalls []func(*engine.Frame)
}

func newRandomProgram(t *testing.T, device *gpu.Device, seed uint64) *randomProgram {
	t.Helper()
	e := NewEngine(t, engine.Options{Device: device, Width: 64, Height: 48, Seed: seed})
	p := &randomProgram{
		random:  rand.New(rand.NewPCG(seed, 0)),
		engine:  e,
		texture: Must(e.NewImage(image.NewGray(image.Rect(0, 0, 16, 16))))(t),
	}
	calls := listInvalidCalls(t, e)
	for _, name := range slices.Sorted(maps.Keys(calls)) {
		p.invalidCalls = append(p.invalidCalls, calls[name])
	}
	for len(p.objects) == 0 {
		p.createObject()
	}
	return p
}

func pick[T any](p *randomProgram, choices ...T) T { return choices[p.random.IntN(len(choices))] }

// findScalars returns the settable numbers and booleans in v, recursing into structs, arrays and slices.
func findScalars(v reflect.Value) (scalars []reflect.Value) {
	switch {
	case v.Kind() == reflect.Struct:
		for _, field := range v.Fields() {
			scalars = append(scalars, findScalars(field)...)
		}
	case v.Kind() == reflect.Array || v.Kind() == reflect.Slice:
		for i := range v.Len() {
			scalars = append(scalars, findScalars(v.Index(i))...)
		}
	case v.CanSet() && (v.CanFloat() || v.CanInt() || v.CanUint() || v.Kind() == reflect.Bool):
		scalars = append(scalars, v)
	}
	return scalars
}

// mutateInPlace sets up to two scalars of v to extreme values.
func (p *randomProgram) mutateInPlace(v reflect.Value) {
	scalars := findScalars(v)
	mutationCount := p.random.IntN(3)
	if len(scalars) == 0 {
		return
	}
	for range mutationCount {
		scalar := pick(p, scalars...)
		switch {
		case scalar.CanFloat():
			scalar.SetFloat(pick(p, extremeFloats...))
		case scalar.CanInt():
			scalar.SetInt(pick(p, extremeInts...))
		case scalar.CanUint():
			scalar.SetUint(uint64(pick(p, extremeInts...)))
		default:
			scalar.SetBool(!scalar.Bool())
		}
	}
}

// mutate returns a shallow copy of value, with up to two scalars set to extreme values.
func mutate[T any](p *randomProgram, value T) T {
	p.mutateInPlace(reflect.ValueOf(&value).Elem())
	return value
}

// track adds the pointers that are not nil to p.objects.
func (p *randomProgram) track(pointers ...any) {
	for _, pointer := range pointers {
		if v := reflect.ValueOf(pointer); !v.IsNil() {
			p.objects = append(p.objects, v)
		}
	}
}

// generateArgument returns an existing object that has or implements parameterType, or else a mutated typical or zero
// value.
func (p *randomProgram) generateArgument(f *engine.Frame, parameterType reflect.Type) reflect.Value {
	existing := append([]reflect.Value{reflect.ValueOf(f), reflect.ValueOf(p.engine)}, p.objects...)
	existing = slices.DeleteFunc(existing, func(v reflect.Value) bool { return !v.Type().AssignableTo(parameterType) })
	if len(existing) > 0 {
		return pick(p, existing...)
	}
	argument := reflect.New(parameterType).Elem()
	for _, typical := range p.listTypicalArguments() {
		if reflect.TypeOf(typical) == parameterType {
			argument.Set(reflect.ValueOf(typical))
		}
	}
	p.mutateInPlace(argument)
	return argument
}

// mutateFields mutates the exported fields of object, and logs how to restore them.
func (p *randomProgram) mutateFields(object reflect.Value) {
	for _, scalar := range findScalars(object.Elem()) {
		original := reflect.ValueOf(scalar.Interface())
		p.undoLog = append(p.undoLog, func() { scalar.Set(original) })
	}
	p.mutateInPlace(object.Elem())
}

func (p *randomProgram) restoreFields() {
	for _, undo := range slices.Backward(p.undoLog) {
		undo()
	}
	p.undoLog = nil
}

// callRandomMethod calls a method of object with generated arguments, and keeps the results that later calls can use.
func (p *randomProgram) callRandomMethod(f *engine.Frame, object reflect.Value) {
	method := object.Method(p.random.IntN(object.NumMethod()))
	signature := method.Type()
	var arguments []reflect.Value
	for i := range signature.NumIn() {
		parameterType := signature.In(i)
		if signature.IsVariadic() && i == signature.NumIn()-1 {
			parameterType = parameterType.Elem()
		}
		argument := p.generateArgument(f, parameterType)
		// Skip the methods that need a callback, or an object that exists only inside a pass, such as a Canvas.
		if (argument.Kind() == reflect.Pointer || argument.Kind() == reflect.Func) && argument.IsNil() {
			return
		}
		arguments = append(arguments, argument)
	}
	for _, result := range method.Call(arguments) {
		switch result := result.Interface().(type) {
		case []byte:
			p.savedStates = append(p.savedStates, result)
		case *particles.Snapshot:
			p.track(result)
		}
	}
}

// useRandomObject calls a method of one object, or sometimes mutates its fields.
func (p *randomProgram) useRandomObject(f *engine.Frame) {
	object := pick(p, p.objects...)
	if p.random.IntN(6) == 0 {
		p.mutateFields(object)
	} else {
		p.callRandomMethod(f, object)
	}
}

// resetCamera discards the camera of the previous frame, which may be invalid.
func resetCamera(f *engine.Frame) {
	f.Camera = engine.Camera{Zoom: 1, Scale: 1, Viewport: f.Camera.Viewport}
}

// runRandomFrame runs a frame of random calls, and returns its error.
func (p *randomProgram) runRandomFrame() error {
	stepSeconds := pick(p, FrameSeconds, FrameSeconds, FrameSeconds, FrameSeconds, 0, 0.1, mutate(p, FrameSeconds))
	f := p.engine.Begin(stepSeconds)
	resetCamera(f)
	if p.random.IntN(4) == 0 {
		f.Camera = mutate(p, f.Camera)
		f.Background = mutate(p, engine.Black)
	}
	view := f
	for range 16 {
		switch p.random.IntN(13) {
		case 0:
			subview := f.View(nil, mutate(p, image.Rect(8, 8, 40, 30)))
			targetView := f.View(p.pickImage(), image.Rectangle{})
			view = pick(p, f, subview, targetView)
			view.Layer = mutate(p, engine.Layer{})
		case 1, 2:
			p.createObject()
		case 3, 4, 5:
			pick(p, p.listDrawables()...).Draw(view)
		case 6:
			pick(p, p.invalidCalls...)(view)
		default:
			p.useRandomObject(view)
		}
	}
	for _, object := range p.objects {
		if d, ok := reflect.TypeAssert[drawable](object); ok {
			d.Draw(f)
		}
	}
	return f.End()
}

// runValidFrame runs a frame of valid calls, checks that it is rendered, and returns its error.
func (p *randomProgram) runValidFrame(t *testing.T) error {
	t.Helper()
	f := p.engine.Begin(FrameSeconds)
	resetCamera(f)
	f.Background = engine.Black
	engine.Circle{Radius: 9, Color: engine.White}.Draw(f)
	capture := f.Capture()
	err := f.End()
	AssertNear(t, "red channel of a white circle", int(Must(capture.Image())(t).NRGBAAt(32, 24).R), 255, 0)
	return err
}

// assertNextFrameSucceeds runs a frame of random calls, and then a valid one.
func (p *randomProgram) assertNextFrameSucceeds(t *testing.T) {
	t.Helper()
	randomErr := p.runRandomFrame()
	err := p.runValidFrame(t)
	// The fields of a live object are validated in every frame, so an invalid one fails until it is corrected.
	if _, isFieldError := errors.AsType[*validate.FieldError](err); isFieldError {
		p.restoreFields()
		err = p.runValidFrame(t)
	}
	if err != nil {
		t.Fatalf("valid frame: got %q, expected no error; the previous frame returned %v", err, randomErr)
	}
}

func TestRandomCallsNeverBreakNextFrame(t *testing.T) {
	device := OpenDevice(t, func(l *gpu.Limits) { l.BlendFloat32 = false }) // Few other tests cover this fallback.
	for seed := range uint64(*programCount) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			p := newRandomProgram(t, device, seed)
			for range 12 {
				p.assertNextFrameSucceeds(t)
			}
		})
	}
}
