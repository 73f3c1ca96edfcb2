package effect

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/brume-engine/brume/engine"
)

const (
	// debounceDelay is how long files must be unchanged before they are read. Editors save in several steps.
	debounceDelay = 80 * time.Millisecond
	// pollInterval is the period of the check for changes that raise no event in a watched directory: a directory that
	// is created, an ancestor that is renamed, a symbolic link that is retargeted, or a save on a network file system.
	pollInterval = 200 * time.Millisecond
)

type loadResult struct {
	file *File
	err  error
}

// fileWatcher loads a file again whenever any file that the last load opened, or failed to open, changes.
type fileWatcher struct {
	notifier *fsnotify.Watcher
	// absolutePath still names the file after the working directory has been changed or recreated.
	absolutePath string
	results      chan loadResult // holds the latest only

	states     map[string]fs.FileInfo // by absolute path; nil for a missing file
	eventPaths map[string]bool        // the same files, as notifier reports them
}

func newFileWatcher(path string) (*fileWatcher, error) {
	absolutePath, err := filepath.Abs(path)
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, fmt.Errorf("cannot watch %s: %w", path, err)
	}
	return &fileWatcher{notifier: notifier, absolutePath: absolutePath, results: make(chan loadResult, 1)}, nil
}

// load loads path, and watches each file that is opened. It first removes all watches, because a watch follows its
// directory when that is renamed.
func (w *fileWatcher) load(path string) (*File, error) {
	for _, directory := range w.notifier.WatchList() {
		_ = w.notifier.Remove(directory) // it fails if the directory is gone, which also ends the watch
	}
	w.states = map[string]fs.FileInfo{}
	w.eventPaths = map[string]bool{}
	return Load(engine.Disk{OnOpen: w.watchFile}, path)
}

// watchFile watches a file's directory, since an editor that saves by renaming leaves another file there.
func (w *fileWatcher) watchFile(path string) {
	path, _ = filepath.Abs(path)
	if _, ok := w.states[path]; ok {
		return
	}
	w.states[path], _ = os.Stat(path)
	directory, _ := filepath.EvalSymlinks(filepath.Dir(path))
	target, _ := filepath.EvalSymlinks(path)
	for _, eventPath := range [...]string{filepath.Join(directory, filepath.Base(path)), target} {
		if filepath.IsAbs(eventPath) {
			w.eventPaths[eventPath] = true
			_ = w.notifier.Add(filepath.Dir(eventPath)) // polling covers a directory that cannot be watched
		}
	}
}

// pollChanges reports whether any file differs from its recorded state, and records the new states.
func (w *fileWatcher) pollChanges() (changed bool) {
	for path, previous := range w.states {
		current, _ := os.Stat(path)
		changed = changed || !isSameVersion(previous, current)
		w.states[path] = current
	}
	return changed
}

func isSameVersion(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b) && a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

// watchLoop runs until the fileWatcher is closed.
func (w *fileWatcher) watchLoop() {
	poll := time.NewTicker(pollInterval)
	defer poll.Stop()
	var reload <-chan time.Time
	for {
		select {
		case event, isOpen := <-w.notifier.Events:
			if !isOpen {
				return
			}
			if w.eventPaths[filepath.Clean(event.Name)] && event.Op != fsnotify.Chmod {
				reload = time.After(debounceDelay)
			}
		case <-w.notifier.Errors: //nolint:errcheck // any error means that events may have been lost
			reload = time.After(debounceDelay)
		case <-poll.C:
			if w.pollChanges() {
				reload = time.After(debounceDelay)
			}
		case <-reload:
			file, err := w.load(w.absolutePath)
			select { // discard a result that has not been received
			case <-w.results:
			default:
			}
			w.results <- loadResult{file, err}
		}
	}
}

func (w *fileWatcher) close() {
	_ = w.notifier.Close() // nothing is lost if that fails
}
