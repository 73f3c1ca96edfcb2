// Package files holds the file loaders' common code: size limits, text encodings, and source locations in errors.
package files

import (
	"fmt"
	"io"
	"io/fs"
)

// ReadText reads a text file as UTF-8. It fails if the result exceeds maxBytes.
func ReadText(fsys fs.FS, name string, maxBytes int) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := ReadAtMost(NewUTF8Reader(file), maxBytes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return text, nil
}

// ReadAtMost reads r to its end. It fails if r has more than maxBytes, which must be a whole number of MiB.
func ReadAtMost(r io.Reader, maxBytes int) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, int64(maxBytes)+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxBytes>>20)
	}
	return data, err
}
