// Package sheet loads the JSON sprite sheets (texture atlases) of Aseprite and TexturePacker, and plays their
// animations.
//
// [Load] returns a [File], which needs no device. [New] uploads its images to the GPU, and the resulting [Sheet]
// returns the sprite of a frame, or of a tag at a given time.
package sheet

import (
	"image"
	"iter"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
)

// File is a loaded sheet with its decoded images. It is safe for concurrent reads.
type File struct {
	// Frames are in file order, followed by those of the related packs (the other files of a multipack export).
	Frames []Frame
	// Tags are Aseprite's tags and TexturePacker's animations. Names need not be unique.
	Tags []Tag

	slices []slice
}

// Page is one texture of an atlas: an image of the file, or a generated one that holds unrotated copies of frames.
type Page struct {
	Image image.Image
	// Normals is a normal map of the same size as Image, or nil.
	Normals image.Image
	// Scale is the number of page pixels per pixel of the source art. Sprites divide by it, so their size in the
	// world does not depend on the scale at which the sheet was packed.
	Scale float32
}

// Frame is one sprite of a sheet. Its lengths are in page pixels.
type Frame struct {
	Name string
	// Page is the texture that contains the frame. Frames on the same texture have the same pointer.
	Page *Page
	// Region is the frame's rectangle on Page. It is never rotated.
	Region image.Rectangle
	// Size is the frame's size before trimming, and Offset is the position of Region in the untrimmed frame.
	Size, Offset image.Point
	// Pivot is the point of the untrimmed frame that is drawn at the sprite's position: (0, 0) is the top left
	// corner, and (1, 1) the bottom right. The default is the center.
	Pivot engine.Vec
	// Seconds is the frame's duration in a tag. The default is 0.1.
	Seconds float64
}

// Tag is a named animation.
type Tag struct {
	Name string
	// Frames are indexes into [File.Frames], in the order of the first pass.
	Frames []int
	// Animation has the timing of Frames. Its End is the time at which a tag with a repeat count stops.
	Animation engine.Animation
}

// At returns the index in [File.Frames] of the frame that the tag shows at seconds after its start, or -1 if the tag
// has no frames.
func (t Tag) At(seconds float64) int {
	if i := t.Animation.Index(seconds); i >= 0 && i < len(t.Frames) {
		return t.Frames[i]
	}
	return -1
}

// Key is the state of an Aseprite slice at one frame. A slice is a named rectangle, such as a hit box, that is not
// drawn.
type Key struct {
	// Name is the slice's name, and Data is its user data.
	Name, Data string
	// Bounds is relative to the top left corner of the untrimmed frame.
	Bounds image.Rectangle
	// Center is the inner rectangle of a nine-slice, relative to Bounds.Min. It is empty for other slices.
	Center image.Rectangle
	// Pivot is relative to Bounds.Min. It is nil if the slice has none.
	Pivot *image.Point
}

// Tag returns the first tag with the given name.
func (f *File) Tag(name string) (tag Tag, found bool) {
	if i := slices.IndexFunc(f.Tags, func(t Tag) bool { return t.Name == name }); i >= 0 {
		return f.Tags[i], true
	}
	return Tag{}, false
}

// Slice returns the first slice with the given name that is not empty at frameIndex, an index into [File.Frames].
func (f *File) Slice(name string, frameIndex int) (key Key, found bool) {
	for key := range f.SlicesAt(frameIndex) {
		if key.Name == name {
			return key, true
		}
	}
	return Key{}, false
}

// SlicesAt yields, in file order, the slices that are not empty at frameIndex, an index into [File.Frames].
func (f *File) SlicesAt(frameIndex int) iter.Seq[Key] {
	return func(yield func(Key) bool) {
		for _, s := range f.slices {
			if key := s.keyAt(frameIndex); !key.Bounds.Empty() && !yield(key) {
				return
			}
		}
	}
}

// String returns a one-line summary, such as "12 frames, 3 tags".
func (f *File) String() string {
	summary := files.FormatCount(len(f.Frames), "frame") + ", " + files.FormatCount(len(f.Tags), "tag")
	if len(f.slices) > 0 {
		summary += ", " + files.FormatCount(len(f.slices), "slice")
	}
	return summary
}
