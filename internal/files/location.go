package files

import (
	"bytes"
	"fmt"
)

// WrapError prefixes err with its source location, which is formatted from locationFormat and args.
// It returns nil if err is nil.
func WrapError(err error, locationFormat string, args ...any) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", fmt.Sprintf(locationFormat, args...), err)
}

// FindLine returns the 1-based number of the line that contains the byte at offset, or of the last line if offset is
// past the end of text.
func FindLine(text []byte, offset int64) int {
	return 1 + bytes.Count(text[:min(offset, int64(len(text)))], []byte("\n"))
}
