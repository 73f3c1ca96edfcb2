// Package rubble animates a wall of stone blocks that collapses. Its physics is only a visual approximation.
package rubble

import (
	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
)

// Block is a box-shaped solid that is static until [Block.Release].
type Block struct {
	*solid.Solid
	InitialPosition, Size engine.Vec
	Velocity              engine.Vec

	angularVelocity float32
	isReleased      bool
}

// Wall is a grid of blocks, in row-major order from the top left.
type Wall []*Block

// NewWall fills area with blocks.
func NewWall(e *engine.Engine, area engine.Bounds, columnCount, rowCount int) (wall Wall) {
	const overlap = 0.5 // seals the joints between blocks
	size := engine.V(area.Size()[0]/float32(columnCount), area.Size()[1]/float32(rowCount))
	for i := range columnCount * rowCount {
		column, row := float32(i%columnCount), float32(i/columnCount)
		center := area.Min.Add(engine.V((column+0.5)*size[0], (row+0.5)*size[1]))
		box := solid.Box{Center: center, Size: size.Add(engine.V(overlap, overlap))}
		wall = append(wall, &Block{Solid: solid.Of(e).Add(box), InitialPosition: center, Size: size})
	}
	return wall
}

// Reset makes each block static at its initial position.
func (w Wall) Reset() {
	for _, b := range w {
		b.TurnTo(0)
		b.Teleport(b.InitialPosition)
		b.Velocity = engine.Vec{}
		b.angularVelocity = 0
		b.isReleased = false
	}
}

// SeparateBlocks applies impulses to the released blocks that overlap, treating them as circles.
func (w Wall) SeparateBlocks() {
	const separationRate = 4 // per second: the target speed for each unit of overlap
	for i, a := range w {
		for _, b := range w[:i] {
			offset := a.Position().Sub(b.Position())
			overlap := min(a.Size[0], a.Size[1]) - offset.Len()
			if a.isReleased && b.isReleased && overlap > 0 && offset.Len() > 0 {
				normal := offset.Normalize()
				separationSpeed := a.Velocity.Sub(b.Velocity).Dot(normal)
				impulse := normal.Mul(max(separationRate*overlap-separationSpeed, 0) / 2)
				a.Velocity = a.Velocity.Add(impulse)
				b.Velocity = b.Velocity.Sub(impulse)
			}
		}
	}
}

// Draw draws each block with the square sprite, scaled to the block's size.
func (w Wall) Draw(f *engine.Frame, sprite engine.Sprite) {
	for _, b := range w {
		sprite.Position = b.Position()
		sprite.Angle = b.Angle()
		sprite.Scale = b.Size.Mul(1 / float32(sprite.Region.Dx()))
		sprite.Draw(f)
	}
}

// Release makes the block dynamic. angularVelocity is in radians per second.
func (b *Block) Release(velocity engine.Vec, angularVelocity float32) {
	b.isReleased = true
	b.Velocity = velocity
	b.angularVelocity = angularVelocity
}

// IsReleased reports whether the block is dynamic.
func (b *Block) IsReleased() bool { return b.isReleased }

// Integrate advances a released block by dt seconds, and bounces it off the height field groundY.
func (b *Block) Integrate(dt float32, acceleration engine.Vec, groundY func(x float32) float32) {
	const friction, restitution = 5, 0.25
	if !b.isReleased {
		return
	}
	b.Velocity = b.Velocity.Add(acceleration.Mul(dt))
	position := b.Position().Add(b.Velocity.Mul(dt))
	restY := groundY(position[0]) - 0.4*min(b.Size[0], b.Size[1])
	if position[1] > restY {
		position[1] = restY
		b.Velocity[0] /= 1 + friction*dt
		b.Velocity[1] = min(-restitution*b.Velocity[1], b.Velocity[1])
		b.angularVelocity = b.Velocity[0] / b.Size.Len()
	}
	b.MoveTo(position)
	b.TurnTo(b.Angle() + b.angularVelocity*dt)
}
