package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"sync"

	"github.com/brume-engine/brume/engine"
)

// frameNumberPattern matches the frame number placeholder in a file name. As in FFmpeg, %4d and %04d both pad with
// zeros.
var frameNumberPattern = regexp.MustCompile(`%\d{0,3}d`)

// frameSequenceWriter stages frames as PNGs while later ones are rendered. They are committed together, so that a
// failure never leaves frames from two different runs.
type frameSequenceWriter struct {
	outputs         *outputSet
	directory, name string
	pending         []*engine.Picture // captures that have not been read back, oldest first
	encodedCount    int               // frames passed to an encoder

	encoders  sync.WaitGroup
	semaphore chan struct{} // limits the number of decoded frames in memory
	mutex     sync.Mutex    // guards err
	err       error
}

func newFrameSequenceWriter(outputs *outputSet, pattern string, frameCount int) (*frameSequenceWriter, error) {
	w := &frameSequenceWriter{outputs: outputs, semaphore: make(chan struct{}, min(runtime.GOMAXPROCS(0), 8))}
	w.directory, w.name = filepath.Split(pattern)
	if len(frameNumberPattern.FindAllString(w.name, 2)) > 1 {
		return nil, fmt.Errorf("cannot write %s: its name has more than one frame number placeholder", pattern)
	}
	if _, err := w.reserveFrame(1); err != nil {
		return nil, err
	}
	return w, w.reserveExistingFrames(frameCount)
}

func (w *frameSequenceWriter) isNumbered() bool { return frameNumberPattern.MatchString(w.name) }

func (w *frameSequenceWriter) reserveFrame(number int) (output, error) {
	name := frameNumberPattern.ReplaceAllStringFunc(w.name, func(verb string) string {
		return fmt.Sprintf("%0"+verb[1:], number)
	})
	return w.outputs.reserve("-o", w.directory+name, ".png")
}

// reserveExistingFrames detects conflicts before the first frame is rendered. Only an existing file can conflict, so
// it lists the directory rather than testing up to maxFrameCount paths.
func (w *frameSequenceWriter) reserveExistingFrames(frameCount int) error {
	if !w.isNumbered() {
		return nil
	}
	parts := frameNumberPattern.Split(w.name, 2)
	pattern, err := regexp.Compile("(?i)^" + regexp.QuoteMeta(parts[0]) + `(\d+)` + regexp.QuoteMeta(parts[1]) + "$")
	if err != nil {
		return wrapWriteError(w.directory+w.name, err)
	}
	// If the directory cannot be listed, encodeReadyFrames still reserves each frame before writing it.
	entries, _ := os.ReadDir(w.directory + ".")
	for _, entry := range entries {
		match := pattern.FindStringSubmatch(entry.Name())
		if match == nil {
			continue
		}
		number, err := strconv.Atoi(match[1])
		if err != nil || number < 1 || number > frameCount {
			continue
		}
		if _, err := w.reserveFrame(number); err != nil {
			return err
		}
	}
	return nil
}

func (w *frameSequenceWriter) addFrame(capture *engine.Picture) {
	w.pending = append(w.pending, capture)
}

// encodeReadyFrames starts to encode the frames that have been read back, and returns the first error so far.
func (w *frameSequenceWriter) encodeReadyFrames() error {
	for len(w.pending) > 0 && w.pending[0].Ready() {
		capture := w.pending[0]
		w.pending = w.pending[1:]
		w.encodedCount++
		destination, err := w.reserveFrame(w.encodedCount)
		if err != nil {
			return err
		}
		pixels, err := capture.Image()
		if err != nil {
			return err
		}
		w.semaphore <- struct{}{}
		w.encoders.Go(func() {
			err := w.outputs.stage(destination, encodePNG(pixels))
			<-w.semaphore
			w.mutex.Lock()
			defer w.mutex.Unlock()
			w.err = cmp.Or(w.err, err)
		})
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return w.err
}

// waitForEncoders blocks until all running encoders have staged their frames.
func (w *frameSequenceWriter) waitForEncoders() error {
	w.encoders.Wait()
	return w.err
}
