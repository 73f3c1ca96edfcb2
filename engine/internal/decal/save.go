package decal

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/solid"
	"github.com/brume-engine/brume/internal/savefile"
	"github.com/brume-engine/brume/internal/validate"
)

// docs/stains.md describes the format.
var saveFormat = savefile.Format{Name: "stains", Kind: "ST", Version: 1}

// maxNameLength is the maximum length of a solid's name, in bytes.
const maxNameLength = 1 << 16

type savedSolid struct {
	ShapeHash      uint64
	Position       [2]float32
	Angle          float32
	DuplicateIndex uint32 // among the unnamed solids of the same shape and pose
	MatchAnyPose   bool   // it has moved, and no other unnamed solid has its shape
	NameLength     uint32
}

type savedPage struct {
	X, Y          int32
	MaxMarkRadius float32
	TileHash      uint64
	Texels        pageTexels
}

// loadedSurface is a decoded surface, with the data that identifies its solid.
type loadedSurface struct {
	owner      savedSolid
	ownerName  string
	surface    *surface
	tileHashes []uint64 // for each of surface.pages
}

// Encode implements stain.Stains.MarshalBinary. getSolidName may be nil.
func (l *Layer) Encode(getSolidName func(*solid.Solid) string) ([]byte, error) {
	if err := l.engine.Wait(); err != nil {
		return nil, err
	}
	for _, flush := range l.delayedMarkFlushers {
		flush()
	}
	if err := l.cache.flush(); err != nil {
		return nil, err
	}

	surfaces := slices.SortedFunc(maps.Values(l.solidSurfaces), compareDrawOrder)
	surfaces = slices.DeleteFunc(surfaces, func(s *surface) bool { return s.solid.Closed() })
	lookup := newSolidLookup(l.solids, getSolidName)
	file := savefile.NewWriter(saveFormat)
	if err := writePages(file, l.worldSurface); err != nil {
		return nil, err
	}
	file.Write(uint32(len(surfaces)))
	for _, s := range surfaces {
		owner, name, err := lookup.identify(s.solid)
		if err != nil {
			return nil, err
		}
		file.Write(owner)
		file.WriteSlice([]byte(name))
		if err := writePages(file, s); err != nil {
			return nil, err
		}
	}
	return file.Finish()
}

func writePages(file *savefile.Writer, s *surface) error {
	file.Write(uint32(len(s.pages)))
	for _, p := range s.pages {
		saved := savedPage{
			X:             int32(p.key.X),
			Y:             int32(p.key.Y),
			MaxMarkRadius: p.maxMarkRadius,
			TileHash:      hashTiles(s.solid, p.key),
		}
		if err := decompressTexels(&saved.Texels, p.compressed); err != nil {
			return err
		}
		file.Write(saved)
	}
	return nil
}

// Decode implements stain.Stains.UnmarshalBinary. getSolidName may be nil.
func (l *Layer) Decode(data []byte, getSolidName func(*solid.Solid) string) error {
	worldSurface, solidSurfaces, err := readSurfaces(data)
	if err != nil {
		return err
	}
	if err := resolveOwners(solidSurfaces, newSolidLookup(l.solids, getSolidName)); err != nil {
		return err
	}
	l.Clear()
	l.worldSurface = worldSurface
	for _, loaded := range solidSurfaces {
		l.addSurface(loaded.surface)
		l.markDirty(loaded.surface)
	}
	return nil
}

func readSurfaces(data []byte) (worldSurface *surface, solidSurfaces []loadedSurface, err error) {
	file := savefile.NewReader(data, saveFormat)
	worldSurface, _, err = readPages(file)
	if err != nil {
		return nil, nil, err
	}
	for range file.Read[uint32]("solid count") {
		loaded := loadedSurface{owner: file.Read[savedSolid]("solid")}
		name := file.ReadSlice[byte]("bytes of a solid's name", loaded.owner.NameLength, maxNameLength)
		loaded.ownerName = string(name)
		loaded.surface, loaded.tileHashes, err = readPages(file)
		if err != nil {
			return nil, nil, err
		}
		solidSurfaces = append(solidSurfaces, loaded)
	}
	return worldSurface, solidSurfaces, file.Finish()
}

// readPages reads a page list. It also returns any earlier error of file.
func readPages(file *savefile.Reader) (s *surface, tileHashes []uint64, err error) {
	s = newSurface(nil)
	for range file.Read[uint32]("page count") {
		saved := file.Read[savedPage]("page")
		key := image.Pt(int(saved.X), int(saved.Y))
		err = cmp.Or(file.Err(), validate.Check("saved stains",
			validate.VecInRange("a page's key", engine.V(float32(key.X), float32(key.Y)), -maxPageKey, maxPageKey),
			validate.InRange("a page's mark radius", saved.MaxMarkRadius, 0, MaxSize),
			validate.Require("a page's key", s.pagesByKey[key] == nil, "duplicates that of an earlier page"),
		))
		if err != nil {
			return nil, nil, err
		}
		p := s.ensurePage(key)
		p.maxMarkRadius = saved.MaxMarkRadius
		p.compressed = compressTexels(&saved.Texels)
		s.maxMarkRadius = max(s.maxMarkRadius, p.maxMarkRadius)
		tileHashes = append(tileHashes, saved.TileHash)
	}
	return s, tileHashes, file.Err()
}

// resolveOwners sets the solid of each loaded surface.
func resolveOwners(surfaces []loadedSurface, lookup *solidLookup) error {
	isMatched := map[*solid.Solid]bool{}
	for _, loaded := range surfaces {
		owner, err := lookup.findSolid(loaded.owner, loaded.ownerName)
		if err != nil {
			return err
		}
		if isMatched[owner] {
			return fmt.Errorf("two saved solids match the solid at %v", owner.Position())
		}
		for i, p := range loaded.surface.pages {
			if hashTiles(owner, p.key) != loaded.tileHashes[i] {
				return fmt.Errorf("the tiles of the solid at %v differ from the saved tiles, within the cells %v",
					owner.Position(), findPageCells(owner, p.key))
			}
		}
		isMatched[owner] = true
		loaded.surface.solid = owner
	}
	return nil
}
