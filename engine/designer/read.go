package designer

import (
	"bytes"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/brume-engine/brume/internal/files"
)

// maxEntryCount is the limit on the XML elements or plist objects of a file. An effect has about a hundred.
const maxEntryCount = 4096

// The keys of the texture.
const (
	textureDataKey = "textureImageData"
	textureFileKey = "textureFileName"
)

var errTooManyEntries = fmt.Errorf("it has over %d entries, so it is not one particle effect", maxEntryCount)

func readSettings(fsys fs.FS, name string) (*settings, error) {
	data, err := files.ReadText(fsys, name, maxFileBytes)
	if err != nil {
		return nil, err
	}
	s := &settings{fileName: name, isPlist: strings.EqualFold(path.Ext(name), ".plist"), values: map[string]setting{}}
	if s.isPlist {
		err = s.parsePlist(data)
	} else {
		err = s.parsePex(data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	if !s.has("maxParticles") {
		s.failf("maxParticles", "is missing, so this is not a particle effect")
	}
	return s, s.err
}

// normalizeText converts XML or an OpenStep plist to valid UTF-8 with no XML declaration, as the parsers require.
func normalizeText(data []byte) ([]byte, error) {
	// The parsers are recursive, so counting opening brackets also bounds their stack depth.
	bracketCount := bytes.Count(data, []byte("<")) + bytes.Count(data, []byte("(")) + bytes.Count(data, []byte("{"))
	if bracketCount > maxEntryCount {
		return nil, errTooManyEntries
	}
	return files.ToValidUTF8(files.NormalizeXML(data)), nil
}
