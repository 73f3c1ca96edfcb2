package sheet

// Aseprite's tags and slices refer to frames by their index in the source file's timeline. A sheet's frames differ
// from that timeline if it was exported with "Split Layers" or "Split Tags", or merges several source files. Only the
// frame names record this, so the loader reconstructs the timeline from them.

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// defaultNamePattern matches Aseprite's default filename format, such as "hero (Hat) #walk 3.aseprite". Its groups
// are the title, the layer, the tag and the frame number. The last three are optional.
var defaultNamePattern = regexp.MustCompile(
	`^(.*?)` + `(?: \(((?:[^()]|\([^()]*\))*)\))?` + `(?: #(.*?))?` + `(?: (\d+))?` + `\.(?:ase|aseprite)$`)

// layer is the frames of one Aseprite layer, or of a whole pack that is not split by layer.
type layer struct {
	name string
	// frameIndexes are indexes into File.Frames. They are in timeline order, unless the layer is split by tag.
	frameIndexes []int
	// frameIndexesByTag is nil unless the layer is split by tag.
	frameIndexesByTag map[string][]int
	// defaultNameNumbers is nil for custom names. Its numbers count the frames that "Ignore Empty" omits.
	defaultNameNumbers frameNumberMap
	// mayBeMerged is true if the frames may come from several source files.
	mayBeMerged bool
}

// frameNumberMap maps an index into [File.Frames] to the number in the frame's name, if it has one.
type frameNumberMap map[int]int

func (l *layer) isSplitByTag() bool { return l.frameIndexesByTag != nil }

// groupFramesByLayer groups frames[firstFrame:] by the layer and the tag in their names.
func groupFramesByLayer(frames []Frame, firstFrame int, tags []tagEntry) ([]*layer, error) {
	tagIndexByName := indexByName(tags, func(t tagEntry) string { return t.Name })
	layerByName := map[string]*layer{}
	numbers := frameNumberMap{}
	var layers []*layer
	var firstTitle string
	for i := firstFrame; i < len(frames); i++ {
		match := defaultNamePattern.FindStringSubmatch(frames[i].Name)
		if match == nil {
			return groupCustomNames(frames, firstFrame, tags, nil)
		}
		title, layerName, tagName := match[1], match[2], match[3]
		if number, err := strconv.Atoi(match[4]); err == nil {
			numbers[i] = number
		}
		firstTitle = cmp.Or(firstTitle, title)
		if title != "" && title != firstTitle {
			conflict := fmt.Errorf("its frame names have the titles %.80q and %.80q", firstTitle, title)
			return groupCustomNames(frames, firstFrame, tags, conflict)
		}
		l := layerByName[layerName]
		if l == nil {
			l = &layer{name: layerName, defaultNameNumbers: numbers}
			layerByName[layerName] = l
			layers = append(layers, l)
		}
		l.frameIndexes = append(l.frameIndexes, i)
		if _, isTag := tagIndexByName[tagName]; isTag && tagName != "" {
			l.addTagFrame(tagName, i)
		}
	}
	for _, l := range layers {
		if err := l.sortByNumber(frames, numbers); err != nil {
			return nil, newAmbiguityError(err)
		}
		if first := layers[0]; !l.isSplitByTag() && len(l.frameIndexes) != len(first.frameIndexes) {
			return nil, fmt.Errorf(
				`layer %.80q has %d frames, expected %d as in layer %.80q; export without "Ignore Empty"`,
				l.name, len(l.frameIndexes), len(first.frameIndexes), first.name)
		}
	}
	return layers, nil
}

func (l *layer) addTagFrame(tagName string, frameIndex int) {
	if l.frameIndexesByTag == nil {
		l.frameIndexesByTag = map[string][]int{}
	}
	l.frameIndexesByTag[tagName] = append(l.frameIndexesByTag[tagName], frameIndex)
}

// sortByNumber restores the timeline order after a JSON formatter has sorted the keys, which puts "hero 10" before
// "hero 2". A repeated number is an error, unless the layer is split by tag.
func (l *layer) sortByNumber(frames []Frame, numbers frameNumberMap) error {
	compareNumbers := func(a, b int) int { return cmp.Compare(numbers[a], numbers[b]) }
	if l.isSplitByTag() {
		for _, frameIndexes := range l.frameIndexesByTag {
			// Repeated numbers belong to several tags with the same name, which stay in file order.
			if !hasRepeatedNumber(frameIndexes, numbers) {
				slices.SortStableFunc(frameIndexes, compareNumbers)
			}
		}
		return nil
	}
	slices.SortStableFunc(l.frameIndexes, compareNumbers)
	if hasRepeatedNumber(l.frameIndexes, numbers) {
		return fmt.Errorf("the frames named like %.80q repeat a frame number", frames[l.frameIndexes[0]].Name)
	}
	return nil
}

func hasRepeatedNumber(frameIndexes []int, numbers frameNumberMap) bool {
	isUsed := map[int]bool{}
	for _, frameIndex := range frameIndexes {
		number, hasNumber := numbers[frameIndex]
		if !hasNumber {
			continue
		}
		if isUsed[number] {
			return true
		}
		isUsed[number] = true
	}
	return false
}

// newAmbiguityError reports that the timeline can't be reconstructed. conflict is the evidence.
func newAmbiguityError(conflict error) error {
	return fmt.Errorf("%w, so it holds several source files, layers or tags, and the frame ranges of its tags and "+
		"slices are ambiguous; export each file alone, or list the tags and put {tag} in the filename format", conflict)
}

// takeTagFrames returns the indexes into [File.Frames] of a tag whose timeline range is from to to, inclusive. If the
// layer is split by tag, the frames are consumed, and a tag that was not exported has none.
func (l *layer) takeTagFrames(tagName string, from, to int) ([]int, error) {
	isPastEnd := !l.isSplitByTag() && to >= len(l.frameIndexes)
	if from < 0 || from > to || isPastEnd {
		return nil, fmt.Errorf("its frame range is %d to %d, expected a subrange of 0 to %d",
			from, to, len(l.frameIndexes)-1)
	}
	if !l.isSplitByTag() {
		return l.frameIndexes[from : to+1], nil
	}
	available := l.frameIndexesByTag[tagName]
	count := min(to-from+1, len(available))
	l.frameIndexesByTag[tagName] = available[count:] // for a later tag with the same name
	return available[:count], nil
}
