// Package assetpath resolves the references between asset files, such as that of a map to its tileset.
package assetpath

import (
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/brume-engine/brume/engine"
)

// Resolve returns the name in fsys of the file that reference names, relative to the file referrer. Backslashes count
// as slashes, so that a file written on Windows opens on every platform. Unless fsys is an [engine.Disk], the result
// must lie inside it.
func Resolve(fsys fs.FS, referrer, reference string) (string, error) {
	reference = strings.ReplaceAll(reference, `\`, "/")
	if _, isDisk := fsys.(engine.Disk); isDisk {
		if filepath.IsAbs(reference) {
			return reference, nil
		}
		return filepath.Join(filepath.Dir(referrer), reference), nil
	}
	if name := path.Join(path.Dir(referrer), reference); !path.IsAbs(reference) && fs.ValidPath(name) {
		return name, nil
	}
	return "", fmt.Errorf("%.200q lies outside the file system that contains %s", reference, referrer)
}
