package engine

import (
	"io/fs"
	"os"
)

// Disk is an [fs.FS] for the loaders that accepts any operating system path. A file that is loaded from it may refer to
// files anywhere. To confine references to one directory, use [os.Root.FS] instead.
type Disk struct {
	// OnOpen, unless it is nil, is called with each path before it is opened, whether or not the file exists.
	OnOpen func(path string)
}

// Open calls [os.Open].
func (d Disk) Open(name string) (fs.File, error) {
	if d.OnOpen != nil {
		d.OnOpen(name)
	}
	return os.Open(name)
}
