package solidworld

import "slices"

// slotPool stores values at stable indices, and reuses the indices of removed values.
type slotPool[T any] struct {
	values []T
	free   []int32
}

func (p *slotPool[T]) add(value T) int32 {
	if len(p.free) == 0 {
		p.values = append(p.values, value)
		return int32(len(p.values) - 1)
	}
	index := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	p.values[index] = value
	return index
}

func (p *slotPool[T]) remove(index int32) {
	var zero T
	p.values[index] = zero
	p.free = append(p.free, index)
}

// indexSet is a set of non-negative indices. Listing and clearing it take time proportional to its size.
type indexSet struct {
	members []int32 // in insertion order
	bitmap  []uint64
}

func (s *indexSet) add(index int32) {
	word := int(index >> 6)
	bit := uint64(1) << (index & 63)
	s.bitmap = extendTo(s.bitmap, word+1)
	if s.bitmap[word]&bit == 0 {
		s.bitmap[word] |= bit
		s.members = append(s.members, index)
	}
}

func (s *indexSet) clear() {
	for _, index := range s.members {
		s.bitmap[index>>6] = 0
	}
	s.members = s.members[:0]
}

// extendTo appends zero values until the slice has at least the given length.
func extendTo[T any](values []T, length int) []T {
	if len(values) >= length {
		return values
	}
	extended := slices.Grow(values, length-len(values))[:length]
	clear(extended[len(values):])
	return extended
}

// reserveSpare reserves extra capacity, so that the first edits of a large level don't reallocate it.
func reserveSpare[T any](values []T) []T { return slices.Grow(values, len(values)/8) }

// resizeZeroed returns a slice of length zero values, in the same memory if it fits.
func resizeZeroed[T any](values []T, length int) []T { return extendTo(values[:0], length) }
