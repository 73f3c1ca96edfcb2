package imagefile

import (
	"bytes"
	"encoding/binary"
	"image"
	"image/draw"
)

// Orientation is the value of the EXIF orientation tag, 1 to 8: the transform from stored to displayed pixels.
type Orientation uint16

const (
	identity Orientation = iota + 1
	flipHorizontal
	rotate180
	flipVertical
	transpose
	rotateClockwise
	transverse
	// RotateCounterclockwise rotates by 90 degrees, which undoes the rotation of a frame by a sprite sheet packer.
	RotateCounterclockwise
)

const exifPrefix = "Exif\x00\x00"

// readOrientation returns the orientation in the first image file directory (IFD0) of exif. As in image viewers,
// missing or malformed EXIF data means identity.
func readOrientation(exif []byte) Orientation {
	const orientationTag = 0x112
	const headerBytes, entryCountBytes, entryBytes = 8, 2, 12
	exif = bytes.TrimPrefix(exif, []byte(exifPrefix))
	if len(exif) < headerBytes {
		return identity
	}
	var byteOrder binary.ByteOrder = binary.BigEndian
	if exif[0] == 'I' {
		byteOrder = binary.LittleEndian
	}
	directory := skipBytes(exif, int64(byteOrder.Uint32(exif[4:])))
	if len(directory) < entryCountBytes {
		return identity
	}
	entryCount := int64(byteOrder.Uint16(directory))
	entries := takeBytes(directory[entryCountBytes:], entryBytes*entryCount)
	for ; len(entries) >= entryBytes; entries = entries[entryBytes:] {
		tag := byteOrder.Uint16(entries)
		value := Orientation(byteOrder.Uint16(entries[8:]))
		if tag == orientationTag && value >= identity && value <= RotateCounterclockwise {
			return value
		}
	}
	return identity
}

// Apply returns a transformed copy of a region of source. The copy's origin is (0, 0).
func (o Orientation) Apply(source image.Image, region image.Rectangle) *image.NRGBA {
	// Each orientation is an optional transposition, followed by optional flips.
	isTransposed := o >= transpose
	flipsX := o == flipHorizontal || o == rotate180 || o == rotateClockwise || o == transverse
	flipsY := o == flipVertical || o == rotate180 || o == RotateCounterclockwise || o == transverse

	size := region.Size()
	if isTransposed {
		size.X, size.Y = size.Y, size.X
	}
	result := image.NewNRGBA(image.Rectangle{Max: size})

	// The region's pixel (x, y) is copied to result.Pix[origin + x*strideX + y*strideY].
	origin := 0
	strideX, strideY := 4, result.Stride
	if flipsX {
		origin += (size.X - 1) * strideX
		strideX = -strideX
	}
	if flipsY {
		origin += (size.Y - 1) * strideY
		strideY = -strideY
	}
	if isTransposed {
		strideX, strideY = strideY, strideX
	}
	row := image.NewNRGBA(image.Rect(0, 0, region.Dx(), 1))
	for y := range region.Dy() {
		draw.Draw(row, row.Rect, source, region.Min.Add(image.Pt(0, y)), draw.Src)
		for x := range region.Dx() {
			copy(result.Pix[origin+x*strideX+y*strideY:], row.Pix[4*x:4*x+4])
		}
	}
	return result
}
