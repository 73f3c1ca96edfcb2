package tiled

import (
	"encoding/xml"

	"github.com/brume-engine/brume/engine"
)

// The raw types are the schema of Tiled's files, in both XML and JSON. A JSON key is the field's name, ignoring case.
// A field with the tag xml:"-" exists only in JSON. A pointer is nil if the file omits the value, so that a default or
// a template can supply it.

// rawRoot is embedded in the top-level types: a map, a tileset and a template.
type rawRoot struct {
	Type string `xml:"-"` // in XML, xmlTokenReader sets it to the root element's name
}

func (r *rawRoot) root() *rawRoot { return r }

// document is the contents of one file.
type document interface{ root() *rawRoot }

type rawMap struct {
	rawRoot
	Class           string        `xml:"class,attr"`
	Orientation     string        `xml:"orientation,attr"`
	RenderOrder     string        `xml:"renderorder,attr"`
	Width           integer       `xml:"width,attr"`
	Height          integer       `xml:"height,attr"`
	TileWidth       integer       `xml:"tilewidth,attr"`
	TileHeight      integer       `xml:"tileheight,attr"`
	Infinite        bool          `xml:"infinite,attr"`
	BackgroundColor rawColor      `xml:"backgroundcolor,attr"`
	ParallaxOriginX number        `xml:"parallaxoriginx,attr"`
	ParallaxOriginY number        `xml:"parallaxoriginy,attr"`
	Properties      rawProperties `xml:"properties"`
	Tilesets        []rawTileset  `xml:"tileset"`
	Layers          []rawLayer    `xml:",any"`
}

type rawTileset struct {
	rawRoot
	FirstGID         integer  `xml:"firstgid,attr"`
	Source           string   `xml:"source,attr"`
	Name             string   `xml:"name,attr"`
	TileWidth        integer  `xml:"tilewidth,attr"`
	TileHeight       integer  `xml:"tileheight,attr"`
	Spacing          integer  `xml:"spacing,attr"`
	Margin           integer  `xml:"margin,attr"`
	ObjectAlignment  string   `xml:"objectalignment,attr"`
	TileRenderSize   string   `xml:"tilerendersize,attr"`
	FillMode         string   `xml:"fillmode,attr"`
	TileOffset       rawPoint `xml:"tileoffset"`
	Image            rawImage `xml:"image"`
	TransparentColor rawColor `xml:"-"`
	Tiles            rawTiles `xml:"tile"`
	// TileProperties holds the properties by tile ID, in JSON from before Tiled 1.2.
	TileProperties map[int]rawProperties `xml:"-"`
}

type rawPoint struct {
	X number `xml:"x,attr"`
	Y number `xml:"y,attr"`
}

func (p rawPoint) toVec() engine.Vec { return numbersToVec(p.X, p.Y) }

// rawImage is an image reference. In JSON it is a string, which decodes to Source.
type rawImage struct {
	Source string       `xml:"source,attr"`
	Trans  rawColor     `xml:"trans,attr"` // the color key
	Data   presenceFlag `xml:"data"`
}

type rawTiles []rawTile

type rawTile struct {
	ID          integer             `xml:"id,attr"`
	Type        string              `xml:"type,attr"`
	Class       string              `xml:"class,attr"`
	X           integer             `xml:"x,attr"`
	Y           integer             `xml:"y,attr"`
	Width       integer             `xml:"width,attr"`
	Height      integer             `xml:"height,attr"`
	Image       rawImage            `xml:"image"`
	Properties  rawProperties       `xml:"properties"`
	ObjectGroup *rawLayer           `xml:"objectgroup"`
	Animation   []rawAnimationFrame `xml:"animation>frame"`
}

type rawAnimationFrame struct {
	TileID   integer `xml:"tileid,attr"`
	Duration integer `xml:"duration,attr"` // milliseconds
}

// rawLayer has the fields of all layer types, and of a group.
type rawLayer struct {
	rawPoint
	XMLName          xml.Name      `json:"-"`
	Type             string        `xml:"-"`
	Name             string        `xml:"name,attr"`
	Class            string        `xml:"class,attr"`
	Width            integer       `xml:"width,attr"`
	Height           integer       `xml:"height,attr"`
	Visible          *bool         `xml:"visible,attr"`
	Opacity          *number       `xml:"opacity,attr"`
	TintColor        rawColor      `xml:"tintcolor,attr"`
	Mode             string        `xml:"mode,attr"`
	OffsetX          number        `xml:"offsetx,attr"`
	OffsetY          number        `xml:"offsety,attr"`
	ParallaxX        *number       `xml:"parallaxx,attr"`
	ParallaxY        *number       `xml:"parallaxy,attr"`
	Properties       rawProperties `xml:"properties"`
	Data             rawData       `xml:"data"`
	Encoding         string        `xml:"-"`
	Compression      string        `xml:"-"`
	Chunks           []rawChunk    `xml:"-"`
	DrawOrder        string        `xml:"draworder,attr"`
	Objects          []rawObject   `xml:"object"`
	Image            rawImage      `xml:"image"`
	TransparentColor rawColor      `xml:"-"`
	RepeatX          bool          `xml:"repeatx,attr"`
	RepeatY          bool          `xml:"repeaty,attr"`
	Layers           []rawLayer    `xml:",any"`
}

// rawData is the cells of a layer or a chunk. In JSON it is a string, which decodes to Text, or an array, which decodes
// to Tiles. The other fields are then in rawLayer.
type rawData struct {
	Encoding    string     `xml:"encoding,attr"`
	Compression string     `xml:"compression,attr"`
	Chunks      []rawChunk `xml:"chunk"`
	Text        string     `xml:",chardata"`
	Tiles       []globalID `xml:"tile"`
}

// rawChunk is a rectangle of cells in a layer of an infinite map.
type rawChunk struct {
	X      integer    `xml:"x,attr"`
	Y      integer    `xml:"y,attr"`
	Width  integer    `xml:"width,attr"`
	Height integer    `xml:"height,attr"`
	Text   string     `xml:",chardata" json:"-"`
	Tiles  []globalID `xml:"tile" json:"-"`
	Data   rawData    `xml:"-"`
}

type rawObject struct {
	rawPoint
	ID         integer       `xml:"id,attr"`
	Template   string        `xml:"template,attr"`
	Name       *string       `xml:"name,attr"`
	Type       string        `xml:"type,attr"`
	Class      string        `xml:"class,attr"`
	Width      *number       `xml:"width,attr"`
	Height     *number       `xml:"height,attr"`
	Rotation   *number       `xml:"rotation,attr"` // degrees, clockwise
	Opacity    *number       `xml:"opacity,attr"`
	Visible    *bool         `xml:"visible,attr"`
	GID        globalID      `xml:"gid,attr"`
	Properties rawProperties `xml:"properties"`
	Ellipse    presenceFlag  `xml:"ellipse"`
	Capsule    presenceFlag  `xml:"capsule"`
	Point      presenceFlag  `xml:"point"`
	Polygon    rawPoints     `xml:"polygon"`
	Polyline   rawPoints     `xml:"polyline"`
	Text       *rawText      `xml:"text"`
}

type rawText struct {
	Text       string   `xml:",chardata"`
	FontFamily string   `xml:"fontfamily,attr"`
	PixelSize  *number  `xml:"pixelsize,attr"`
	Color      rawColor `xml:"color,attr"`
	Wrap       bool     `xml:"wrap,attr"`
	Bold       bool     `xml:"bold,attr"`
	Italic     bool     `xml:"italic,attr"`
	Underline  bool     `xml:"underline,attr"`
	Strikeout  bool     `xml:"strikeout,attr"`
	Kerning    *bool    `xml:"kerning,attr"`
	HAlign     string   `xml:"halign,attr"`
	VAlign     string   `xml:"valign,attr"`
}

type rawTemplate struct {
	rawRoot
	Tileset *rawTileset `xml:"tileset"`
	Object  *rawObject  `xml:"object"`
}
