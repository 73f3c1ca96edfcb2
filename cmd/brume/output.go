package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/brume-engine/brume/engine"
)

// outputSet is the only way that a command writes files. The command loads its inputs, reserves its outputs before any
// long work, stages their contents in temporary files, and commits them together.
type outputSet struct {
	inputs []inputFile
	labels map[string]string // each reserved output's role and path, keyed by resolved path

	mutex  sync.Mutex // guards staged
	staged []stagedFile
}

// inputFile is a file that the command has read, directly or as a dependency of another file.
type inputFile struct {
	path string
	info fs.FileInfo
}

// output is a path that [outputSet.reserve] has accepted.
type output struct {
	path         string // as the user typed it
	resolvedPath string // absolute, with no symbolic links
	// isExclusive forbids replacing an existing file. It is set for paths that the user did not name.
	isExclusive bool
}

// newDisk returns a file system that records each file that is opened as an input.
func (s *outputSet) newDisk() engine.Disk { return engine.Disk{OnOpen: s.addInput} }

func (s *outputSet) addInput(path string) {
	info, err := os.Stat(path)
	if err == nil {
		s.inputs = append(s.inputs, inputFile{path, info})
	}
}

// reserve rejects a path that cannot be written, or that is the same file as an input or another output. The role,
// such as "--plot", identifies the output in errors. The call is idempotent.
func (s *outputSet) reserve(role, path string, extensions ...string) (output, error) {
	if extension := filepath.Ext(path); !slices.Contains(extensions, strings.ToLower(extension)) {
		err := fmt.Errorf("the extension is %q, expected %s", extension, strings.Join(extensions, " or "))
		return output{}, wrapWriteError(path, err)
	}
	resolvedPath, err := resolveOutputPath(path)
	if err != nil {
		return output{}, wrapWriteError(path, err)
	}
	if err := s.checkReplaceable(resolvedPath); err != nil {
		return output{}, wrapWriteError(path, err)
	}
	label := role + " " + path
	if other, found := s.labels[resolvedPath]; found && other != label {
		return output{}, fmt.Errorf("cannot write %s: it is the same file as %s", label, other)
	}
	if s.labels == nil {
		s.labels = map[string]string{}
	}
	s.labels[resolvedPath] = label
	return output{path: path, resolvedPath: resolvedPath}, nil
}

// reserveNew is reserve for a path that the user did not name. The error wraps [fs.ErrExist] if the path exists.
func (s *outputSet) reserveNew(role, path string, extensions ...string) (output, error) {
	reserved, err := s.reserve(role, path, extensions...)
	if err != nil {
		return output{}, err
	}
	if _, err := os.Lstat(path); err == nil {
		return output{}, fmt.Errorf("cannot write %s %s: %w", role, path, fs.ErrExist)
	}
	reserved.isExclusive = true
	return reserved, nil
}

// checkReplaceable rejects a path that is an input or not a regular file. It compares file identities, so it detects
// symbolic links, hard links and differences in letter case.
func (s *outputSet) checkReplaceable(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	for _, input := range s.inputs {
		if os.SameFile(info, input.info) {
			return fmt.Errorf("it would replace the input file %s", input.path)
		}
	}
	return nil
}

// resolveOutputPath follows symbolic links, including a final one whose target does not exist yet.
func resolveOutputPath(path string) (string, error) {
	const maxLinkCount = 40
	for range maxLinkCount {
		// filepath.Dir would cancel "link/.." lexically, which the operating system does not.
		directory, name := filepath.Split(path)
		resolvedDirectory, err := filepath.EvalSymlinks(directory + ".")
		if err != nil {
			return "", fmt.Errorf("directory %s does not exist", filepath.Clean(directory))
		}
		path = filepath.Join(resolvedDirectory, name)
		target, err := os.Readlink(path)
		if err != nil {
			return toPhysicalAbsolute(path)
		}
		path = target
		if !filepath.IsAbs(target) {
			path = resolvedDirectory + string(filepath.Separator) + target
		}
	}
	return "", fmt.Errorf("the path has more than %d levels of symbolic links", maxLinkCount)
}

// toPhysicalAbsolute is [filepath.Abs], with the symbolic links in the working directory's path resolved.
func toPhysicalAbsolute(path string) (string, error) {
	if filepath.IsAbs(path) {
		return path, nil
	}
	directory, err := os.Getwd()
	if err != nil {
		return "", err
	}
	directory, err = filepath.EvalSymlinks(directory)
	return filepath.Join(directory, path), err
}

// stage writes an output's contents to a temporary file. It is safe for concurrent use.
func (s *outputSet) stage(destination output, write func(io.Writer) error) error {
	file, err := writeStagedFile(destination, write)
	if err != nil {
		return wrapWriteError(destination.path, err)
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.staged = append(s.staged, file)
	return nil
}

// commit renames the staged files to their paths, in the order that they were staged.
func (s *outputSet) commit() error {
	for len(s.staged) > 0 {
		if err := s.staged[0].commit(); err != nil {
			return wrapWriteError(s.staged[0].path, err)
		}
		s.staged = s.staged[1:]
	}
	return nil
}

// save stages one more output, and commits the set.
func (s *outputSet) save(destination output, write func(io.Writer) error) error {
	if err := s.stage(destination, write); err != nil {
		return err
	}
	return s.commit()
}

// discard removes the staged files that were not committed.
func (s *outputSet) discard() {
	for _, file := range s.staged {
		file.discard()
	}
	s.staged = nil
}

func wrapWriteError(path string, err error) error {
	return fmt.Errorf("cannot write %s: %w", path, err)
}
