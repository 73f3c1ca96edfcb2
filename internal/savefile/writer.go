package savefile

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/klauspost/compress/zlib"

	"github.com/brume-engine/brume/gpu"
)

// Writer encodes one file. After an error its methods do nothing, and [Writer.Finish] returns the error.
type Writer struct {
	output bytes.Buffer
	stream *zlib.Writer
	err    error
}

// NewWriter starts a file in the current version of format.
func NewWriter(format Format) *Writer {
	w := &Writer{}
	w.stream, w.err = zlib.NewWriterLevel(&w.output, zlib.BestSpeed)
	w.WriteSlice([]byte(format.encodeMagic()))
	return w
}

// Write appends one record. T is a fixed-size type whose fields are exported.
func (w *Writer) Write[T any](record T) {
	w.WriteSlice([]T{record})
}

// WriteSlice appends records, without their count. Records that hold no bool and no padding are copied in bulk.
func (w *Writer) WriteSlice[T any](records []T) {
	switch {
	case w.err != nil:
	case canCopyBytes[T]():
		_, w.err = w.stream.Write(gpu.Bytes(records))
	default:
		w.err = binary.Write(w.stream, binary.LittleEndian, records)
	}
}

// Finish returns the file, or the first error.
func (w *Writer) Finish() ([]byte, error) {
	err := errors.Join(w.err, w.stream.Close())
	if err != nil {
		return nil, err
	}
	return w.output.Bytes(), nil
}
