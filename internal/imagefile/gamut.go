package imagefile

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"errors"
	"io"
	"math"
)

var errWideGamut = errors.New("its color profile is not sRGB (it may be Display P3 or Adobe RGB); convert it to sRGB")

// inflateProfile decompresses the start of the ICC profile in a PNG's iCCP chunk, which holds its primaries.
func inflateProfile(chunk []byte) []byte {
	const maxProfileBytes = 64 << 10
	// The chunk holds a null-terminated name, one byte for the compression method, and the compressed profile.
	_, afterName, _ := bytes.Cut(chunk, []byte{0})
	reader, err := zlib.NewReader(bytes.NewReader(skipBytes(afterName, 1)))
	if err != nil {
		return nil
	}
	profile, _ := io.ReadAll(io.LimitReader(reader, maxProfileBytes)) // a corrupt profile is checked up to the error
	return profile
}

// srgbPrimaryX is the CIE X of the red and the green primary of sRGB, adapted to D50, by ICC tag signature.
var srgbPrimaryX = map[string]float64{"rXYZ": 0.436, "gXYZ": 0.385}

// checkGamut rejects an ICC profile whose red or green primary is far from that of sRGB.
func checkGamut(profile []byte) error {
	// The tolerance accepts the profiles of ordinary monitors, which screenshots embed.
	const tolerance = 0.06
	const headerBytes, tagCountBytes, tagEntryBytes, typeHeaderBytes = 128, 4, 12, 8
	if len(profile) < headerBytes+tagCountBytes {
		return nil
	}
	tagCount := int64(binary.BigEndian.Uint32(profile[headerBytes:]))
	entries := takeBytes(profile[headerBytes+tagCountBytes:], tagEntryBytes*tagCount)
	for ; len(entries) >= tagEntryBytes; entries = entries[tagEntryBytes:] {
		expectedX, isPrimary := srgbPrimaryX[string(entries[:4])]
		offset := int64(binary.BigEndian.Uint32(entries[4:]))
		xyz := skipBytes(profile, offset+typeHeaderBytes)
		if !isPrimary || len(xyz) < 4 {
			continue
		}
		x := float64(int32(binary.BigEndian.Uint32(xyz))) / 65536 // 16.16 fixed point
		if math.Abs(x-expectedX) > tolerance {
			return errWideGamut
		}
	}
	return nil
}
