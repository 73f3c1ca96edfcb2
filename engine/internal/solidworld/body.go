package solidworld

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/internal/vec64"
)

// Blocks is solid.Blocks: a bitmask of the effects that a body stops.
type Blocks uint8

// The bits of Blocks, which package solid documents.
const (
	Light Blocks = 1 << iota
	Particles
	Beams
	Sink

	Everything = Light | Particles | Beams
)

// DefaultLayer is the collision layer mask of a new body.
const DefaultLayer = 1

// Body is a Geometry at a pose in a world. Methods that change it require it to be open, except for Close.
type Body struct {
	owner    any // the *solid.Solid
	world    *World
	isOpen   bool
	sequence uint64 // increases in the order of addition, and breaks ties in queries
	id       uint32 // 0 without an engine
	addFrame int

	geometry  Geometry
	pose      Pose
	transform transform // cached from pose
	bounds    engine.Bounds
	index     indexState

	blocks          Blocks
	layers          uint32
	oneWayDirection vec64.Vec // a unit vector in local space, or zero

	// The motion that particles collide with: from frameStartPose to frameEndPose, in the latest frame that has begun.
	frameStartPose Pose
	frameEndPose   Pose
	hasMoved       bool
	isMoving       bool // it belongs in the moving partition
	lastMoveFrame  int

	// The motion that characters collide with.
	history         *moveHistory // nil until it moves
	slideCountAtAdd uint64
}

// Init sets the defaults of a closed body of world, which implements owner.
func (b *Body) Init(world *World, owner any) {
	*b = Body{owner: owner, world: world, blocks: Everything, layers: DefaultLayer}
}

// Open adds an initialized body to its world.
func (b *Body) Open(geometry Geometry, pose Pose) {
	w := b.world
	w.addCount++
	b.isOpen = true
	b.sequence = w.addCount
	b.addFrame = w.frameCount
	b.slideCountAtAdd = w.slideCount
	b.geometry = geometry
	b.frameStartPose, b.frameEndPose = pose, pose
	if w.engine != nil {
		w.ids.register(b)
	}
	b.setPose(pose)
}

// Close removes the body from its world. It does nothing if the body is closed.
func (b *Body) Close() {
	if !b.isOpen {
		return
	}
	w := b.world
	b.isOpen = false
	b.clearMoves()
	b.invalidateEdges()
	if w.engine != nil {
		w.ids.scheduleRelease(b, w.frameCount)
	}
	w.notifyChange(b, b.bounds, b.blocks)
}

// IsOpen reports whether the body is in its world.
func (b *Body) IsOpen() bool { return b.isOpen }

// World returns the body's world.
func (b *Body) World() *World { return b.world }

// Pose returns the current pose.
func (b *Body) Pose() Pose { return b.pose }

// LastFramePose returns the pose at the latest [World.BeginFrame], or after a later teleport. During a body's first
// [World.OnChange] notification in a frame, it is always the former.
func (b *Body) LastFramePose() Pose { return b.frameEndPose }

// HasMoved reports whether the pose has changed after the frame in which the body was added.
func (b *Body) HasMoved() bool { return b.hasMoved }

// Bounds returns the axis-aligned bounding box in world space.
func (b *Body) Bounds() engine.Bounds { return b.bounds }

// Blocks returns the effects that the body stops.
func (b *Body) Blocks() Blocks { return b.blocks }

// SetBlocks sets the effects that the body stops.
func (b *Body) SetBlocks(blocks Blocks) {
	changed := b.blocks ^ blocks
	if changed == 0 {
		return
	}
	b.blocks = blocks
	b.invalidateEdges()
	b.world.notifyChange(b, b.bounds, changed)
}

// Layers returns the collision layer mask.
func (b *Body) Layers() uint32 { return b.layers }

// SetLayers sets the collision layer mask.
func (b *Body) SetLayers(layers uint32) { b.layers = layers }

// SetOneWay makes the body a one-way platform that faces direction, in local space. Zero makes it two-sided.
func (b *Body) SetOneWay(direction engine.Vec) {
	b.oneWayDirection = vec64.Vec{}
	if direction != (engine.Vec{}) {
		b.oneWayDirection = vec64.FromVec32(direction).Normalize()
	}
}

// Move changes the pose with a continuous motion, which pushes particles and characters. In the frame in which the body
// was added, particles see no motion.
func (b *Body) Move(pose Pose) {
	if pose == b.pose {
		return
	}
	w := b.world
	w.notifyChange(b, b.bounds, b.blocks)
	b.recordMove()
	b.setPose(pose)
	if b.addFrame == w.frameCount {
		b.frameStartPose, b.frameEndPose = pose, pose
	} else {
		b.hasMoved = true
	}
	if w.engine != nil && !b.hasMoved {
		return // the initial placement leaves it in the static partition
	}
	if w.engine != nil && !b.isMoving {
		w.movingBodies = append(w.movingBodies, b)
	}
	b.isMoving = true
	b.lastMoveFrame = w.frameCount
}

// Teleport changes the pose, and discards the pending motion.
func (b *Body) Teleport(pose Pose) {
	b.Move(pose)
	b.frameEndPose = b.pose
	b.clearMoves()
}

func (b *Body) setPose(pose Pose) {
	b.pose = pose
	b.transform = newTransform(vec64.FromVec32(pose.Position), float64(pose.Angle))
	b.bounds = b.geometry.computeBounds(&b.transform)
	b.invalidateEdges()
	b.world.notifyChange(b, b.bounds, b.blocks)
}

func (b *Body) contains(point engine.Vec) bool {
	return b.bounds.Overlaps(engine.Bounds{Min: point, Max: point}) &&
		b.geometry.contains(b.transform.toLocal(vec64.FromVec32(point)))
}
