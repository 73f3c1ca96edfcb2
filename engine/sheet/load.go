package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"image"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/assetpath"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/validate"
)

// maxFileBytes limits each JSON file.
const maxFileBytes = 32 << 20

// Limits on a sheet, including its related packs.
const (
	maxFrameCount      = 1 << 16
	maxPackCount       = 256
	maxPageCount       = 256
	maxArrayEntryCount = 1 << 18
	maxTagFrameCount   = 1 << 18
	maxTagNameBytes    = 4 << 20 // each layer repeats every tag's name
	maxSliceFrameCount = 1 << 22 // slices times frames
	maxPixelCount      = validate.MaxImageSide * validate.MaxImageSide
)

// loader holds the state of one call to [Load].
type loader struct {
	fsys fs.FS
	file *File
	// packPaths are the JSON files found so far. Reading one may append more.
	packPaths []string
	// animations are resolved after all packs are read.
	animations []pendingAnimation

	frameBudget      files.Budget
	pageBudget       files.Budget
	arrayEntryBudget files.Budget
	tagFrameBudget   files.Budget
	tagNameBudget    files.Budget
	sliceFrameBudget files.Budget
	pixelBudget      files.Budget
}

// Load reads a sheet, its images and its related packs. The files that they reference must be inside fsys, unless it
// is an [engine.Disk]. Load needs no device, and may be called from any goroutine.
func Load(fsys fs.FS, name string) (*File, error) {
	const owner = "a sheet"
	l := loader{
		fsys:             fsys,
		file:             new(File),
		packPaths:        []string{name},
		frameBudget:      files.NewBudget(owner, maxFrameCount, "frames"),
		pageBudget:       files.NewBudget(owner, maxPageCount, "pages"),
		arrayEntryBudget: files.NewBudget(owner, maxArrayEntryCount, "entries in arrays"),
		tagFrameBudget:   files.NewBudget(owner, maxTagFrameCount, "frames in all of its tags"),
		tagNameBudget:    files.NewBudget(owner, maxTagNameBytes, "bytes of tag names"),
		sliceFrameBudget: files.NewBudget(owner, maxSliceFrameCount, "pairs of a slice and a frame"),
		pixelBudget:      files.NewBudget(owner, maxPixelCount, "pixels"),
	}
	if err := l.loadPack(name); err != nil {
		return nil, err
	}
	for i := 1; i < len(l.packPaths); i++ { // loadPack may append to packPaths
		if err := l.loadPack(l.packPaths[i]); err != nil {
			return nil, files.WrapError(err, "%s: related_multi_packs", name)
		}
	}
	if err := l.addAnimations(); err != nil {
		return nil, err
	}
	return l.file, nil
}

// loadPack reads one JSON file, and adds its contents to l.file.
func (l *loader) loadPack(packPath string) error {
	doc, err := readDocument(l.fsys, packPath, &l.arrayEntryBudget)
	if err != nil {
		return err
	}
	return files.WrapError(l.addPack(packPath, doc), "%s", packPath)
}

func (l *loader) addPack(packPath string, doc *document) error {
	firstFrame := len(l.file.Frames)
	textures := doc.Textures
	if len(doc.Frames) > 0 {
		textures = append(textures, textureEntry{doc.Meta.pageEntry, doc.Frames})
	}
	for _, texture := range textures {
		if err := l.addTexture(packPath, texture); err != nil {
			return err
		}
	}
	if len(l.file.Frames) == firstFrame {
		return errors.New(`it has no "frames", so it is not an Aseprite or TexturePacker sheet`)
	}
	if err := l.addTagsAndSlices(doc.Meta.FrameTags, doc.Meta.Slices, firstFrame); err != nil {
		return err
	}
	for _, animation := range doc.Animations {
		l.animations = append(l.animations, pendingAnimation{packPath, animation.name, animation.value})
	}
	return files.WrapError(l.queueRelatedPacks(packPath, doc.Meta.RelatedMultiPacks), "related_multi_packs")
}

// queueRelatedPacks appends references to l.packPaths. It skips known paths, since each pack lists all the others.
func (l *loader) queueRelatedPacks(packPath string, references []string) error {
	for _, reference := range references {
		relatedPath, err := assetpath.Resolve(l.fsys, packPath, reference)
		if err != nil {
			return err
		}
		// The first path is the caller's, which may not be clean.
		if slices.Contains(l.packPaths, relatedPath) || relatedPath == filepath.Clean(l.packPaths[0]) {
			continue
		}
		if len(l.packPaths) == maxPackCount {
			return fmt.Errorf("a sheet holds at most %d packs", maxPackCount)
		}
		l.packPaths = append(l.packPaths, relatedPath)
	}
	return nil
}

func (l *loader) addTexture(packPath string, texture textureEntry) error {
	if err := l.pageBudget.Spend(1); err != nil {
		return err
	}
	if err := l.frameBudget.Spend(len(texture.Frames)); err != nil {
		return err
	}
	page, err := l.readPage(packPath, texture.pageEntry)
	if err != nil {
		return err
	}
	var rotatedIndexes []int
	for i, entry := range texture.Frames {
		name := cmp.Or(entry.name, entry.value.Filename)
		frame, err := entry.value.toFrame(name, page)
		if err != nil {
			return fmt.Errorf("frame %d, %.80q: %w", i, name, err)
		}
		if entry.value.Rotated {
			rotatedIndexes = append(rotatedIndexes, len(l.file.Frames))
		}
		l.file.Frames = append(l.file.Frames, frame)
	}
	return files.WrapError(l.unrotateFrames(page, rotatedIndexes), "copying its rotated frames")
}

func (l *loader) readPage(packPath string, entry pageEntry) (*Page, error) {
	page := &Page{Scale: float32(*cmp.Or(entry.Scale, new(number(1))))}
	err := validate.Check("", validate.InRange("scale", page.Scale, 1e-3, 1e3))
	if err != nil {
		return nil, err
	}
	// Aseprite omits "image" when it exports only the JSON file.
	defaultImage := strings.TrimSuffix(filepath.Base(packPath), filepath.Ext(packPath)) + ".png"
	imageName := cmp.Or(entry.Image, defaultImage)
	page.Image, err = l.readImage(packPath, imageName)
	if err != nil {
		return nil, files.WrapError(err, "image")
	}
	size := page.Image.Bounds().Size()
	if entry.Size != nil && entry.Size.size() != size {
		return nil, fmt.Errorf("size is %d×%d, but %s is %d×%d: export them together",
			entry.Size.W, entry.Size.H, imageName, size.X, size.Y)
	}
	if entry.NormalMap == "" {
		return page, nil
	}
	page.Normals, err = l.readImage(packPath, entry.NormalMap)
	if err != nil {
		return nil, files.WrapError(err, "normalMap")
	}
	if normalsSize := page.Normals.Bounds().Size(); normalsSize != size {
		return nil, fmt.Errorf("normalMap: %s is %d×%d, expected the size of %s, %d×%d",
			entry.NormalMap, normalsSize.X, normalsSize.Y, imageName, size.X, size.Y)
	}
	return page, nil
}

func (l *loader) readImage(packPath, reference string) (image.Image, error) {
	// Older versions of Aseprite write an absolute path on the artist's machine. The image is beside the JSON file.
	slashPath := strings.ReplaceAll(reference, `\`, "/")
	hasDriveLetter := strings.Index(slashPath, ":/") == 1
	if path.IsAbs(slashPath) || hasDriveLetter {
		reference = path.Base(slashPath)
	}
	imagePath, err := assetpath.Resolve(l.fsys, packPath, reference)
	if err != nil {
		return nil, err
	}
	decoded, err := engine.ReadImage(l.fsys, imagePath)
	if err != nil {
		return nil, err
	}
	return decoded, l.pixelBudget.Spend(countPixels(decoded.Bounds()))
}

func countPixels(region image.Rectangle) int { return region.Dx() * region.Dy() }
