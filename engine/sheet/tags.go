package sheet

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/brume-engine/brume/engine"
)

// sourceFrameMap maps an index into [File.Frames] to the frame's index in the timeline of its Aseprite source file.
type sourceFrameMap map[int]int

// addTagsAndSlices adds Aseprite's tags and slices for one pack, whose frames start at firstFrame.
func (l *loader) addTagsAndSlices(tagEntries []tagEntry, sliceEntries []sliceEntry, firstFrame int) error {
	if len(tagEntries)+len(sliceEntries) == 0 {
		return nil
	}
	for _, entry := range tagEntries {
		if entry.From == nil {
			return fmt.Errorf(`tag %.80q: "from" is missing`, entry.Name)
		}
		if entry.To == nil {
			return fmt.Errorf(`tag %.80q: "to" is missing`, entry.Name)
		}
	}
	layers, err := groupFramesByLayer(l.file.Frames, firstFrame, tagEntries)
	if err != nil {
		return err
	}
	sourceFrames := sourceFrameMap{}
	for _, layer := range layers {
		if layer.mayBeMerged && len(sliceEntries) > 0 {
			return errors.New("it may merge several source files, so its slices are ambiguous; export each file alone")
		}
		if layer.isSplitByTag() {
			continue // addTag fills in sourceFrames
		}
		for position, frameIndex := range layer.frameIndexes {
			sourceFrames[frameIndex] = cmp.Or(layer.defaultNameNumbers[frameIndex], position)
		}
	}
	if err := l.addTags(tagEntries, layers, sourceFrames); err != nil {
		return err
	}
	for _, entry := range sliceEntries {
		if err := l.addSlice(entry, firstFrame, sourceFrames); err != nil {
			return fmt.Errorf("slice %.80q: %w", entry.Name, err)
		}
	}
	return nil
}

// addTags adds each entry once per layer. If there are several layers, a tag is named like "walk (Hat)".
func (l *loader) addTags(entries []tagEntry, layers []*layer, sourceFrames sourceFrameMap) error {
	for _, layer := range layers {
		for _, entry := range entries {
			name := entry.Name
			if len(layers) > 1 && layer.name != "" {
				name += " (" + layer.name + ")"
			}
			if err := l.addTag(name, entry, layer, sourceFrames); err != nil {
				return fmt.Errorf("tag %.80q: %w", name, err)
			}
		}
	}
	return nil
}

// addTag adds one tag of layer. If the layer is split by tag, it also records the tag's frames in sourceFrames.
func (l *loader) addTag(name string, entry tagEntry, layer *layer, sourceFrames sourceFrameMap) error {
	if entry.Repeat < 0 {
		return fmt.Errorf("repeat is %d, expected at least 0", entry.Repeat)
	}
	if err := l.tagNameBudget.Spend(len(name) + 1); err != nil {
		return err
	}
	frameIndexes, err := layer.takeTagFrames(entry.Name, int(*entry.From), int(*entry.To))
	if err != nil {
		return err
	}
	if len(frameIndexes) == 0 {
		return nil // the tag was not exported
	}
	if layer.isSplitByTag() {
		for offset, frameIndex := range frameIndexes {
			sourceFrames[frameIndex] = int(*entry.From) + offset
		}
	}
	tag := Tag{Name: name, Frames: slices.Clone(frameIndexes), Animation: engine.Animation{Passes: int(entry.Repeat)}}
	switch strings.ToLower(strings.TrimSpace(entry.Direction)) {
	case "", "forward":
	case "reverse":
		slices.Reverse(tag.Frames)
	case "pingpong":
		tag.Animation.Repeat = engine.PingPong
	case "pingpong_reverse":
		slices.Reverse(tag.Frames)
		tag.Animation.Repeat = engine.PingPong
	default:
		return fmt.Errorf("direction is %.40q, expected forward, reverse, pingpong or pingpong_reverse",
			entry.Direction)
	}
	return l.appendTag(tag)
}

// appendTag fills in tag.Animation.Frames from tag.Frames, and appends the tag to the file.
func (l *loader) appendTag(tag Tag) error {
	if err := l.tagFrameBudget.Spend(len(tag.Frames)); err != nil {
		return err
	}
	for _, frameIndex := range tag.Frames {
		frame := &l.file.Frames[frameIndex]
		animationFrame := engine.AnimationFrame{Region: frame.Region, Seconds: frame.Seconds}
		tag.Animation.Frames = append(tag.Animation.Frames, animationFrame)
	}
	l.file.Tags = append(l.file.Tags, tag)
	return nil
}

// pendingAnimation is a TexturePacker animation. It may refer to frames of packs that have not been read yet.
type pendingAnimation struct {
	packPath, name string
	frameNames     []string
}

// addAnimations converts the pending animations to tags.
func (l *loader) addAnimations() error {
	frameIndexByName := indexByName(l.file.Frames, func(f Frame) string { return f.Name })
	addedFrameNames := map[string][]string{} // by animation name
	for _, animation := range l.animations {
		if previous, ok := addedFrameNames[animation.name]; ok && slices.Equal(previous, animation.frameNames) {
			continue // each related pack may repeat the same animations
		}
		addedFrameNames[animation.name] = animation.frameNames
		if err := l.addAnimation(animation, frameIndexByName); err != nil {
			return fmt.Errorf("%s: animation %.80q: %w", animation.packPath, animation.name, err)
		}
	}
	return nil
}

func (l *loader) addAnimation(animation pendingAnimation, frameIndexByName map[string]int) error {
	if len(animation.frameNames) == 0 {
		return errors.New("it has no frames")
	}
	tag := Tag{Name: animation.name}
	for _, name := range animation.frameNames {
		frameIndex, ok := frameIndexByName[name]
		if !ok {
			return newNotFoundError("frame", name, frameIndexByName)
		}
		tag.Frames = append(tag.Frames, frameIndex)
	}
	return l.appendTag(tag)
}
