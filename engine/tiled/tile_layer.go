package tiled

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/brume-engine/brume/internal/files"
)

// readTileLayer fills layer.cells. A layer without chunks is read as one chunk.
func (l *loader) readTileLayer(raw *rawLayer, layer *Layer) error {
	m := l.tileMap
	layer.isTileLayer = true
	layer.Offset = layer.Offset.Add(mulComponents(raw.toVec(), toVec(m.TileSize))) // x and y are in cells

	chunks := slices.Concat(raw.Chunks, raw.Data.Chunks)
	for _, chunk := range chunks {
		if err := l.readChunk(&chunk, raw, layer); err != nil {
			return files.WrapError(err, "chunk at (%d, %d)", chunk.X, chunk.Y)
		}
	}
	hasData := len(raw.Data.Tiles) > 0 || strings.TrimSpace(raw.Data.Text) != ""
	if len(chunks) == 0 && (hasData || !m.isInfinite) {
		wholeLayer := rawChunk{
			Width:  cmp.Or(raw.Width, integer(m.declaredSize.X)),
			Height: cmp.Or(raw.Height, integer(m.declaredSize.Y)),
			Data:   raw.Data,
		}
		if err := l.readChunk(&wholeLayer, raw, layer); err != nil {
			return err
		}
	}

	slices.SortFunc(layer.cells, filledCell.compare)
	for i := 1; i < len(layer.cells); i++ {
		if position := layer.cells[i].position(); position == layer.cells[i-1].position() {
			return fmt.Errorf("two chunks fill cell %v", position)
		}
	}
	return nil
}

// readChunk appends the filled cells of chunk, which belongs to parent, to layer.cells.
func (l *loader) readChunk(chunk *rawChunk, parent *rawLayer, layer *Layer) error {
	rect, err := l.readCellRect(chunk.X, chunk.Y, chunk.Width, chunk.Height, layer.Offset)
	if err != nil {
		return err
	}
	cellCount := rect.Dx() * rect.Dy()
	if err := l.cellBudget.Spend(cellCount); err != nil {
		return err
	}
	// XML and JSON store each of these in a different field.
	data := rawData{
		Encoding:    cmp.Or(parent.Encoding, parent.Data.Encoding),
		Compression: cmp.Or(parent.Compression, parent.Data.Compression),
		Text:        cmp.Or(chunk.Data.Text, chunk.Text),
		Tiles:       slices.Concat(chunk.Data.Tiles, chunk.Tiles),
	}
	gids, err := data.decodeGIDs(cellCount + 1) // one more detects excess data
	switch {
	case err != nil:
		return err
	case len(gids) > cellCount:
		return fmt.Errorf("its data has more than its %d×%d cells", rect.Dx(), rect.Dy())
	case len(gids) < cellCount:
		return fmt.Errorf("its data has only %d of its %d×%d cells", len(gids), rect.Dx(), rect.Dy())
	}
	return l.appendCells(layer, rect, gids)
}

// appendCells appends the filled cells among gids, which cover rect in row-major order, to layer.cells.
func (l *loader) appendCells(layer *Layer, rect image.Rectangle, gids []globalID) error {
	filledCount := 0
	for _, gid := range gids {
		if !gid.isEmpty() {
			filledCount++
		}
	}
	layer.cells = slices.Grow(layer.cells, filledCount)
	for i, gid := range gids {
		if gid.isEmpty() {
			continue
		}
		position := rect.Min.Add(image.Pt(i%rect.Dx(), i/rect.Dx()))
		tile, err := l.resolveGID(l.tilesets, gid)
		if err != nil {
			return files.WrapError(err, "cell %v", position)
		}
		layer.cells = append(layer.cells, filledCell{int32(position.X), int32(position.Y), tile.index | gid.flips()})
	}
	return nil
}

// decodeGIDs returns the cells of d. It stops parsing or decompressing after maxCount.
func (d *rawData) decodeGIDs(maxCount int) ([]globalID, error) {
	isBase64, err := parseEnum("encoding", d.Encoding, map[string]bool{"": false, "csv": false, "base64": true})
	switch {
	case err != nil:
		return nil, err
	case len(d.Tiles) > 0:
		return d.Tiles, nil
	case isBase64:
		return d.decodeBase64(maxCount)
	}
	return d.decodeCSV(maxCount)
}

func (d *rawData) decodeCSV(maxCount int) (gids []globalID, err error) {
	for field := range strings.FieldsFuncSeq(d.Text, isSeparator) {
		gid, err := parseGlobalID(field)
		if err != nil {
			return nil, files.WrapError(err, "value %d of its data", len(gids)+1)
		}
		gids = append(gids, gid)
		if len(gids) == maxCount {
			break
		}
	}
	return gids, nil
}

func (d *rawData) decodeBase64(maxCount int) ([]globalID, error) {
	const gidBytes = 4
	decompress, err := parseEnum("compression", d.Compression, decompressors)
	if err != nil {
		return nil, err
	}
	compressed, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(d.Text), ""))
	if err != nil {
		return nil, err
	}
	data, err := decompress(compressed, gidBytes*maxCount)
	if err != nil {
		return nil, files.WrapError(err, "its %s data is corrupt", normalizeKeyword(d.Compression))
	}
	if len(data)%gidBytes != 0 {
		return nil, fmt.Errorf("its data has %d bytes, expected a multiple of %d", len(data), gidBytes)
	}
	gids := make([]globalID, len(data)/gidBytes)
	for i := range gids {
		gids[i] = globalID(binary.LittleEndian.Uint32(data[gidBytes*i:]))
	}
	return gids, nil
}

// decompressor returns the decompressed data. If that is longer than maxBytes, the result has length maxBytes.
type decompressor func(compressed []byte, maxBytes int) ([]byte, error)

var decompressors = map[string]decompressor{
	"":     func(data []byte, maxBytes int) ([]byte, error) { return data[:min(len(data), maxBytes)], nil },
	"gzip": newStreamDecompressor(gzip.NewReader),
	"zlib": newStreamDecompressor(zlib.NewReader),
	"zstd": decompressZstd,
}

func newStreamDecompressor[R io.Reader](newReader func(io.Reader) (R, error)) decompressor {
	return func(compressed []byte, maxBytes int) ([]byte, error) {
		reader, err := newReader(bytes.NewReader(compressed))
		if err != nil {
			return nil, err
		}
		return io.ReadAll(io.LimitReader(reader, int64(maxBytes)))
	}
}

// decompressZstd uses DecodeAll, because a streaming decoder would allocate any window size that the data declares.
func decompressZstd(compressed []byte, maxBytes int) ([]byte, error) {
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	buffer := make([]byte, maxBytes)
	data, err := decoder.DecodeAll(compressed, buffer[:0])
	if errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return buffer, nil // the caller rejects it by its length
	}
	return data, err
}
