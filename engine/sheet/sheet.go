package sheet

import (
	"errors"
	"fmt"
	"image"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
	"github.com/brume-engine/brume/internal/validate"
)

// Sheet is a [File] whose images are on the GPU. Use it on its engine's goroutine.
//
// Its methods return ordinary [engine.Sprite] values, and do not allocate. An unknown name or index fails the
// engine's current frame, and returns the zero Sprite.
type Sheet struct {
	engine  *engine.Engine
	images  []*engine.Image
	sprites []engine.Sprite // indexed like File.Frames
	tags    []Tag

	frameIndexByName, tagIndexByName map[string]int
	preview                          previewLayout
}

// New uploads the images of file to the GPU, and keeps no reference to them. Several engines may use one File.
func New(e *engine.Engine, file *File) (*Sheet, error) {
	if e == nil {
		return nil, errors.New("sheet.New: e is nil")
	}
	if file == nil {
		return nil, errors.New("sheet.New: file is nil")
	}
	for _, tag := range file.Tags {
		if err := tag.check(len(file.Frames)); err != nil {
			return nil, fmt.Errorf("sheet.New: tag %.80q: %w", tag.Name, err)
		}
	}
	s := &Sheet{
		engine:           e,
		tags:             slices.Clone(file.Tags),
		frameIndexByName: indexByName(file.Frames, func(f Frame) string { return f.Name }),
		tagIndexByName:   indexByName(file.Tags, func(t Tag) string { return t.Name }),
	}
	pageSprites := map[*Page]engine.Sprite{}
	for i, frame := range file.Frames {
		if err := s.addSprite(frame, pageSprites); err != nil {
			s.Close()
			return nil, fmt.Errorf("sheet.New: frame %d, %.80q: %w", i, frame.Name, err)
		}
	}
	s.preview = newPreviewLayout(file, s.sprites)
	return s, nil
}

// check validates a tag that the caller may have modified. frameCount is len(File.Frames).
func (t Tag) check(frameCount int) error {
	if len(t.Frames) == 0 {
		return errors.New("Frames is empty")
	}
	if len(t.Animation.Frames) != len(t.Frames) {
		return fmt.Errorf("len(Animation.Frames) is %d, expected %d", len(t.Animation.Frames), len(t.Frames))
	}
	for i, frameIndex := range t.Frames {
		if frameIndex < 0 || frameIndex >= frameCount {
			return fmt.Errorf("Frames[%d] is %d, expected 0 to %d", i, frameIndex, frameCount-1)
		}
	}
	return nil
}

// addSprite appends the sprite of frame. pageSprites caches the results of uploadPage.
func (s *Sheet) addSprite(frame Frame, pageSprites map[*Page]engine.Sprite) (err error) {
	if frame.Page == nil {
		return errors.New("Page is nil")
	}
	sprite, isUploaded := pageSprites[frame.Page]
	if !isUploaded {
		sprite, err = s.uploadPage(frame.Page)
		if err != nil {
			return err
		}
		pageSprites[frame.Page] = sprite
	}
	if frame.Region.Empty() || !frame.Region.In(sprite.Region) {
		return fmt.Errorf("Region is %v, expected a non-empty rectangle within %v", frame.Region, sprite.Region)
	}
	sprite.Region = frame.Region
	sprite.Origin = frame.computeOrigin()
	s.sprites = append(s.sprites, sprite)
	return nil
}

// uploadPage returns a sprite that shows all of page.
func (s *Sheet) uploadPage(page *Page) (engine.Sprite, error) {
	if !(page.Scale > 0) {
		return engine.Sprite{}, fmt.Errorf("Page.Scale is %v, expected more than 0", page.Scale)
	}
	uploaded, err := s.uploadImage(page.Image)
	if err != nil {
		return engine.Sprite{}, fmt.Errorf("Page.Image: %w", err)
	}
	sprite := uploaded.Sprite()
	sprite.Scale = sprite.Scale.Mul(1 / page.Scale)
	if page.Normals != nil {
		sprite.Normals, err = s.uploadImage(page.Normals)
	}
	return sprite, files.WrapError(err, "Page.Normals")
}

// uploadImage creates an image that [Sheet.Close] frees.
func (s *Sheet) uploadImage(source image.Image) (*engine.Image, error) {
	uploaded, err := s.engine.NewImage(source)
	if err != nil {
		return nil, err
	}
	s.images = append(s.images, uploaded)
	return uploaded, nil
}

// computeOrigin returns the pivot as a fraction of the trimmed region. It may be outside the range 0 to 1.
func (f Frame) computeOrigin() engine.Vec {
	return engine.V(
		(f.Pivot[0]*float32(f.Size.X)-float32(f.Offset.X))/float32(f.Region.Dx()),
		(f.Pivot[1]*float32(f.Size.Y)-float32(f.Offset.Y))/float32(f.Region.Dy()))
}

// Sprite returns the sprite of the frame at index in [File.Frames]. Its Origin is the frame's pivot, corrected for
// trimming. To move the pivot, change [Frame.Pivot] before calling [New].
func (s *Sheet) Sprite(index int) engine.Sprite {
	if err := validate.Check("Sheet.Sprite", validate.IntInRange("index", index, 0, len(s.sprites)-1)); err != nil {
		s.engine.Fail(err)
		return engine.Sprite{}
	}
	return s.sprites[index]
}

// Frame returns the sprite of the first frame with the given name.
func (s *Sheet) Frame(name string) engine.Sprite {
	i, ok := s.frameIndexByName[name]
	if !ok {
		s.engine.Fail(files.WrapError(newNotFoundError("frame", name, s.frameIndexByName), "Sheet.Frame"))
		return engine.Sprite{}
	}
	return s.sprites[i]
}

// Play returns the sprite that the first tag named tagName shows at seconds after its start. For a later tag with the
// same name, pass the result of its [Tag.At] to [Sheet.Sprite].
func (s *Sheet) Play(tagName string, seconds float64) engine.Sprite {
	i, ok := s.tagIndexByName[tagName]
	if !ok {
		s.engine.Fail(files.WrapError(newNotFoundError("tag", tagName, s.tagIndexByName), "Sheet.Play"))
		return engine.Sprite{}
	}
	return s.Sprite(s.tags[i].At(seconds))
}

// Close frees the sheet's images. Drawing its sprites afterward is an error. Close is idempotent.
func (s *Sheet) Close() {
	if s == nil {
		return
	}
	for _, uploaded := range s.images {
		uploaded.Close()
	}
}
