package savefile_test

import (
	"bytes"
	"compress/zlib"
	"io"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/brume-engine/brume/internal/savefile"
)

var testFormat = savefile.Format{Name: "test state", Kind: "TS", Version: 2}

// header has padding and a bool, so it is not copied in bulk.
type header struct {
	Enabled bool
	Count   uint32
}

type record struct {
	Position [2]float32
	Seed     uint32
}

func encodeRecords(t testing.TB, format savefile.Format, count uint32, records []record) []byte {
	t.Helper()
	w := savefile.NewWriter(format)
	w.Write(header{Enabled: true, Count: count})
	w.WriteSlice(records)
	data, err := w.Finish()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func decodeRecords(data []byte, maxCount int) ([]record, error) {
	r := savefile.NewReader(data, testFormat)
	records := r.ReadSlice[record]("records", r.Read[header]("header").Count, maxCount)
	return records, r.Finish()
}

func makeRecords(count int) []record {
	records := make([]record, count)
	for i := range records {
		records[i] = record{[2]float32{float32(i) / 7, -float32(i)}, uint32(i) * 2654435761}
	}
	return records
}

func TestWriterProducesPackedLittleEndianZlib(t *testing.T) {
	stream, err := zlib.NewReader(bytes.NewReader(encodeRecords(t, testFormat, 1,
		[]record{{[2]float32{1, -2}, 0x0102}})))
	if err != nil {
		t.Fatal(err)
	}
	actual, err := io.ReadAll(stream)
	expected := "BrumeTS2" + "\x01\x01\x00\x00\x00" + "\x00\x00\x80\x3f\x00\x00\x00\xc0\x02\x01\x00\x00"
	if err != nil || string(actual) != expected {
		t.Errorf("got %q with error %v, expected %q", actual, err, expected)
	}
}

func TestReaderRoundTripsRecords(t *testing.T) {
	for _, count := range []int{0, 1, 50_000} {
		expected := makeRecords(count)
		actual, err := decodeRecords(encodeRecords(t, testFormat, uint32(count), expected), count)
		if err != nil || !slices.Equal(actual, expected) {
			t.Errorf("%d records: read %d, with error %v", count, len(actual), err)
		}
	}
}

func TestReaderReportsOlderVersion(t *testing.T) {
	r := savefile.NewReader(encodeRecords(t, savefile.Format{Kind: "TS", Version: 1}, 0, nil), testFormat)
	if r.Err() != nil || r.Version() != 1 {
		t.Errorf("got version %d with error %v, expected 1", r.Version(), r.Err())
	}
}

func TestReaderRejectsInvalidData(t *testing.T) {
	records := makeRecords(3)
	valid := encodeRecords(t, testFormat, 3, records)
	corrupt := slices.Clone(valid)
	corrupt[len(corrupt)-1]++
	otherKind := encodeRecords(t, savefile.Format{Kind: "FW", Version: 1}, 0, nil)
	newerVersion := encodeRecords(t, savefile.Format{Kind: "TS", Version: 3}, 0, nil)
	for message, data := range map[string][]byte{
		"data is not saved test state":                    nil,
		`magic number is "BrumeFW1", expected "BrumeTS2"`: otherKind,
		"format version 3":                                newerVersion,
		"count of records is 11, expected at most 10":     encodeRecords(t, testFormat, 11, records),
		"truncated or corrupt: reading records":           encodeRecords(t, testFormat, 4, records),
		"data follows the last record":                    encodeRecords(t, testFormat, 2, records),
		"2 bytes follow the zlib stream":                  append(slices.Clone(valid), 0, 0),
		"checksum":                                        corrupt,
	} {
		_, err := decodeRecords(data, 10)
		if err == nil || !strings.Contains(err.Error(), message) {
			t.Errorf("got error %v, expected %q", err, message)
		}
	}
	for size := range valid {
		_, err := decodeRecords(valid[:size], 10)
		if err == nil {
			t.Errorf("the first %d of %d bytes were accepted", size, len(valid))
		}
	}
}

func TestReaderAllocationIgnoresDeclaredCount(t *testing.T) {
	data := encodeRecords(t, testFormat, math.MaxInt32, nil)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := decodeRecords(data, math.MaxInt32)
	runtime.ReadMemStats(&after)
	if size := after.TotalAlloc - before.TotalAlloc; err == nil || size > 1<<20 {
		t.Errorf("allocated %d bytes with error %v, expected an error and at most 1 MiB", size, err)
	}
}

func FuzzReader(f *testing.F) {
	f.Add(encodeRecords(f, testFormat, 3, makeRecords(3)))
	f.Fuzz(func(t *testing.T, data []byte) {
		records, err := decodeRecords(data, 1000)
		if err == nil && len(records) > 1000 {
			t.Errorf("read %d records, expected at most 1000", len(records))
		}
	})
}

func BenchmarkRoundTrip(b *testing.B) {
	records := makeRecords(1_000_000)
	b.SetBytes(12 * int64(len(records)))
	for b.Loop() {
		_, err := decodeRecords(encodeRecords(b, testFormat, uint32(len(records)), records), len(records))
		if err != nil {
			b.Fatal(err)
		}
	}
}
