package tiled

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/brume-engine/brume/internal/assetpath"
)

// template holds the defaults for the objects that reference it.
type template struct {
	object *rawObject
	// tilesets resolves object.GID. A template's GIDs are independent of the map's.
	tilesets gidTable
}

// applyTemplate fills the fields that raw omits from its template. It returns the table that resolves raw.GID
// afterward: either tilesets or the template's.
func (l *loader) applyTemplate(referrerPath string, raw *rawObject, tilesets gidTable) (gidTable, error) {
	t, err := l.readTemplate(referrerPath, raw.Template)
	if err != nil {
		return nil, err
	}
	defaults := t.object
	raw.Name = cmp.Or(raw.Name, defaults.Name)
	raw.Class = cmp.Or(raw.Class, raw.Type, defaults.Class, defaults.Type)
	raw.Width = cmp.Or(raw.Width, defaults.Width)
	raw.Height = cmp.Or(raw.Height, defaults.Height)
	raw.Rotation = cmp.Or(raw.Rotation, defaults.Rotation)
	raw.Visible = cmp.Or(raw.Visible, defaults.Visible)
	raw.Opacity = cmp.Or(raw.Opacity, defaults.Opacity)
	raw.Text = cmp.Or(raw.Text, defaults.Text)
	if raw.shape() == Rectangle {
		raw.Ellipse = defaults.Ellipse
		raw.Capsule = defaults.Capsule
		raw.Point = defaults.Point
		raw.Polygon = defaults.Polygon
		raw.Polyline = defaults.Polyline
	}
	if raw.GID == 0 {
		raw.GID = defaults.GID
		tilesets = t.tilesets
	}
	properties, err := l.inheritProperties(Properties(defaults.Properties), Properties(raw.Properties))
	if err != nil {
		return nil, err
	}
	raw.Properties = rawProperties(properties)

	// Each instance has its own copy of the points and its own text layout, so they are charged to the budget.
	const pointsOrBytesPerElement = 8
	copiedCount := len(raw.Polygon) + len(raw.Polyline) + len(valueOr(raw.Text, rawText{}).Text)
	return tilesets, l.elementBudget.Spend(copiedCount / pointsOrBytesPerElement)
}

func (l *loader) readTemplate(referrerPath, source string) (*template, error) {
	path, err := assetpath.Resolve(l.fsys, referrerPath, source)
	if err != nil {
		return nil, err
	}
	if cached, ok := l.templatesByPath[path]; ok {
		if cached == nil {
			return nil, errors.New("circular reference: it is used by its own tileset")
		}
		return cached, nil
	}
	l.templatesByPath[path] = nil
	var raw rawTemplate
	if err := l.decodeFile(path, "template", &raw); err != nil {
		return nil, err
	}
	if raw.Object == nil {
		return nil, errors.New("it has no object")
	}
	if raw.Object.Template != "" {
		return nil, fmt.Errorf("its object has the template %.200q, but templates can't be nested", raw.Object.Template)
	}
	t := &template{object: raw.Object}
	if raw.Tileset != nil {
		t.tilesets, err = l.readTilesets(path, []rawTileset{*raw.Tileset})
		if err != nil {
			return nil, err
		}
	}
	l.templatesByPath[path] = t
	return t, nil
}
