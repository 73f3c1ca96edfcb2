package engine_test

import (
	"bytes"
	"compress/zlib"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/brume-engine/brume/engine"
	. "github.com/brume-engine/brume/internal/enginetest"
)

// testFileName has no extension, because ReadImage detects the format from the contents.
const testFileName = "test-image"

func readImageBytes(data []byte) (image.Image, error) {
	return engine.ReadImage(fstest.MapFS{testFileName: {Data: data}}, testFileName)
}

func getNRGBA(source image.Image, x, y int) color.NRGBA {
	return color.NRGBAModel.Convert(source.At(x, y)).(color.NRGBA)
}

func requireNearColor(t *testing.T, label string, actual, expected color.NRGBA, tolerance int) {
	t.Helper()
	toImage := func(c color.NRGBA) *image.NRGBA { return &image.NRGBA{Pix: []byte{c.R, c.G, c.B, c.A}} }
	if MaxPixelDifference(toImage(actual), toImage(expected)) > tolerance {
		t.Fatalf("%s: got %v, expected %v", label, actual, expected)
	}
}

// blendOverWhite returns c blended over white in linear space.
func blendOverWhite(c color.NRGBA) color.NRGBA {
	linear := engine.RGBA(binary.BigEndian.Uint32([]byte{c.R, c.G, c.B, c.A})).Linear()
	blended := engine.FromLinear(linear[0]+1-linear[3], linear[1]+1-linear[3], linear[2]+1-linear[3])
	toByte := func(v float32) uint8 { return uint8(math.Round(float64(255 * v))) }
	return color.NRGBA{toByte(blended.R), toByte(blended.G), toByte(blended.B), 255}
}

// requireRendersOverWhite draws source as a sprite, and checks each pixel. Opaque pixels must be exact.
func requireRendersOverWhite(t *testing.T, e *engine.Engine, name string, source image.Image) {
	t.Helper()
	sprite := Must(e.NewImage(source))(t).Sprite()
	sprite.Origin = engine.Vec{}
	sprite.Position = engine.V(-64, -64)
	capture := RenderFrame(t, e, 0, func(f *engine.Frame) {
		f.Background = engine.White
		sprite.Draw(f)
	})
	for y := range source.Bounds().Dy() {
		for x := range source.Bounds().Dx() {
			c := getNRGBA(source, x, y)
			tolerance := 0
			if c.A != 255 {
				tolerance = 2
			}
			requireNearColor(t, fmt.Sprint(name, " at ", x, y), capture.NRGBAAt(x, y), blendOverWhite(c), tolerance)
		}
	}
}

func TestReadImageDecodesPNGSuite(t *testing.T) {
	type pixelMap = map[image.Point]color.NRGBA
	center := image.Pt(16, 16)
	palette := pixelMap{{}: {1, 0, 0, 255}, center: {1, 255, 1, 255}}
	rgba := pixelMap{{}: {255, 0, 8, 0}, center: {4, 255, 0, 131}, {31, 31}: {0, 32, 255, 255}}
	directory := os.DirFS(FindSampleDirectory(t, "png"))
	e := NewEngine(t, engine.Options{})
	for name, expectedPixels := range map[string]pixelMap{
		"basn0g08": {{}: {0, 0, 0, 255}, {31, 0}: {31, 31, 31, 255}, center: {18, 18, 18, 255}},
		"basn0g16": {{31, 0}: {186, 186, 186, 255}, center: {176, 176, 176, 255}},
		"basn3p04": {{}: {255, 0, 0, 255}, center: {0, 255, 255, 255}},
		"basn3p08": palette,
		"basi3p08": palette,
		"basn6a08": rgba,
		"basi6a08": rgba,
		"basn4a08": {{}: {255, 255, 255, 0}, center: {123, 123, 123, 131}},
		"basn6a16": {{}: {}, center: {0, 0, 255, 247}},
		"tbbn3p08": {{}: {255, 255, 255, 0}, center: {158, 158, 158, 255}},
		"tbrn2c08": {{}: {255, 255, 255, 0}, center: {158, 158, 158, 255}},
		"tm3n3p02": {
			{}: {0, 0, 255, 0}, {31, 0}: {0, 0, 255, 85}, {0, 31}: {0, 0, 255, 170}, {31, 31}: {0, 0, 255, 255},
		},
	} {
		decoded := Must(engine.ReadImage(directory, name+".png"))(t)
		for pixel, expected := range expectedPixels {
			requireNearColor(t, fmt.Sprint(name, pixel), getNRGBA(decoded, pixel.X, pixel.Y), expected, 0)
		}
		requireRendersOverWhite(t, e, name, decoded)
	}
}

// The WebP files are from libwebp. Each has a row of four squares of 16 pixels, in webpColors.
var (
	webpColors      = []color.NRGBA{{0, 0, 0, 255}, {255, 255, 255, 255}, {200, 40, 90, 255}, {30, 160, 220, 128}}
	losslessWebP, _ = base64.StdEncoding.DecodeString(
		"UklGRkQAAABXRUJQVlA4TDcAAAAvP8ADEB8gECDk21BqQyBAOPFvkkCAUO5UCwEJ4bksF8A/WaYgzDaa5CQneQj3jeh/AKhuW9VfAA==")
	lossyWebP, _ = base64.StdEncoding.DecodeString(
		"UklGRogAAABXRUJQVlA4WAoAAAAQAAAAPwAADwAAQUxQSBQAAAABD/DA/4iIIBZM5i8dQX9E/wOoL1ZQOCBOAAAAcAMAnQEqQAAQAAAAACUA" +
			"QAYIT0D8AP0A/gG+A/QD+AATdUngAP7/328R//74Ni//P8N9u57v//9XISd9+o0Zbauec/f7/HbpLqgh/1AA")
)

func TestReadImageDecodesWebP(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	for tolerance, data := range map[int][]byte{0: losslessWebP, 2: lossyWebP} {
		decoded := Must(readImageBytes(data))(t)
		for i, expected := range webpColors {
			requireNearColor(t, "a square", getNRGBA(decoded, 16*i+8, 8), expected, tolerance)
		}
		requireRendersOverWhite(t, e, "WebP", decoded)
	}
}

func TestNewImageAcceptsJPEGColorModels(t *testing.T) {
	e := NewEngine(t, engine.Options{})
	// Go cannot encode a CMYK JPEG, so this is the type that its decoder returns for one.
	cmyk := image.NewCMYK(image.Rect(0, 0, 2, 1))
	cmyk.Pix = []byte{255, 0, 40, 0, 10, 200, 30, 90}
	requireRendersOverWhite(t, e, "CMYK", cmyk)
	requireRendersOverWhite(t, e, "YCbCr", Must(readImageBytes(encodeJPEG(cmyk)))(t))
	requireRendersOverWhite(t, e, "gray", Must(readImageBytes(encodeJPEG(createNumberedGrid())))(t))
}

// createNumberedGrid returns 3×2 squares of 8 pixels, numbered from 1. The gray value of each is 40 times its number.
func createNumberedGrid() image.Image {
	grid := image.NewGray(image.Rect(0, 0, 24, 16))
	for i := range grid.Pix {
		grid.Pix[i] = uint8(40 * (1 + i%24/8 + i/24/8*3))
	}
	return grid
}

// formatNumberedGrid returns the numbers of a grid from createNumberedGrid, with a space after each row.
func formatNumberedGrid(grid image.Image) string {
	numbers := ""
	for y := 4; y < grid.Bounds().Dy(); y += 8 {
		for x := 4; x < grid.Bounds().Dx(); x += 8 {
			numbers += fmt.Sprint((int(getNRGBA(grid, x, y).R) + 20) / 40)
		}
		numbers += " "
	}
	return numbers
}

func encodeJPEG(source image.Image) []byte {
	var encoded bytes.Buffer
	_ = jpeg.Encode(&encoded, source, &jpeg.Options{Quality: 100}) // writing to a buffer cannot fail
	return encoded.Bytes()
}

func encodePNGChunk(chunkType, body string) []byte {
	chunk := append(binary.BigEndian.AppendUint32(nil, uint32(len(body))), chunkType+body...)
	return binary.BigEndian.AppendUint32(chunk, crc32.ChecksumIEEE(chunk[4:]))
}

func createPNGWithChunk(chunkType, body string) []byte {
	const headerBytes = 33 // the signature and IHDR
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, createNumberedGrid()) // writing to a buffer cannot fail
	return slices.Insert(encoded.Bytes(), headerBytes, encodePNGChunk(chunkType, body)...)
}

// createJPEGWithSegment inserts a segment, whose body has at most 253 bytes, after the start-of-image marker.
func createJPEGWithSegment(marker byte, body string) []byte {
	segment := append([]byte{0xff, marker, 0, byte(2 + len(body))}, body...)
	return slices.Insert(encodeJPEG(createNumberedGrid()), 2, segment...)
}

func createJPEGWithEXIF(exif string) []byte { return createJPEGWithSegment(0xe1, "Exif\x00\x00"+exif) }

func createWebPWithChunk(chunkType, body string) []byte {
	data := append(slices.Clone(lossyWebP), chunkType...)
	data = binary.LittleEndian.AppendUint32(data, uint32(len(body)))
	data = append(data, body...)
	binary.LittleEndian.PutUint32(data[4:], uint32(len(data)-8)) // the size of the RIFF container
	return data
}

// encodeEXIF returns a TIFF structure whose only entry is orientation.
func encodeEXIF(order binary.AppendByteOrder, orientation uint16) string {
	exif := []byte("MM")
	if order == binary.LittleEndian {
		exif = []byte("II")
	}
	exif = order.AppendUint16(exif, 42)    // the TIFF magic number
	exif = order.AppendUint32(exif, 8)     // the offset of the directory
	exif = order.AppendUint16(exif, 1)     // its entry count
	exif = order.AppendUint16(exif, 0x112) // the tag Orientation
	exif = order.AppendUint16(exif, 3)     // the type SHORT
	exif = order.AppendUint32(exif, 1)     // the value count
	exif = order.AppendUint16(exif, orientation)
	return string(exif) + "\x00\x00\x00\x00\x00\x00"
}

func TestReadImageAppliesEXIFOrientation(t *testing.T) {
	for orientation, expected := range []string{
		0: "123 456 ", // invalid
		1: "123 456 ",
		2: "321 654 ",
		3: "654 321 ",
		4: "456 123 ",
		5: "14 25 36 ",
		6: "41 52 63 ",
		7: "63 52 41 ",
		8: "36 25 14 ",
		9: "123 456 ", // invalid
	} {
		for format, data := range map[string][]byte{
			"JPEG": createJPEGWithEXIF(encodeEXIF(binary.LittleEndian, uint16(orientation))),
			"PNG":  createPNGWithChunk("eXIf", encodeEXIF(binary.BigEndian, uint16(orientation))),
		} {
			if actual := formatNumberedGrid(Must(readImageBytes(data))(t)); actual != expected {
				t.Errorf("%s with orientation %d: got %q, expected %q", format, orientation, actual, expected)
			}
		}
	}
	rotated := Must(readImageBytes(createWebPWithChunk("EXIF", encodeEXIF(binary.BigEndian, 6))))(t)
	AssertNear(t, "the width of a rotated WebP", rotated.Bounds().Dx(), 16, 0)
}

// createTruncatedPNG returns a file that declares a square of side pixels, and has almost no pixel data.
func createTruncatedPNG(side uint32) []byte {
	encodedSide := string(binary.BigEndian.AppendUint32(nil, side))
	return slices.Concat(
		[]byte("\x89PNG\r\n\x1a\n"),
		encodePNGChunk("IHDR", encodedSide+encodedSide+"\x10\x06\x00\x00\x00"),
		encodePNGChunk("IDAT", "\x78\x9c\x00"))
}

func TestReadImageRejectsInvalidFilesWithLittleMemory(t *testing.T) {
	// The headers of these files declare far more pixels than they have.
	hugeJPEG, hugeWebP := encodeJPEG(createNumberedGrid()), slices.Clone(lossyWebP)
	copy(hugeJPEG[bytes.Index(hugeJPEG, []byte{0xff, 0xc0})+5:], "\x40\x00\x40\x00")
	copy(hugeWebP[24:], "\xff\x7f\x00\xff\x7f\x00")
	for _, c := range []struct {
		data     []byte
		expected string
	}{
		{nil, "not a readable"},
		{[]byte("GIF89a"), "not a readable"},
		{createTruncatedPNG(65536), "65536×65536"},
		{hugeWebP, "32768×32768"},
		{createTruncatedPNG(16384), "truncated"},
		{hugeJPEG, "truncated"},
		{createPNGWithChunk("acTL", "\x00\x00\x00\x02\x00\x00\x00\x00"), "animated"},
		{createWebPWithChunk("ANIM", "\x00\x00\x00\x00\x00\x00"), "animated"},
		{createPNGWithChunk("cICP", "\x09\x10\x00\x01"), "HDR"},
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readImageBytes(c.data)
		runtime.ReadMemStats(&after)
		AssertErrorContains(t, err, testFileName+" is", c.expected)
		AssertNear(t, "the allocated bytes", int(after.TotalAlloc-before.TotalAlloc), 0, 1<<20)
	}
}

// The X coordinates of the red primaries of two color spaces.
const srgbRedX, displayP3RedX = 0.436, 0.515

// createFilesWithICCProfile returns a file of each format, with a profile whose red primary has X coordinate redX.
func createFilesWithICCProfile(redX float64) [][]byte {
	const tagTable = "\x00\x00\x00\x01rXYZ\x00\x00\x00\x90\x00\x00\x00\x14"
	prefix := strings.Repeat("\x00", 128) + tagTable + "XYZ \x00\x00\x00\x00"
	profile := string(binary.BigEndian.AppendUint32([]byte(prefix), uint32(redX*65536)))
	var compressed bytes.Buffer
	writer := zlib.NewWriter(&compressed)
	_, _ = writer.Write([]byte(profile))
	_ = writer.Close()
	return [][]byte{
		createPNGWithChunk("iCCP", "name\x00\x00"+compressed.String()),
		createWebPWithChunk("ICCP", profile),
		createJPEGWithSegment(0xe2, "ICC_PROFILE\x00\x01\x01"+profile),
	}
}

func TestReadImageRejectsWideGamut(t *testing.T) {
	for _, data := range createFilesWithICCProfile(srgbRedX) {
		Must(readImageBytes(data))(t)
	}
	displayP3PNG := createPNGWithChunk("cICP", "\x0c\x0d\x00\x01")
	for _, data := range append(createFilesWithICCProfile(displayP3RedX), displayP3PNG) {
		_, err := readImageBytes(data)
		AssertErrorContains(t, err, "convert it to sRGB")
	}
}

func TestReadImageNamesUnsupportedFormat(t *testing.T) {
	_, err := engine.ReadImage(fstest.MapFS{"a.png": {Data: []byte("GIF89a" + strings.Repeat("\x00", 40))}}, "a.png")
	AssertErrorContains(t, err, "a.png", "a GIF image")
}

func FuzzReadImage(f *testing.F) {
	exif := encodeEXIF(binary.BigEndian, 6)
	seeds := append(createFilesWithICCProfile(srgbRedX),
		createJPEGWithEXIF(exif), createPNGWithChunk("eXIf", exif), createWebPWithChunk("EXIF", exif), losslessWebP)
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		config, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err == nil && config.Width*config.Height > 1<<20 {
			t.Skip("the image may be valid, and decoding it would be slow")
		}
		decoded, err := readImageBytes(data)
		if err != nil {
			AssertErrorContains(t, err, testFileName+" is")
		} else if decoded.Bounds().Empty() {
			t.Error("got an empty image, expected pixels or an error")
		}
	})
}
