package graph

import (
	"fmt"
	"image"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
	"github.com/brume-engine/brume/internal/freelist"
)

const (
	uploadPassName = "upload"

	// uploadAlignment is the largest offset alignment that a Vulkan device may require.
	uploadAlignment = 256

	// maxRetainedCopyBytes keeps the upload of one large image from holding Go memory indefinitely.
	maxRetainedCopyBytes = 16 << 20
)

// uploads holds the data that a submission sends to the GPU. The staging buffer holds the chunks, then arenaData.
type uploads struct {
	// The data of all calls of [Graph.Upload] goes to one transient buffer, the arena, in a single copy.
	arena     *resource
	arenaData []byte

	// Each chunk is copied to a buffer or an image of its own.
	chunks      [][]byte
	chunkBytes  int    // the total size of the chunks, with their padding
	chunkCopies []byte // the backing array of the chunks that addChunkCopy added

	staging *driver.Buffer
}

// addChunk adds data, which must not change until the submission.
func (u *uploads) addChunk(data []byte) (stagingOffset int) {
	stagingOffset = u.chunkBytes
	u.chunkBytes += freelist.RoundUp(len(data), uploadAlignment)
	u.chunks = append(u.chunks, data)
	return stagingOffset
}

// addChunkCopy adds a copy of data.
func (u *uploads) addChunkCopy(data []byte) (stagingOffset int) {
	start := len(u.chunkCopies)
	u.chunkCopies = append(u.chunkCopies, data...)
	return u.addChunk(u.chunkCopies[start:])
}

func (u *uploads) stagingRange(offset, size int) driver.BufferRange {
	return driver.BufferRange{Buffer: u.staging, Offset: offset, Size: size}
}

// fillStaging copies all data into the submission's staging buffer.
func (u *uploads) fillStaging(commands *driver.CommandBuffer) {
	size := u.chunkBytes + len(u.arenaData)
	if size == 0 {
		return
	}
	u.staging = commands.AcquireStaging(size)
	if u.staging == nil {
		return
	}
	remaining := u.staging.MappedBytes()
	for _, chunk := range u.chunks {
		copy(remaining, chunk)
		remaining = remaining[freelist.RoundUp(len(chunk), uploadAlignment):]
	}
	copy(remaining, u.arenaData)
}

func (u *uploads) reset() {
	clear(u.chunks)
	*u = uploads{arenaData: u.arenaData[:0], chunks: u.chunks[:0], chunkCopies: u.chunkCopies[:0]}
	if cap(u.chunkCopies) > maxRetainedCopyBytes {
		u.chunkCopies = nil
	}
}

// Upload returns a range of a shared transient buffer that holds a copy of values, for use as a uniform or storage
// buffer. T must contain no pointers. If values is empty, the range holds one zero T.
func (g *Graph) Upload[T any](values ...T) Buffer {
	if len(values) == 0 {
		var zero [1]T
		return g.appendToArena(gpu.Bytes(zero[:]))
	}
	return g.appendToArena(gpu.Bytes(values))
}

func (g *Graph) appendToArena(data []byte) Buffer {
	u := &g.uploads
	if u.arena == nil {
		u.arena = g.declareTransient("upload_arena", resourceDesc{})
		dst := Buffer{g.newRef(u.arena)}
		g.addPass(uploadPassName, UploadStage, command{kind: uploadCommand, dst: dst.Ref}, dst.asTransferDst())
	}
	var padding [uploadAlignment]byte
	offset := freelist.RoundUp(len(u.arenaData), uploadAlignment)
	u.arenaData = append(u.arenaData, padding[:offset-len(u.arenaData)]...)
	u.arenaData = append(u.arenaData, data...)
	u.arena.desc.size = len(u.arenaData)
	return Buffer{g.newRef(u.arena)}.Slice(offset, len(data))
}

// UploadTexels is [Graph.Upload] into a transient buffer of its own, which can also be bound as a texel buffer.
func (g *Graph) UploadTexels[T any](name string, values []T) Buffer {
	var zero [1]T
	data := gpu.Bytes(values)
	if len(values) == 0 {
		data = gpu.Bytes(zero[:])
	}
	buffer := g.TempBuffer(name, len(data))
	g.WriteBuffer(buffer, data)
	return buffer
}

// UploadNoCopy is [Graph.UploadTexels] without the intermediate copy, for large arrays. values must not be empty, and
// must not change until the submission.
func (g *Graph) UploadNoCopy[T any](name string, values []T) Buffer {
	data := gpu.Bytes(values)
	buffer := g.TempBuffer(name, len(data))
	g.WriteBufferNoCopy(buffer, data)
	return buffer
}

// WriteBuffer declares a pass in [UploadStage] that writes a copy of data to the start of dst.
func (g *Graph) WriteBuffer(dst Buffer, data []byte) {
	g.addBufferWrite(dst.Slice(0, len(data)), g.uploads.addChunkCopy(data))
}

// WriteBufferNoCopy is [Graph.WriteBuffer] without the intermediate copy. data must not change until the submission.
func (g *Graph) WriteBufferNoCopy(dst Buffer, data []byte) {
	g.addBufferWrite(dst.Slice(0, len(data)), g.uploads.addChunk(data))
}

func (g *Graph) addBufferWrite(dst Buffer, stagingOffset int) {
	c := command{kind: writeBufferCommand, dst: dst.Ref, stagingOffset: stagingOffset}
	g.addPass(uploadPassName, UploadStage, c, dst.asTransferDst())
}

// WriteImage declares a pass in [UploadStage] that writes a copy of pixels, in tightly packed rows, to area of a mip
// level of dst.
func (g *Graph) WriteImage(dst Image, level int, area image.Rectangle, pixels []byte) {
	if err := g.checkPixels(dst, area, pixels); err != nil {
		g.Fail(fmt.Errorf("Graph.WriteImage: %w", err))
		return
	}
	g.addImageWrite(dst, level, area, g.uploads.addChunkCopy(pixels))
}

// WriteImageNoCopy is [Graph.WriteImage] for all of mip level 0, without the intermediate copy. pixels must not change
// until the submission.
func (g *Graph) WriteImageNoCopy(dst Image, pixels []byte) {
	area := dst.Spec().MipBounds(0)
	if err := g.checkPixels(dst, area, pixels); err != nil {
		g.Fail(fmt.Errorf("Graph.WriteImageNoCopy: %w", err))
		return
	}
	g.addImageWrite(dst, 0, area, g.uploads.addChunk(pixels))
}

func (g *Graph) checkPixels(dst Image, area image.Rectangle, pixels []byte) error {
	if err := g.checkRef(dst.Ref); err != nil {
		return err
	}
	if expected := area.Dx() * area.Dy() * dst.Spec().Format.TexelSize(); len(pixels) != expected {
		return fmt.Errorf("len(pixels) is %d, expected %d for %v of %s", len(pixels), expected, area, dst.resource.name)
	}
	return nil
}

func (g *Graph) addImageWrite(dst Image, level int, area image.Rectangle, stagingOffset int) {
	c := command{kind: writeImageCommand, dst: dst.Ref, dstLevel: level, dstArea: area, stagingOffset: stagingOffset}
	g.addPass(uploadPassName, UploadStage, c, dst.asTransferDst())
}
