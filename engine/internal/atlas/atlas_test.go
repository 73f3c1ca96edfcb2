package atlas_test

import (
	"image"
	"slices"
	"testing"

	"github.com/brume-engine/brume/engine/internal/atlas"
	"github.com/brume-engine/brume/gpu"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// newAtlas returns an atlas whose texture starts with a side of 256 texels, and can grow to 512.
func newAtlas(t *testing.T) *atlas.Atlas {
	t.Helper()
	a := atlas.New(OpenDevice(t, func(limits *gpu.Limits) { limits.MaxImageSize = 512 }))
	t.Cleanup(a.Close)
	return &a
}

func TestAllocateReturnsDisjointRegions(t *testing.T) {
	a := newAtlas(t)
	var regions []image.Rectangle
	for i := range 60 {
		size := image.Pt(1+i*7%30, 1+i*11%30)
		entry := Must(a.Allocate(size, atlas.Optional))(t)
		region := image.Rectangle{Max: size}.Add(entry.Corner)
		isFree := region.In(image.Rect(0, 0, 256, 256)) && !slices.ContainsFunc(regions, region.Overlaps)
		if !a.Contains(entry) || !isFree {
			t.Fatalf("got region %v, expected a free part of the texture", region)
		}
		regions = append(regions, region)
	}
}

func TestAllocateResetsFullAtlasOnlyIfRequired(t *testing.T) {
	a, size := newAtlas(t), image.Pt(256, 256)
	var last atlas.Entry
	for range 1 + 4 { // the first generation holds one region, and the second holds four
		last = Must(a.Allocate(size, atlas.Optional))(t)
	}
	if entry := Must(a.Allocate(size, atlas.Optional))(t); !entry.IsZero() || !a.Contains(last) {
		t.Errorf("optional allocation: got %v, expected the zero Entry and no reset", entry)
	}
	if entry := Must(a.Allocate(size, atlas.Required))(t); !a.Contains(entry) || a.Contains(last) {
		t.Errorf("required allocation: got %v, expected an entry of a new generation", entry)
	}
}

func TestAllocateReclaimsReleasedRegionsWithoutGrowth(t *testing.T) {
	a, size := newAtlas(t), image.Pt(200, 200)
	for range 3 {
		a.Release(Must(a.Allocate(size, atlas.Optional))(t), size)
		AssertNear(t, "the texture's width", a.Texture().Spec().Width, 256, 0)
	}
}
