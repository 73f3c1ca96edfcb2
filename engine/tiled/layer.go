package tiled

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/brume-engine/brume/engine"
	"github.com/brume-engine/brume/internal/files"
)

// maxParallax limits the magnitude of [Layer.Parallax].
const maxParallax = 1e6

var blendModes = map[string]engine.Blend{
	"":         engine.Alpha,
	"normal":   engine.Alpha,
	"add":      engine.Add,
	"multiply": engine.Multiply,
}

// readLayers appends the members of group to the map's layers, and flattens nested groups.
func (l *loader) readLayers(rawLayers []rawLayer, group *Layer) error {
	for i := range rawLayers {
		if err := l.readLayer(&rawLayers[i], group); err != nil {
			return files.WrapError(err, "layer %.80q", rawLayers[i].Name)
		}
	}
	return nil
}

func (l *loader) readLayer(raw *rawLayer, group *Layer) error {
	var readContents func(*rawLayer, *Layer) error
	switch cmp.Or(raw.XMLName.Local, normalizeKeyword(raw.Type)) {
	case "layer", "tilelayer":
		readContents = l.readTileLayer
	case "objectgroup":
		readContents = l.readObjectLayer
	case "imagelayer":
		readContents = l.readImageLayer
	case "group":
		return l.readGroup(raw, group)
	default:
		if raw.XMLName.Local != "" {
			return nil // <editorsettings>, or an unknown element, which the format says to ignore
		}
		return fmt.Errorf("type is %.40q, expected tilelayer, objectgroup, imagelayer or group", raw.Type)
	}
	layer, err := l.readLayerAttributes(raw, group)
	if err != nil {
		return err
	}
	if err := readContents(raw, layer); err != nil {
		return err
	}
	l.tileMap.Layers = append(l.tileMap.Layers, layer)
	return l.addLayerSolids(layer)
}

func (l *loader) readGroup(raw *rawLayer, parent *Layer) error {
	group, err := l.readLayerAttributes(raw, parent)
	if err != nil {
		return err
	}
	if group.Paint.Blend != engine.Alpha {
		return fmt.Errorf("mode %q is not supported on a group: set it on the group's layers", raw.Mode)
	}
	group.Groups = slices.Concat(parent.Groups, []string{group.Name})
	return l.readLayers(raw.Layers, group)
}

// readLayerAttributes returns a layer with the attributes that all layer types have, combined with those of group.
func (l *loader) readLayerAttributes(raw *rawLayer, group *Layer) (*Layer, error) {
	blend, err := parseEnum("mode", raw.Mode, blendModes)
	if err != nil {
		return nil, err
	}
	properties, err := l.inheritProperties(group.Properties, Properties(raw.Properties))
	if err != nil {
		return nil, err
	}
	if err := l.layerBudget.Spend(1); err != nil {
		return nil, err
	}
	tint := raw.TintColor.valueOr(engine.White)
	tint.A *= readOpacity(raw.Opacity)
	parallaxFactor := numbersToVec(valueOr(raw.ParallaxX, 1), valueOr(raw.ParallaxY, 1))
	layer := &Layer{
		Name:       raw.Name,
		Class:      raw.Class,
		Groups:     group.Groups,
		Properties: properties,
		Visible:    group.Visible && valueOr(raw.Visible, true),
		Paint:      engine.Paint{Color: mulColors(group.Paint.Color, tint), Blend: blend},
		Offset:     group.Offset.Add(numbersToVec(raw.OffsetX, raw.OffsetY)),
		Parallax:   combineParallax(group.Parallax, parallaxFactor),
		owner:      l.tileMap,
		solidity:   cmp.Or(readSolidity(Properties(raw.Properties), raw.Name, raw.Class), group.solidity),
	}
	if magnitude := absComponents(layer.Parallax); max(magnitude[0], magnitude[1]) > maxParallax {
		return nil, fmt.Errorf("its parallax factor, including its groups, is %v, expected a magnitude of at most 1e6",
			oneMinus(layer.Parallax))
	}
	return layer, checkWorldBounds(engine.BoundsOf(layer.Offset, layer.Offset.Add(layer.parallaxShift())))
}

// inheritProperties merges overrides into base. The copy is charged to the element budget, so that many inheritors
// can't multiply the memory that a file takes.
func (l *loader) inheritProperties(base, overrides Properties) (Properties, error) {
	const propertiesPerElement = 4
	if len(base) > 0 && len(overrides) > 0 {
		if err := l.elementBudget.Spend(base.countRecursively() / propertiesPerElement); err != nil {
			return nil, err
		}
	}
	return mergeProperties(base, overrides), nil
}

func (l *loader) readImageLayer(raw *rawLayer, layer *Layer) (err error) {
	layer.Offset = layer.Offset.Add(raw.toVec()) // before Tiled 0.15, the offset was in x and y
	layer.repeats = [2]bool{raw.RepeatX, raw.RepeatY}
	layer.image, err = l.readImage(l.tileMap.path, raw.Image, raw.TransparentColor)
	return err
}
