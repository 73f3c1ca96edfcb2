package sheet

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// customName is a parsed frame name that is not in Aseprite's default filename format.
type customName struct {
	text   string
	stem   string // text with its last number replaced by "#"
	number int    // the last number in text, or -1
	words  []string
}

// lastNumberPattern splits a name into the text before its last number, that number, and the text after it.
var lastNumberPattern = regexp.MustCompile(`(?s)^(.*?)(\d+)(\D*)$`)

func parseCustomName(text string) customName {
	name := customName{text: text, stem: text, number: -1, words: splitWords(text)}
	if match := lastNumberPattern.FindStringSubmatch(text); match != nil {
		if number, err := strconv.Atoi(match[2]); err == nil {
			name.stem = match[1] + "#" + match[3]
			name.number = number
		}
	}
	return name
}

var wordPattern = regexp.MustCompile(`\pL[\pL\pM]*|\d+`)

// splitWords returns the first runs of letters or of digits in text.
func splitWords(text string) []string {
	const maxWordCount = 16 // bounds the cost of findTags
	return wordPattern.FindAllString(text, maxWordCount)
}

// tagMatcher finds tag names in frame names. It maps a tag's words, joined by spaces, to the tag's name.
type tagMatcher map[string]string

func newTagMatcher(tags []tagEntry) tagMatcher {
	matcher := tagMatcher{}
	for _, tag := range tags {
		if strings.ContainsFunc(tag.Name, unicode.IsLetter) { // a numeric name would match frame numbers
			matcher[strings.Join(splitWords(tag.Name), " ")] = tag.Name
		}
	}
	return matcher
}

// findTags returns the names of the tags that occur in words, longest first.
func (m tagMatcher) findTags(words []string) (tagNames []string) {
	for length := len(words); length > 0; length-- {
		for start := len(words) - length; start >= 0; start-- {
			if tagName, found := m[strings.Join(words[start:start+length], " ")]; found {
				tagNames = append(tagNames, tagName)
			}
		}
	}
	return tagNames
}

// groupCustomNames is [groupFramesByLayer] for custom names, and returns a single layer.
//
// The frames are taken as one timeline unless there is a conflict, which is evidence that they are not. The caller
// passes one if it has already found it. After a conflict, the names must identify each tag's frames exactly.
func groupCustomNames(frames []Frame, firstFrame int, tags []tagEntry, conflict error) ([]*layer, error) {
	l := &layer{}
	numbers := frameNumberMap{}
	var names []customName
	for i := firstFrame; i < len(frames); i++ {
		name := parseCustomName(frames[i].Name)
		names = append(names, name)
		l.frameIndexes = append(l.frameIndexes, i)
		if name.number >= 0 {
			numbers[i] = name.number
		}
	}
	if conflict == nil {
		hasSeveralStems := slices.ContainsFunc(names, func(name customName) bool { return name.stem != names[0].stem })
		if hasSeveralStems {
			conflict = findTimelineConflict(names, tags)
		} else {
			conflict = l.sortByNumber(frames, numbers)
		}
	}
	if conflict == nil {
		return []*layer{l}, nil
	}

	l.mayBeMerged = true
	matcher := newTagMatcher(tags)
	for i, name := range names {
		if tagNames := matcher.findTags(name.words); len(tagNames) > 0 {
			l.addTagFrame(tagNames[0], firstFrame+i)
		}
	}
	if !l.isSplitByTag() || !l.matchesTagLengths(tags) {
		return nil, newAmbiguityError(conflict)
	}
	return []*layer{l}, l.sortByNumber(frames, numbers)
}

// matchesTagLengths reports whether each tag has exactly as many frames in l as its range spans.
func (l *layer) matchesTagLengths(tags []tagEntry) bool {
	expectedCounts := map[string]int{}
	for _, tag := range tags {
		expectedCounts[tag.Name] += int(*tag.To-*tag.From) + 1
	}
	for tagName, expected := range expectedCounts {
		if len(l.frameIndexesByTag[tagName]) != expected {
			return false
		}
	}
	return true
}

// findTimelineConflict returns evidence that names, in file order, are not the timeline that tags refer to, or nil.
func findTimelineConflict(names []customName, tags []tagEntry) error {
	// remainingTags holds, by name and sorted by From, the tags that do not end before the current frame.
	remainingTags := map[string][]tagEntry{}
	lastTaggedFrame := -1
	compareFrom := func(a, b tagEntry) int { return cmp.Compare(*a.From, *b.From) }
	for _, tag := range slices.SortedFunc(slices.Values(tags), compareFrom) {
		remainingTags[tag.Name] = append(remainingTags[tag.Name], tag)
		lastTaggedFrame = max(lastTaggedFrame, int(*tag.To))
	}
	matcher := newTagMatcher(tags)
	// The words that start every name are the source file's title, even if a tag has that name too.
	titleWordCount := countCommonPrefixWords(names)
	hasTagName := make([]bool, len(names))
	for i, name := range names {
		tagNames := matcher.findTags(name.words[titleWordCount:])
		hasTagName[i] = len(tagNames) > 0
		containsFrame := func(tagName string) bool {
			remaining := remainingTags[tagName]
			for len(remaining) > 0 && int(*remaining[0].To) < i {
				remaining = remaining[1:]
			}
			remainingTags[tagName] = remaining
			return len(remaining) > 0 && int(*remaining[0].From) <= i
		}
		if hasTagName[i] && !slices.ContainsFunc(tagNames, containsFrame) {
			return fmt.Errorf("frame %d, %.80q, is outside the range of the tag %.80q", i, name.text, tagNames[0])
		}
	}
	if lastTaggedFrame == len(names)-1 {
		return nil // in a merged sheet, no tag's range includes the last index
	}
	return cmp.Or(findTagRestart(tags), findNameRestart(names, hasTagName))
}

// findNameRestart detects the start of another source file from a repeated name or a number that does not increase.
func findNameRestart(names []customName, hasTagName []bool) error {
	for i := 1; i < len(names); i++ {
		if hasTagName[i] || hasTagName[i-1] {
			continue // a format with {tag} may use {tagframe}, which restarts at each tag
		}
		name, previous := names[i], names[i-1]
		if name.text == previous.text {
			return fmt.Errorf("frame %d repeats the name %.80q, which other frames do not have", i, name.text)
		}
		if name.number >= 0 && name.number <= previous.number {
			return fmt.Errorf("its frame numbers restart at frame %d, %.80q", i, name.text)
		}
	}
	return nil
}

// findTagRestart detects the start of another source file from the order of tags. Within one file, Aseprite sorts
// them by their first frame, and then by descending length.
func findTagRestart(tags []tagEntry) error {
	for i := 1; i < len(tags); i++ {
		tag, previous := tags[i], tags[i-1]
		if *tag.From < *previous.From || *tag.From == *previous.From && *tag.To >= *previous.To {
			return fmt.Errorf("its tags restart at %.80q, and none includes its last frame", tag.Name)
		}
	}
	return nil
}

func countCommonPrefixWords(names []customName) int {
	prefix := names[0].words
	for _, name := range names {
		length := 0
		for length < min(len(prefix), len(name.words)) && prefix[length] == name.words[length] {
			length++
		}
		prefix = prefix[:length]
	}
	return len(prefix)
}
