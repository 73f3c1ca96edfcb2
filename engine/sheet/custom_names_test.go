package sheet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/brume-engine/brume/engine/sheet"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// formatTaggedSheet returns a sheet for comma-separated frame names, and comma-separated tags of the form
// "name from to". extraMeta is appended to the members of "meta".
func formatTaggedSheet(names, tags, extraMeta string) string {
	var entries []string
	for tag := range strings.SplitSeq(tags, ",") {
		fields := strings.Fields(tag)
		entries = append(entries, fmt.Sprintf(`{"name": %q, "from": %s, "to": %s}`, fields[0], fields[1], fields[2]))
	}
	return formatSheet(`"frameTags": [`+strings.Join(entries, ",")+`]`+extraMeta, strings.Split(names, ",")...)
}

func TestCustomNamesAssignFramesToTags(t *testing.T) {
	for _, test := range []struct{ description, names, tags, expected string }{
		{"merged files", "cat_sit:0,dog_run:0", "cat_sit 0 0,dog_run 0 0", "[0] [1]"},
		{"merged, with untagged frames", "cat__0,cat_sit_1,dog_run_0,dog_run_1", "sit 1 1,run 0 1", "[1] [2 3]"},
		{"merged, with one tag name", "cat_idle_0,cat_idle_1,dog_idle_0", "idle 0 1,idle 0 0", "[0 1] [2]"},
		{"merged, with the tag first", "idle_cat_0,idle_dog_0", "idle 0 0,idle 0 0", "[0] [1]"},
		{"merged, with a tag in a tag's name", "a-run0,b-run-up0,b-run-up1", "run 0 0,run-up 0 1", "[0] [1 2]"},
		{"merged, with default names", "cat #sit 0.ase,dog #run 0.ase", "sit 0 0,run 0 0", "[0] [1]"},
		{"split tags that overlap", "run_0,run_1,hit_0", "run 0 1,hit 1 1", "[0 1] [2]"},
		{"sorted keys with tags", "hit_0,run_10,run_9", "run 0 1,hit 2 2", "[2 1] [0]"},
		{"sorted keys", "hero_10.png,hero_8.png,hero_9.png", "run 0 1", "[1 2]"},
		{"one file with {tagframe}", "run_0,run_1,hit_0,_3", "run 0 1,hit 2 2", "[0 1] [2]"},
		{"one file with nested tags", "all_0,hit_0,all_2,_3", "all 0 2,hit 1 1", "[0 1 2] [1]"},
		{"one file named after a tag", "run_run_0,run_hit_0,run__2", "run 0 0,hit 1 1", "[0] [1]"},
		{"one file with arbitrary names", "up,down,left", "b 1 2,a 0 0", "[1 2] [0]"},
	} {
		var actual []string
		for _, tag := range loadSheet(t, formatTaggedSheet(test.names, test.tags, "")).Tags {
			actual = append(actual, fmt.Sprint(tag.Frames))
		}
		requireEqual(t, test.description, strings.Join(actual, " "), test.expected)
	}
}

const animatedSlice = `, "slices": [{"name": "box", "keys": [
	{"frame": 1, "bounds": {"w": 1, "h": 1}}, {"frame": 2, "bounds": {"w": 2, "h": 1}}]}]`

func TestCustomNamesRejectAmbiguousSheets(t *testing.T) {
	for _, test := range []struct{ names, tags, extraMeta, expected string }{
		{"cat_0,cat_1,dog_0,dog_1", "run 0 1", "", `frame numbers restart at frame 2, "dog_0"`},
		{"0,1,0,1", "sit 0 1,run 0 1", "", `named like "0" repeat a frame number`},
		{"h 0.ase,h 1.ase,h 0.ase", "run 0 1", "", "repeat a frame number"},
		{"cat,cat,dog,dog", "sit 0 1,run 0 1", "", `tags restart at "run"`},
		{"cat,dog,dog", "run 0 1", "", `frame 2 repeats the name "dog"`},
		{"hat_run_0,body_run_0", "run 0 0", "", `frame 1, "body_run_0", is outside the range of the tag "run"`},
		{"cat_sit_0,dog_run_0", "sit 0 0,run 0 0", animatedSlice, "slices are ambiguous"},
	} {
		_, err := sheet.Load(newSheetFS(formatTaggedSheet(test.names, test.tags, test.extraMeta)), "s.json")
		AssertErrorContains(t, err, "s.json", test.expected)
	}
}

func TestSliceFollowsSourceFrame(t *testing.T) {
	for names, expectedWidths := range map[string]string{
		"h 0.ase,h 2.ase,h 3.ase":                "022",
		"h_10,h_8,h_9":                           "201",
		"h #run 0.ase,h #run 1.ase,h #hit 0.ase": "122",
		"h (A) 0.ase,h (A) 1.ase,h (A) 2.ase,h (B) 0.ase,h (B) 1.ase,h (B) 2.ase": "012012",
	} {
		file := loadSheet(t, formatTaggedSheet(names, "run 1 2,hit 2 2", animatedSlice))
		widths := ""
		for frameIndex := range file.Frames {
			key, _ := file.Slice("box", frameIndex)
			widths += fmt.Sprint(key.Bounds.Dx())
		}
		requireEqual(t, names, widths, expectedWidths)
	}
}
