package designer

import (
	"bytes"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"howett.net/plist"
)

var errMalformedPlist = errors.New("it is a malformed property list")

// numbersToStrings rewrites an XML plist so that the library leaves its numbers unparsed. The error for an invalid
// number can then name its key.
var numbersToStrings = strings.NewReplacer(
	"<real", "<string", "</real", "</string",
	"<integer", "<string", "</integer", "</string",
)

// parsePlist adds the settings of a property list in the XML, binary or OpenStep format.
func (s *settings) parsePlist(data []byte) (err error) {
	if bytes.HasPrefix(data, []byte("bplist")) {
		err = checkBinaryTrailer(data)
	} else {
		data, err = normalizeText(data)
		data = []byte(numbersToStrings.Replace(string(data)))
	}
	if err != nil {
		return err
	}
	defer func() {
		// The library does not check all of a binary file's offsets, and panics on some invalid ones.
		if recover() != nil {
			err = errMalformedPlist
		}
	}()
	var entries map[string]plistValue
	if _, err := plist.Unmarshal(data, &entries); err != nil {
		return fmt.Errorf("it is not a property list of settings: %w", err)
	}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		entry := entries[key]
		if entry.isData && strings.EqualFold(key, textureDataKey) {
			entry.text = base64.StdEncoding.EncodeToString(entry.data) // as it is when stored as a string
		}
		s.add(key, setting{text: entry.text, label: key})
	}
	return nil
}

// checkBinaryTrailer rejects a binary plist whose trailer would make the library allocate without bound.
func checkBinaryTrailer(data []byte) error {
	const (
		trailerSize         = 32
		referenceSizeOffset = 7
		objectCountOffset   = 8
	)
	if len(data) < trailerSize {
		return errMalformedPlist
	}
	trailer := data[len(data)-trailerSize:]
	if trailer[referenceSizeOffset] == 0 {
		return errMalformedPlist
	}
	if binary.BigEndian.Uint64(trailer[objectCountOffset:]) > maxEntryCount {
		return errTooManyEntries
	}
	return nil
}

// plistValue is a value of any type, as text. It does not decode the elements of a collection, because shared
// references in a binary plist can make those exponentially many.
type plistValue struct {
	text   string // for a value that is not a scalar, a description for errors
	data   []byte
	isData bool
}

// UnmarshalPlist implements [plist.Unmarshaler].
func (v *plistValue) UnmarshalPlist(unmarshal func(any) error) error {
	var (
		number  float64
		integer int64
		boolean bool
	)
	switch {
	case unmarshal(&v.text) == nil:
	case unmarshal(&number) == nil:
		v.text = fmt.Sprint(number)
	case unmarshal(&integer) == nil:
		v.text = fmt.Sprint(integer)
	case unmarshal(&boolean) == nil:
		v.text = fmt.Sprint(boolean)
	case unmarshal(&v.data) == nil:
		v.text = "binary data"
		v.isData = true
	default:
		v.text = "a list, a dictionary or a date"
	}
	return nil
}
