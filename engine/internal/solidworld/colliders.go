package solidworld

import (
	"math"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/gpu/graph"
)

// restFrameCount is the number of frames without motion after which a body returns to the static partition.
const restFrameCount = 30

// advanceMotion makes the moves since the previous frame the current frame's motion, and returns the bodies that have
// come to rest to the static partition.
func (w *World) advanceMotion() {
	w.movingBodies = slices.DeleteFunc(w.movingBodies, func(body *Body) bool {
		if !body.isOpen {
			return true
		}
		hadMotion := body.hasFrameMotion()
		body.frameStartPose = body.frameEndPose
		body.frameEndPose = body.pose
		if hadMotion || body.hasFrameMotion() {
			w.colliders.invalidateBody(body)
		}
		if w.frameCount-body.lastMoveFrame < restFrameCount {
			return false
		}
		body.isMoving = false
		body.clearMoves()
		body.invalidateEdges()
		return true
	})
}

// colliders mirrors the edges that stop particles on the GPU, with their motion in the current frame.
type colliders struct {
	edges edgeBuffer
	// sweptGrid lists each edge of the moving partition, by the same index, in every cell that it passes through.
	sweptGrid  spatialHash
	dirtyEdges indexSet // whose entries in sweptGrid are out of date
}

func (c *colliders) observeEdge(index int32, _ *edge, _ int32) { c.dirtyEdges.add(index) }

// invalidateBody marks the edges of a body whose motion has changed.
func (c *colliders) invalidateBody(body *Body) {
	p := body.index.partition
	if body.index.areAllGroupsDirty || p.observer == nil {
		return // the edges are marked when they are replaced, or by the first call of UploadColliders
	}
	for _, list := range body.index.groups {
		for link := list; link != 0; link = p.next[link-1] {
			c.dirtyEdges.add(int32(link - 1))
		}
	}
}

// UploadColliders returns the edges that stop particles, in the format of shaders/solid/sweep.glsl: with their bodies'
// IDs and their motion in the current frame. The world must have an engine.
func (w *World) UploadColliders(g *graph.Graph) Edges {
	w.applyEdits()
	c := &w.colliders
	moving := &w.partitions[movingPartition]
	if moving.observer == nil {
		moving.observer = c
		for _, index := range moving.grid.liveItems {
			c.dirtyEdges.add(index)
		}
		c.edges = edgeBuffer{blocks: Particles | Sink, texelsPerEdge: 2}
		c.edges.attach(&w.partitions, &c.sweptGrid)
	}
	for _, index := range c.dirtyEdges.members {
		if c.sweptGrid.contains(index) {
			c.sweptGrid.remove(index)
		}
		if e := &moving.edges.values[index]; e.blocks&c.edges.blocks != 0 {
			c.sweptGrid.insert(index, e.computeSweptFootprint())
		}
	}
	c.dirtyEdges.clear()
	c.sweptGrid.commit()
	return c.edges.upload(w.engine, g)
}

func (b *Body) hasFrameMotion() bool { return b.frameStartPose != b.frameEndPose }

// computeFrameRotation returns the body's shortest rotation in the current frame, in radians.
func (b *Body) computeFrameRotation() float32 {
	const maxRotation = 3 // below π, since the motion texel stores the tangent of half the rotation
	rotation := math.Remainder(float64(b.frameEndPose.Angle-b.frameStartPose.Angle), 2*math.Pi)
	return float32(min(max(rotation, -maxRotation), maxRotation))
}

// computeFrameDisplacement returns the displacement in the current frame of the body's point that ends at point.
func (b *Body) computeFrameDisplacement(point engine.Vec) engine.Vec {
	offset := point.Sub(b.frameEndPose.Position)
	translation := b.frameEndPose.Position.Sub(b.frameStartPose.Position)
	return translation.Add(offset.Sub(engine.Rotate(offset, -b.computeFrameRotation())))
}

// encodeMotionTexel returns the second texel of a collider, in the format of shaders/solid/sweep.glsl.
func (e *edge) encodeMotionTexel() [4]float32 {
	id := float32(e.body.id)
	if e.blocks&Sink != 0 {
		id = -id
	}
	if !e.body.hasFrameMotion() {
		return [4]float32{3: id}
	}
	displacement := e.body.computeFrameDisplacement(e.a)
	halfAngleTangent := float32(math.Tan(float64(e.body.computeFrameRotation()) / 2))
	return [4]float32{displacement[0], displacement[1], halfAngleTangent, id}
}

// computeSweptFootprint returns a region that contains the edge throughout the current frame.
func (e *edge) computeSweptFootprint() footprint {
	if !e.body.hasFrameMotion() {
		return e.footprint()
	}
	displacementA, displacementB := e.body.computeFrameDisplacement(e.a), e.body.computeFrameDisplacement(e.b)
	rotation := e.body.computeFrameRotation()
	// A rotating vertex follows an arc. This bounds its distance from the chord.
	sagitta := max(displacementA.Len(), displacementB.Len()) * max(rotation, -rotation) / 4
	bounds := engine.BoundsOf(e.a, e.b, e.a.Sub(displacementA), e.b.Sub(displacementB))
	return newBoxFootprint(bounds.Grown(e.radius + sagitta))
}
