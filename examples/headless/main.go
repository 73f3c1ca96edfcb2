// Command headless renders without a window or cgo, and reads the frames back without stalling the GPU. It writes
// one second of video as raw RGBA:
//
//	go run ./examples/headless | ffmpeg -f rawvideo -pix_fmt rgba -s 320x180 -r 60 -i - fire.mp4
package main

import (
	"log"
	"os"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/engine/particles"
)

const (
	width, height = 320, 180
	frameCount    = 60
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	e, err := engine.New(engine.Options{Width: width, Height: height})
	if err != nil {
		return err
	}
	defer e.Close()
	fire := particles.New(e, particles.Fire())
	fire.Teleport(engine.V(0, 70))

	// A readback completes engine.Latency frames after its capture. With a ring of one more than that, each readback
	// is complete before it is reused, so Pixels does not block. The extra iterations drain the ring.
	var readbacks [engine.Latency + 1]engine.Picture
	pixels := make([]byte, 4*width*height)
	for i := range frameCount + len(readbacks) {
		readback := &readbacks[i%len(readbacks)]
		if i >= len(readbacks) {
			if err := readback.Pixels(pixels); err != nil {
				return err
			}
			if _, err := os.Stdout.Write(pixels); err != nil {
				return err
			}
		}
		f := e.Begin(1.0 / 60)
		fire.Draw(f)
		f.CaptureInto(readback)
		if err := f.End(); err != nil {
			return err
		}
	}
	return nil
}
