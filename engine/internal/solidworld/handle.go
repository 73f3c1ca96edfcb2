package solidworld

// WorldHandle stores a World. solid.World embeds it without exporting anything, so that only packages that can import
// this one reach the World, through [WorldOf].
type WorldHandle struct{ world World }

func (h *WorldHandle) getWorld() *World { return &h.world }

// WorldOf returns the implementation of a non-nil *solid.World.
func WorldOf(handle interface{ getWorld() *World }) *World { return handle.getWorld() }

// BodyHandle stores a Body. solid.Solid embeds it, as solid.World does [WorldHandle].
type BodyHandle struct{ body Body }

func (h *BodyHandle) getBody() *Body { return &h.body }

// BodyOf returns the implementation of a non-nil *solid.Solid. [Body.Owner] is its inverse.
func BodyOf(handle interface{ getBody() *Body }) *Body { return handle.getBody() }

// Owner returns the *solid.Solid that b implements, or nil if b is nil.
// Solid is a type parameter because package solid imports this one.
func (b *Body) Owner[Solid any]() (owner Solid) {
	if b != nil {
		owner, _ = b.owner.(Solid)
	}
	return owner
}
