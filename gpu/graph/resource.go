package graph

import (
	"errors"
	"fmt"
	"math"

	"github.com/brume-engine/brume/gpu"
	"github.com/brume-engine/brume/internal/driver"
)

var (
	errUnsetResource   = errors.New("a resource is unset")
	errForeignResource = errors.New("a resource is from another graph")
	errExpiredResource = errors.New("a resource is from an earlier submission")
)

// resource is a virtual buffer or image of one submission. It is either imported or transient.
type resource struct {
	graph       *Graph
	name        string
	desc        resourceDesc
	isTransient bool
	isReadback  bool // the CPU reads it after the submission
	isInvalid   bool // it has no physical resource or no defined contents, so each of its users is rejected

	// physical points to importedPhysical for an imported resource. For a transient one, the plan points it into the
	// pool at its first use.
	physical         *physicalResource
	importedPhysical physicalResource

	// These are set by the plan.
	isUsed        bool // by a live pass
	lastPassIndex int  // of its last use, in plan.order
	mergedIndex   int  // in plan.mergedUses; valid only if that element refers to this resource
}

// resourceDesc is either a buffer's size or an image's spec.
type resourceDesc struct {
	size int
	spec gpu.ImageSpec
}

func (d resourceDesc) isImage() bool { return d.spec != gpu.ImageSpec{} }

func (r *resource) checkKind(expectsImage bool) error {
	switch {
	case r.desc.isImage() == expectsImage:
		return nil
	case expectsImage:
		return fmt.Errorf("%s is a buffer, expected an image", r.name)
	default:
		return fmt.Errorf("%s is an image, expected a buffer", r.name)
	}
}

// physicalResource is the buffer or the image that backs a resource.
type physicalResource struct {
	buffer         *driver.Buffer
	image          *driver.Image
	submittedState *driver.SyncState // after the last submission
	plannedState   driver.SyncState  // after the passes planned so far
}

// Ref is a handle to a range of a buffer, or to an image. It is valid until the next [Graph.Submit].
type Ref struct {
	resource     *resource
	generation   uint32
	sampler      gpu.Sampler
	offset, size int
}

func (r *Ref) resolveBuffer() driver.BufferRange {
	return driver.BufferRange{Buffer: r.resource.physical.buffer, Offset: r.offset, Size: r.size}
}

func (r *Ref) resolveImage() *driver.Image { return r.resource.physical.image }

// Buffer is a handle to a range of a buffer.
type Buffer struct{ Ref }

// Image is a handle to an image, with a sampler.
type Image struct{ Ref }

// Slice returns size bytes of b, starting at offset.
func (b Buffer) Slice(offset, size int) Buffer {
	if b.resource != nil {
		if err := driver.CheckSubrange(offset, size, b.size); err != nil {
			b.resource.graph.Fail(fmt.Errorf("Buffer.Slice: %s: %w", b.resource.name, err))
			return Buffer{}
		}
	}
	b.offset += offset
	b.size = size
	return b
}

// ExtendToStart extends b back to the start of its buffer, since a texel buffer must be bound at offset 0. offset is
// where the original range starts in the result, in bytes. For a result of [Graph.Upload], it is a multiple of 256.
func (b Buffer) ExtendToStart() (extended Buffer, offset int) {
	offset = b.offset
	b.size += offset
	b.offset = 0
	return b, offset
}

// WithSampler returns i with a different sampler.
func (i Image) WithSampler(sampler gpu.Sampler) Image {
	i.sampler = sampler
	return i
}

// Spec describes the image. For the zero Image it returns the zero value.
func (i Image) Spec() gpu.ImageSpec {
	if i.resource == nil {
		return gpu.ImageSpec{}
	}
	return i.resource.desc.spec
}

// ImportBuffer makes a persistent buffer available to the next submission's passes. name appears in plans and errors.
// If buffer is nil, the result is the zero Buffer.
func (g *Graph) ImportBuffer(name string, buffer *gpu.Buffer) Buffer {
	if buffer == nil {
		return Buffer{}
	}
	b := (*driver.Buffer)(buffer)
	physical := physicalResource{buffer: b, submittedState: b.SyncState()}
	return Buffer{g.importResource(name, resourceDesc{size: b.Size()}, physical)}
}

// ImportImage is [Graph.ImportBuffer] for an image.
func (g *Graph) ImportImage(name string, image *gpu.Image) Image {
	if image == nil {
		return Image{}
	}
	i := (*driver.Image)(image)
	physical := physicalResource{image: i, submittedState: i.SyncState()}
	return Image{g.importResource(name, resourceDesc{spec: image.Spec()}, physical)}
}

// TempBuffer declares a transient buffer of size bytes, with undefined contents. It has memory only from its first use
// in the next submission to its last.
func (g *Graph) TempBuffer(name string, size int) Buffer {
	maxSize := math.MaxInt32
	if g.device != nil {
		maxSize = g.driver().Physical().MemoryBytes
	}
	if size <= 0 || size > maxSize {
		g.Fail(fmt.Errorf("Graph.TempBuffer: the size of %s is %d, expected 1 to %d bytes", name, size, maxSize))
		return Buffer{}
	}
	return Buffer{g.newRef(g.declareTransient(name, resourceDesc{size: size}))}
}

// TempImage declares a transient image. See [Graph.TempBuffer].
func (g *Graph) TempImage(name string, spec gpu.ImageSpec) Image {
	if g.device != nil {
		if err := g.device.CheckImageSpec(spec); err != nil {
			g.Fail(fmt.Errorf("Graph.TempImage: %s: %w", name, err))
			return Image{}
		}
	}
	return Image{g.newRef(g.declareTransient(name, resourceDesc{spec: spec}))}
}

// importResource returns the same resource for each import of a physical resource in one submission.
func (g *Graph) importResource(name string, desc resourceDesc, physical physicalResource) Ref {
	r, ok := g.imported[physical.submittedState]
	if !ok {
		r = g.declareResource(name, desc)
		r.importedPhysical = physical
		r.physical = &r.importedPhysical
		g.imported[physical.submittedState] = r
		if err := g.checkImport(r); err != nil {
			g.Fail(err)
			r.isInvalid = true
		}
	}
	return g.newRef(r)
}

func (g *Graph) checkImport(r *resource) error {
	if g.device == nil {
		return nil
	}
	if r.physical.image != nil {
		if err := g.driver().CheckImage(r.physical.image); err != nil {
			return fmt.Errorf("Graph.ImportImage: %s: %w", r.name, err)
		}
	} else if err := g.driver().CheckBuffer(r.physical.buffer); err != nil {
		return fmt.Errorf("Graph.ImportBuffer: %s: %w", r.name, err)
	}
	return nil
}

func (g *Graph) declareTransient(name string, desc resourceDesc) *resource {
	r := g.declareResource(name, desc)
	r.isTransient = true
	return r
}

func (g *Graph) declareResource(name string, desc resourceDesc) *resource {
	if g.resourceCount == len(g.resources) {
		g.resources = append(g.resources, new(resource))
	}
	r := g.resources[g.resourceCount]
	g.resourceCount++
	*r = resource{graph: g, name: name, desc: desc}
	return r
}

func (g *Graph) declaredResources() []*resource { return g.resources[:g.resourceCount] }

// newRef returns a handle to all of r.
func (g *Graph) newRef(r *resource) Ref {
	return Ref{resource: r, generation: g.generation, size: r.desc.size}
}

// checkRef returns an error unless ref refers to a resource of g's next submission.
func (g *Graph) checkRef(ref Ref) error {
	switch {
	case ref.resource == nil:
		return errUnsetResource
	case ref.resource.graph != g:
		return errForeignResource
	case ref.generation != g.generation:
		return errExpiredResource
	}
	return nil
}

func (g *Graph) isValidRef(ref Ref) bool { return g.checkRef(ref) == nil }
