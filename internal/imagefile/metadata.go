package imagefile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"iter"
)

// metadata is what an image file holds besides its pixels.
type metadata struct {
	// minFileBytes is a lower bound on the size of a complete file, at the format's best compression ratio.
	minFileBytes int64
	exif         []byte
	iccProfile   []byte
}

var (
	errAnimated = errors.New("it is animated; export its frames as a sprite sheet")
	errHDR      = errors.New("its transfer function is HDR (PQ or HLG); export it as sRGB")
)

// readMetadata scans the chunks of a file. It ignores malformed ones, which the image decoder reports.
func readMetadata(data []byte, format string, pixelCount int64) (metadata, error) {
	switch format {
	case "png":
		return readPNGMetadata(data, pixelCount)
	case "jpeg":
		return readJPEGMetadata(data, pixelCount), nil
	case "webp":
		return readWebPMetadata(data)
	}
	return metadata{}, nil
}

func readPNGMetadata(data []byte, pixelCount int64) (meta metadata, err error) {
	const maxDeflateRatio = 1032
	for chunkType, body := range iteratePNGChunks(data) {
		switch {
		case chunkType == "IHDR" && len(body) == 13:
			bitDepth, colorType := body[8], body[9]
			meta.minFileBytes = pixelCount * int64(bitDepth) * countPNGChannels(colorType) / 8 / maxDeflateRatio
		case chunkType == "acTL" && len(body) == 8:
			if frameCount := binary.BigEndian.Uint32(body); frameCount > 1 {
				return metadata{}, errAnimated
			}
		case chunkType == "cICP" && len(body) == 4:
			if err := checkCICP(body[0], body[1]); err != nil {
				return metadata{}, err
			}
		case chunkType == "iCCP" && meta.iccProfile == nil:
			meta.iccProfile = inflateProfile(body)
		case chunkType == "eXIf":
			meta.exif = body
		}
	}
	return meta, nil
}

func countPNGChannels(colorType byte) int64 {
	const rgb, grayAlpha, rgba = 2, 4, 6
	switch colorType {
	case rgb:
		return 3
	case grayAlpha:
		return 2
	case rgba:
		return 4
	}
	return 1
}

// checkCICP checks the ITU-T H.273 code points of a PNG's cICP chunk.
func checkCICP(primaries, transferFunction byte) error {
	const pq, hlg = 16, 18
	const unspecifiedPrimaries = 2 // those of sRGB are 1
	if transferFunction == pq || transferFunction == hlg {
		return errHDR
	}
	if primaries > unspecifiedPrimaries {
		return errWideGamut
	}
	return nil
}

// iteratePNGChunks yields the type and the body of each chunk before IEND.
func iteratePNGChunks(data []byte) iter.Seq2[string, []byte] {
	const signatureBytes, headerBytes, crcBytes = 8, 8, 4
	return func(yield func(string, []byte) bool) {
		remaining := skipBytes(data, signatureBytes)
		for len(remaining) >= headerBytes {
			length := int64(binary.BigEndian.Uint32(remaining))
			chunkType := string(remaining[4:headerBytes])
			if chunkType == "IEND" || !yield(chunkType, takeBytes(remaining[headerBytes:], length)) {
				return
			}
			remaining = skipBytes(remaining, headerBytes+length+crcBytes)
		}
	}
}

func readJPEGMetadata(data []byte, pixelCount int64) (meta metadata) {
	const markerBytes, lengthBytes = 2, 2
	const markerPrefix, app1, app2, startOfScan = 0xff, 0xe1, 0xe2, 0xda
	// A profile may span several segments. The first holds the primaries.
	const firstProfilePrefix = "ICC_PROFILE\x00\x01"
	const segmentCountBytes = 1

	// A block of 64 pixels takes at least one bit. Halving that allows for subsampling.
	meta.minFileBytes = pixelCount / 1024
	remaining := skipBytes(data, markerBytes)
	for len(remaining) >= markerBytes+lengthBytes && remaining[0] == markerPrefix && remaining[1] != startOfScan {
		marker := remaining[1]
		if marker == markerPrefix { // a fill byte
			remaining = remaining[1:]
			continue
		}
		length := int64(binary.BigEndian.Uint16(remaining[markerBytes:])) // includes lengthBytes
		body := skipBytes(takeBytes(remaining[markerBytes:], length), lengthBytes)
		switch {
		case marker == app1 && meta.exif == nil && bytes.HasPrefix(body, []byte(exifPrefix)):
			meta.exif = body
		case marker == app2 && bytes.HasPrefix(body, []byte(firstProfilePrefix)):
			meta.iccProfile = skipBytes(body, int64(len(firstProfilePrefix)+segmentCountBytes))
		}
		remaining = skipBytes(remaining, markerBytes+length)
	}
	return meta
}

func readWebPMetadata(data []byte) (meta metadata, err error) {
	const fileHeaderBytes, chunkHeaderBytes = 12, 8
	remaining := skipBytes(data, fileHeaderBytes)
	for len(remaining) >= chunkHeaderBytes {
		length := int64(binary.LittleEndian.Uint32(remaining[4:]))
		body := takeBytes(remaining[chunkHeaderBytes:], length)
		switch string(remaining[:4]) {
		case "ANIM", "ANMF":
			return metadata{}, errAnimated
		case "ICCP":
			meta.iccProfile = body
		case "EXIF":
			meta.exif = body
		}
		paddedLength := length + length%2
		remaining = skipBytes(remaining, chunkHeaderBytes+paddedLength)
	}
	return meta, nil
}

// takeBytes returns data[:count]. count comes from a file, so it is clamped to len(data).
func takeBytes(data []byte, count int64) []byte { return data[:min(count, int64(len(data)))] }

// skipBytes returns data[count:]. count comes from a file, so it is clamped to len(data).
func skipBytes(data []byte, count int64) []byte { return data[min(count, int64(len(data))):] }
