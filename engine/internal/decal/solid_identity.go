package decal

import (
	"fmt"
	"hash/fnv"
	"image"
	"slices"

	"github.com/brume-engine/brume/engine/internal/solidworld"
	"github.com/brume-engine/brume/engine/internal/vec64"
	"github.com/brume-engine/brume/engine/solid"
)

// solidLookup identifies a world's solids in saved stains. It avoids IDs, which depend on the order of creation.
type solidLookup struct {
	names   map[*solid.Solid]string
	byName  map[string][]*solid.Solid
	byShape map[uint64][]*solid.Solid     // unnamed solids only
	byPose  map[posedShape][]*solid.Solid // unnamed solids only
}

type posedShape struct {
	shapeHash uint64
	pose      pose
}

// newSolidLookup indexes the solids of world. getName may be nil.
func newSolidLookup(world *solidworld.World, getName func(*solid.Solid) string) *solidLookup {
	lookup := &solidLookup{
		names:   map[*solid.Solid]string{},
		byName:  map[string][]*solid.Solid{},
		byShape: map[uint64][]*solid.Solid{},
		byPose:  map[posedShape][]*solid.Solid{},
	}
	for _, body := range world.ListBodies() {
		s := body.Owner[*solid.Solid]()
		var name string
		if getName != nil {
			name = getName(s)
		}
		if name != "" {
			lookup.names[s] = name
			lookup.byName[name] = append(lookup.byName[name], s)
			continue
		}
		key := posedShape{solidworld.BodyOf(s).HashShape(), getPose(s)}
		lookup.byShape[key.shapeHash] = append(lookup.byShape[key.shapeHash], s)
		lookup.byPose[key] = append(lookup.byPose[key], s)
	}
	return lookup
}

// identify returns the record and the name from which findSolid finds s.
func (lookup *solidLookup) identify(s *solid.Solid) (saved savedSolid, name string, err error) {
	name = lookup.names[s]
	saved = savedSolid{
		ShapeHash:  solidworld.BodyOf(s).HashShape(),
		Position:   s.Position(),
		Angle:      s.Angle(),
		NameLength: uint32(len(name)),
	}
	switch {
	case len(name) > maxNameLength:
		err = fmt.Errorf("SolidName returned %d bytes for the solid at %v, expected at most %d",
			len(name), s.Position(), maxNameLength)
	case name != "":
		_, err = lookup.findSolid(saved, name) // fails if the name is not unique
	default:
		saved.DuplicateIndex = uint32(slices.Index(lookup.byPose[posedShape{saved.ShapeHash, getPose(s)}], s))
		saved.MatchAnyPose = solidworld.BodyOf(s).HasMoved() && len(lookup.byShape[saved.ShapeHash]) == 1
	}
	return saved, name, err
}

func (lookup *solidLookup) findSolid(saved savedSolid, name string) (*solid.Solid, error) {
	if name != "" {
		named := lookup.byName[name]
		if len(named) != 1 {
			return nil, fmt.Errorf("SolidName returns %q for %d solids, expected 1", name, len(named))
		}
		if solidworld.BodyOf(named[0]).HashShape() != saved.ShapeHash {
			return nil, fmt.Errorf("the shape of the solid named %q differs from the saved shape", name)
		}
		return named[0], nil
	}
	samePose := lookup.byPose[posedShape{saved.ShapeHash, pose{saved.Position, saved.Angle}}]
	sameShape := lookup.byShape[saved.ShapeHash]
	switch {
	case int64(saved.DuplicateIndex) < int64(len(samePose)):
		return samePose[saved.DuplicateIndex], nil
	case saved.MatchAnyPose && len(sameShape) == 1:
		return sameShape[0], nil
	}
	return nil, fmt.Errorf("no solid matches the one that was saved at position %v and angle %v; "+
		"%d have its shape, at other poses", saved.Position, saved.Angle, len(sameShape))
}

// findPageCells returns the cells of owner that the page with key overlaps or touches.
func findPageCells(owner *solid.Solid, key image.Point) image.Rectangle {
	cellSize, _ := solidworld.BodyOf(owner).CellSize()
	pageCenter := getPageCorner(key).Add(vec64.Vec{X: pageSide / 2, Y: pageSide / 2})
	return findCellsNear(pageCenter, pageSide/2, cellSize)
}

// hashTiles returns a hash of which cells are filled under the page with key, or 0 if owner is nil or has no tiles.
func hashTiles(owner *solid.Solid, key image.Point) uint64 {
	if owner == nil {
		return 0
	}
	if _, hasTiles := solidworld.BodyOf(owner).CellSize(); !hasTiles {
		return 0
	}
	cells := findPageCells(owner, key)
	filled := make([]byte, cells.Dx()*cells.Dy())
	for i := range filled {
		if solidworld.BodyOf(owner).IsTileFilled(cells.Min.X+i%cells.Dx(), cells.Min.Y+i/cells.Dx()) {
			filled[i] = 1
		}
	}
	hash := fnv.New64a()
	hash.Write(filled)
	return hash.Sum64()
}
