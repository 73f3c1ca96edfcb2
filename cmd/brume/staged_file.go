package main

import (
	"cmp"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"

	"github.com/brume-engine/brume/engine"
)

// stagedFile is an output whose contents are complete, in a temporary file in the same directory.
type stagedFile struct {
	output
	tempPath string
}

func writeStagedFile(destination output, write func(io.Writer) error) (stagedFile, error) {
	mode := os.FileMode(0o666)
	if info, err := os.Stat(destination.resolvedPath); err == nil {
		mode = info.Mode().Perm()
	}
	staged := stagedFile{destination, fmt.Sprintf("%s.%d.tmp", destination.resolvedPath, os.Getpid())}
	if err := createFile(staged.tempPath, mode, write); err != nil {
		return stagedFile{}, err
	}
	return staged, nil
}

// createFile creates and writes a new file. It fails if path exists, and removes the file if writing fails.
func createFile(path string, mode os.FileMode, write func(io.Writer) error) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	err = cmp.Or(write(file), file.Close())
	if err != nil {
		_ = os.Remove(path) // The write error takes precedence.
	}
	return err
}

func (f stagedFile) commit() error {
	if f.isExclusive {
		// The exclusive create fails if another process has created the path since it was reserved.
		if err := createFile(f.resolvedPath, 0o666, encodeBytes(nil)); err != nil {
			return err
		}
	}
	return os.Rename(f.tempPath, f.resolvedPath)
}

func (f stagedFile) discard() { _ = os.Remove(f.tempPath) }

func encodeBytes(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

func encodePNG(pixels image.Image) func(io.Writer) error {
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	return func(w io.Writer) error { return encoder.Encode(w, pixels) }
}

func encodeCapture(capture *engine.Picture) func(io.Writer) error {
	return func(w io.Writer) error {
		pixels, err := capture.Image()
		if err != nil {
			return err
		}
		return encodePNG(pixels)(w)
	}
}
