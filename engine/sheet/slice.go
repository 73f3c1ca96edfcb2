package sheet

import (
	"cmp"
	"slices"
	"sort"
)

// slice is the keyframes of an Aseprite slice, sorted by frame.
type slice []keyframe

// keyframe is the state of a slice from frameIndex until the next keyframe.
type keyframe struct {
	frameIndex int
	key        Key
}

// findKeyframe returns the index of the keyframe that applies at frameIndex, or -1 before the first.
func (s slice) findKeyframe(frameIndex int) int {
	return sort.Search(len(s), func(i int) bool { return s[i].frameIndex > frameIndex }) - 1
}

// keyAt returns the zero Key before the first keyframe.
func (s slice) keyAt(frameIndex int) Key {
	if i := s.findKeyframe(frameIndex); i >= 0 {
		return s[i].key
	}
	return Key{}
}

// toSlice returns keyframes whose frame indexes are those of the source file's timeline.
func (e sliceEntry) toSlice() slice {
	var keyframes slice
	for _, entry := range e.Keys {
		key := Key{Name: e.Name, Data: e.Data, Bounds: entry.Bounds.rectangle(), Center: entry.Center.rectangle()}
		if entry.Pivot != nil {
			key.Pivot = new(entry.Pivot.position())
		}
		keyframes = append(keyframes, keyframe{int(entry.Frame), key})
	}
	slices.SortStableFunc(keyframes, func(a, b keyframe) int { return cmp.Compare(a.frameIndex, b.frameIndex) })
	return keyframes
}

// addSlice remaps a slice's keyframes from the source file's timeline to the sheet's frames from firstFrame on.
func (l *loader) addSlice(entry sliceEntry, firstFrame int, sourceFrames sourceFrameMap) error {
	if err := l.sliceFrameBudget.Spend(len(l.file.Frames) - firstFrame); err != nil {
		return err
	}
	source := entry.toSlice()
	var remapped slice
	previousKeyframe := -1
	for frameIndex := firstFrame; frameIndex < len(l.file.Frames); frameIndex++ {
		currentKeyframe := -1
		if sourceFrame, ok := sourceFrames[frameIndex]; ok {
			currentKeyframe = source.findKeyframe(sourceFrame)
		}
		if currentKeyframe == previousKeyframe {
			continue
		}
		var key Key // empty if no keyframe applies
		if currentKeyframe >= 0 {
			key = source[currentKeyframe].key
		}
		remapped = append(remapped, keyframe{frameIndex, key})
		previousKeyframe = currentKeyframe
	}
	l.file.slices = append(l.file.slices, remapped)
	return nil
}
