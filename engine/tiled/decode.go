package tiled

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/brume-engine/brume/internal/files"
)

var errNestingTooDeep = fmt.Errorf("it is nested more than %d deep", maxNestingDepth)

// decodeFile decodes an XML or JSON file into doc. expectedType is "map", "tileset" or "template".
func (l *loader) decodeFile(path, expectedType string, doc document) error {
	if err := l.fileBudget.Spend(1); err != nil {
		return files.WrapError(err, "%s", path)
	}
	text, err := files.ReadText(l.fsys, path, maxFileBytes)
	if err != nil {
		return err
	}
	if err := l.textBudget.Spend(len(text)); err != nil {
		return files.WrapError(err, "%s", path)
	}
	var line int
	switch trimmed := bytes.TrimSpace(text); {
	case bytes.HasPrefix(trimmed, []byte("<")):
		line, err = l.decodeXML(text, doc)
	case bytes.HasPrefix(trimmed, []byte("{")):
		line, err = l.decodeJSON(text, doc)
	default:
		return fmt.Errorf("%s is not a Tiled %s: it is neither XML nor JSON", path, expectedType)
	}
	// A wrong type takes precedence over the decoding errors that it may cause.
	if actualType := normalizeKeyword(doc.root().Type); actualType != "" && actualType != expectedType {
		return fmt.Errorf("%s is not a Tiled %s, but a %.40q", path, expectedType, actualType)
	}
	return files.WrapError(err, "%s:%d", path, line)
}

// decodeXML returns the line number of its error.
func (l *loader) decodeXML(text []byte, doc document) (line int, err error) {
	reader := &xmlTokenReader{
		decoder:       xml.NewDecoder(bytes.NewReader(files.NormalizeXML(text))),
		elementBudget: &l.elementBudget,
		root:          doc.root(),
	}
	err = xml.NewTokenDecoder(reader).Decode(doc)
	if syntaxErr, ok := errors.AsType[*xml.SyntaxError](err); ok {
		err = errors.New(syntaxErr.Msg) // without its own line number
	}
	line, _ = reader.decoder.InputPos()
	return line, err
}

// xmlTokenReader is an [xml.TokenReader] that converts names to lowercase, records the root element's name, and
// enforces the limits on nesting and on elements.
type xmlTokenReader struct {
	decoder       *xml.Decoder
	elementBudget *files.Budget
	root          *rawRoot
	openElements  []string // a stack of names
}

func (r *xmlTokenReader) Token() (xml.Token, error) {
	token, err := r.decoder.Token()
	switch element := token.(type) {
	case xml.StartElement:
		element.Name.Local = strings.ToLower(element.Name.Local)
		for i := range element.Attr {
			element.Attr[i].Name.Local = strings.ToLower(element.Attr[i].Name.Local)
		}
		if err := r.pushElement(element.Name.Local); err != nil {
			return nil, err
		}
		return element, nil
	case xml.EndElement:
		element.Name.Local = strings.ToLower(element.Name.Local)
		r.openElements = r.openElements[:len(r.openElements)-1]
		return element, nil
	}
	return token, err
}

func (r *xmlTokenReader) pushElement(name string) error {
	depth := len(r.openElements)
	var parent string
	if depth == 0 {
		r.root.Type = name
	} else {
		parent = r.openElements[depth-1]
	}
	r.openElements = append(r.openElements, name)
	if depth == maxNestingDepth {
		return errNestingTooDeep
	}
	if name == "tile" && (parent == "data" || parent == "chunk") {
		return nil // cells have their own budget
	}
	return r.elementBudget.Spend(1)
}

// decodeJSON returns the line number of its error.
func (l *loader) decodeJSON(text []byte, doc document) (line int, err error) {
	offset, err := l.checkJSONLimits(text)
	if err == nil {
		err = json.Unmarshal(text, doc, json.MatchCaseInsensitiveNames(true))
	}
	if semanticErr, ok := errors.AsType[*json.SemanticError](err); ok {
		offset = semanticErr.ByteOffset
		cause := cmp.Or(semanticErr.Err, errors.New("the value has the wrong type"))
		err = files.WrapError(cause, "%.200s", semanticErr.JSONPointer)
	} else if syntaxErr, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = syntaxErr.ByteOffset
		err = syntaxErr.Err
	}
	return files.FindLine(text, offset), err
}

// checkJSONLimits enforces the limits on nesting and on elements before decoding allocates anything. It returns the
// byte offset of its error.
func (l *loader) checkJSONLimits(text []byte) (offset int64, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text))
	for {
		token, err := decoder.ReadToken()
		if errors.Is(err, io.EOF) {
			return 0, nil
		}
		if err != nil {
			return decoder.InputOffset(), err
		}
		if decoder.StackDepth() > maxNestingDepth {
			return decoder.InputOffset(), errNestingTooDeep
		}
		switch token.Kind() {
		case jsontext.KindBeginObject, jsontext.KindBeginArray, jsontext.KindNull: // null can decode to a whole struct
			if err := l.elementBudget.Spend(1); err != nil {
				return decoder.InputOffset(), err
			}
		}
	}
}
