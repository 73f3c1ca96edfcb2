package effect

import (
	"fmt"

	"github.com/brume-engine/brume/engine"
)

// Reloader is a hot-reloaded effect file: it restarts whenever the file, or any file that it references, is saved.
// After an invalid save it draws the error, and the last valid version keeps running. Files are watched by path, so
// their directories may be removed, renamed or replaced.
type Reloader struct {
	// Instance is the last valid version. [Reloader.Draw] replaces it.
	*Instance

	watcher *fileWatcher
	err     error
	message string // the text of err, formatted once rather than in each frame
}

// reloaderSet is the engine system that closes the open reloaders, and so their goroutines, with the engine.
type reloaderSet map[*Reloader]struct{}

func (set reloaderSet) Close() {
	for r := range set {
		r.Close()
	}
}

func getReloaderSet(e *engine.Engine) reloaderSet {
	return e.System(func(*engine.Engine) reloaderSet { return reloaderSet{} })
}

// Watch loads and starts the file at path on disk, and watches it until the result or the engine is closed.
func Watch(e *engine.Engine, path string) (*Reloader, error) {
	watcher, err := newFileWatcher(path)
	if err != nil {
		return nil, err
	}
	r := &Reloader{watcher: watcher}
	file, err := watcher.load(path)
	if err == nil {
		r.Instance, err = New(e, file)
	}
	if err != nil {
		watcher.close()
		return nil, err
	}
	getReloaderSet(e)[r] = struct{}{}
	go watcher.watchLoop()
	return r, nil
}

// Err returns the error of the latest reload, or nil.
func (r *Reloader) Err() error { return r.err }

// Draw starts any newly loaded version, and draws the effect in the frame's current layer.
func (r *Reloader) Draw(f *engine.Frame) {
	select {
	case result := <-r.watcher.results:
		r.err = result.err
		if r.err == nil && !r.isClosed {
			r.err = r.replaceInstance(result.file)
		}
		r.message = fmt.Sprint(r.err)
	default:
	}
	r.Instance.Draw(f)
	if r.err != nil {
		ShowError(f, r.message)
	}
}

// replaceInstance starts file, or restarts the previous version if that fails. It closes the previous version first,
// because the two might not fit in memory together.
func (r *Reloader) replaceInstance(file *File) error {
	previous := r.Instance
	previous.Close()
	next, err := New(previous.engine, file)
	if err != nil {
		var restartErr error
		next, restartErr = New(previous.engine, previous.file)
		if restartErr != nil {
			return restartErr
		}
	}
	if previous.Particles != nil && next.Particles != nil {
		next.Particles.Teleport(previous.Particles.Position())
	}
	r.Instance = next
	return err
}

// Close stops watching the files, and closes the effect. It is idempotent.
func (r *Reloader) Close() {
	r.Instance.Close()
	r.watcher.close()
	delete(getReloaderSet(r.engine), r)
}
