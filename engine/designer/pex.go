package designer

import (
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strings"
)

// parsePex adds the settings of a .pex file: one <particleEmitterConfig> element, with a child for each setting.
func (s *settings) parsePex(data []byte) error {
	data, err := normalizeText(data)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(bytes.NewReader(data))
	var isInRoot, hasSeenRoot bool
	for s.err == nil {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return err
		}
		switch element := token.(type) {
		case xml.EndElement: // of the root, since parsePexElement consumes the others
			isInRoot = false
		case xml.StartElement:
			name := element.Name.Local
			switch {
			case isInRoot:
				if err := s.parsePexElement(decoder, element, line); err != nil {
					return err
				}
			case hasSeenRoot || !strings.EqualFold(name, "particleEmitterConfig"):
				return fmt.Errorf("line %d has <%.40s>, but a .pex file is one <particleEmitterConfig>", line, name)
			default:
				isInRoot = true
				hasSeenRoot = true
			}
		}
	}
	return nil
}

// parsePexElement consumes one child of the root, and adds a setting for each of its attributes, or for its text if
// it has none. <gravity x="1"/> gets the plist key gravityx, and <speed value="1"/> the key speed.
func (s *settings) parsePexElement(decoder *xml.Decoder, element xml.StartElement, line int) error {
	if len(s.values)+len(element.Attr) > maxEntryCount {
		return errTooManyEntries
	}
	name := element.Name.Local
	for _, attribute := range element.Attr {
		key := name
		label := name
		if !strings.EqualFold(attribute.Name.Local, "value") {
			key += attribute.Name.Local
			label += " " + attribute.Name.Local
		}
		switch strings.ToLower(key) { // only the texture's keys are irregular
		case "texturename":
			key = textureFileKey
		case "texturedata":
			key = textureDataKey
		}
		s.add(key, setting{attribute.Value, label, line})
	}
	var content struct {
		Text string `xml:",innerxml"`
	}
	err := decoder.DecodeElement(&content, &element)
	if len(element.Attr) == 0 {
		s.add(name, setting{content.Text, name, line})
	}
	return err
}
