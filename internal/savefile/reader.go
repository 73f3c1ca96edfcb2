package savefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/brume-engine/brume/gpu"
)

// minChunkSize is the number of bytes that [Reader.ReadSlice] allocates before it has read any record.
const minChunkSize = 64 << 10

// Reader decodes one file. After an error its methods return zero values, and [Reader.Finish] returns the error.
// The checksum is at the end, so change no state until Finish has returned nil.
type Reader struct {
	format  Format
	version int
	input   *bytes.Reader
	stream  io.Reader
	err     error
}

// NewReader opens data, which must be of format's kind and no newer than its version.
func NewReader(data []byte, format Format) *Reader {
	r := &Reader{format: format, input: bytes.NewReader(data)}
	stream, err := zlib.NewReader(r.input)
	if err != nil {
		r.err = fmt.Errorf("data is not saved %s: %w", format.Name, err)
		return r
	}
	r.stream = stream

	magic := string(r.ReadSlice[byte]("magic number", magicSize, magicSize))
	if r.err != nil {
		return r
	}
	r.version = int(magic[magicSize-1]) - '0'
	switch {
	case !strings.HasPrefix(magic, magicPrefix+format.Kind) || r.version < 1 || r.version > 9:
		r.err = fmt.Errorf("data is not saved %s: its magic number is %q, expected %q",
			format.Name, magic, format.encodeMagic())
	case r.version > format.Version:
		r.err = fmt.Errorf("saved %s has format version %d, but this release of Brume reads versions up to %d",
			format.Name, r.version, format.Version)
	}
	return r
}

// Version returns the version of the file.
func (r *Reader) Version() int { return r.version }

// Err returns the first error so far. A loop over a count that was read from the file must stop at an error.
func (r *Reader) Err() error { return r.err }

// Read returns the next record. name identifies it in errors.
func (r *Reader) Read[T any](name string) T {
	var record [1]T
	r.readInto(name, record[:])
	if r.err != nil {
		clear(record[:])
	}
	return record[0]
}

// ReadSlice returns the next count records, or fails if count exceeds maxCount. name identifies them in errors.
// It allocates in proportion to the records that the file contains, whatever count is.
func (r *Reader) ReadSlice[T any](name string, count uint32, maxCount int) []T {
	if r.err == nil && int64(count) > int64(maxCount) {
		r.err = fmt.Errorf("saved %s is invalid: the count of %s is %d, expected at most %d",
			r.format.Name, name, count, maxCount)
	}
	var records []T
	minChunkCount := max(minChunkSize/max(binary.Size(new(T)), 1), 1)
	for r.err == nil && len(records) < int(count) {
		start := len(records)
		chunkCount := min(int(count)-start, max(start, minChunkCount))
		records = slices.Grow(records, chunkCount)[:start+chunkCount]
		r.readInto(name, records[start:])
	}
	if r.err != nil {
		return nil
	}
	return records
}

func (r *Reader) readInto[T any](name string, records []T) {
	if r.err != nil {
		return
	}
	var err error
	if canCopyBytes[T]() {
		_, err = io.ReadFull(r.stream, gpu.Bytes(records))
	} else {
		err = binary.Read(r.stream, binary.LittleEndian, records)
	}
	if err != nil {
		r.err = fmt.Errorf("saved %s is truncated or corrupt: reading %s: %w", r.format.Name, name, err)
	}
}

// Finish verifies the checksum and that no data remains. It returns the first error.
func (r *Reader) Finish() error {
	if r.err != nil {
		return r.err
	}
	_, err := io.ReadFull(r.stream, make([]byte, 1))
	switch {
	case err == nil:
		r.err = fmt.Errorf("saved %s is invalid: data follows the last record", r.format.Name)
	case !errors.Is(err, io.EOF):
		r.err = fmt.Errorf("saved %s is truncated or corrupt: %w", r.format.Name, err)
	case r.input.Len() > 0:
		r.err = fmt.Errorf("saved %s is invalid: %d bytes follow the zlib stream", r.format.Name, r.input.Len())
	}
	return r.err
}
