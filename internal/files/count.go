package files

import "fmt"

// FormatCount returns count and noun for the summary of a file, with a plural s unless count is 1: "3 layers".
func FormatCount(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
