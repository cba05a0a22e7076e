package nav

import (
	"math/bits"
	"slices"
	"sort"
)

// bitset has a bit for each number from 0.
type bitset []uint64

func newBitset(size int) bitset { return make(bitset, (size+63)/64) }

func (b bitset) has(i int32) bool { return b[i>>6]&(1<<(i&63)) != 0 }
func (b bitset) add(i int32)      { b[i>>6] |= 1 << (i & 63) }
func (b bitset) remove(i int32)   { b[i>>6] &^= 1 << (i & 63) }

// all calls yield with each member, in order.
func (b bitset) all(yield func(int32) bool) {
	for i, word := range b {
		for ; word != 0; word &= word - 1 {
			if !yield(int32(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// rankedSet is a finished bitset that numbers its members, so that a list needs room for those alone.
type rankedSet struct {
	bitset
	before []int32 // by word: the members in earlier words
	size   int
}

func (b bitset) ranked() rankedSet {
	s := rankedSet{bitset: b, before: make([]int32, len(b))}
	for i, word := range b {
		s.before[i] = int32(s.size)
		s.size += bits.OnesCount64(word)
	}
	return s
}

// rank returns the number, from 0, of the last member that is not greater than i.
func (s *rankedSet) rank(i int32) int32 {
	return s.before[i>>6] + int32(bits.OnesCount64(s.bitset[i>>6]<<(63-i&63))) - 1
}

// member returns the member with a rank.
func (s *rankedSet) member(rank int) int32 {
	i := sort.Search(len(s.before), func(i int) bool { return int(s.before[i]) > rank }) - 1
	word := s.bitset[i]
	for range rank - int(s.before[i]) {
		word &= word - 1
	}
	return int32(i*64 + bits.TrailingZeros64(word))
}

// CellSet is some of the cells of a rectangle, in order row by row. It takes under two bits for each cell of the
// rectangle, and never changes.
type CellSet struct {
	area    Rect
	members rankedSet
}

// NewCellSet returns the cells of an area for which holds is true.
func NewCellSet(area Rect, holds func(Cell) bool) *CellSet {
	members, i := newBitset(int(area.Width)*int(area.Height)), int32(0)
	for c := range area.Cells {
		if holds(c) {
			members.add(i)
		}
		i++
	}
	return &CellSet{area, members.ranked()}
}

// Len returns the number of cells.
func (s *CellSet) Len() int { return s.members.size }

// At returns the cell with an index from 0.
func (s *CellSet) At(index int) Cell { return s.cell(s.members.member(index)) }

// All calls yield with each cell.
func (s *CellSet) All(yield func(Cell) bool) {
	for i := range s.members.all {
		if !yield(s.cell(i)) {
			return
		}
	}
}

// Equal reports whether two sets have the same cells.
func (s *CellSet) Equal(other *CellSet) bool {
	if s.area == other.area {
		return slices.Equal(s.members.bitset, other.members.bitset)
	}
	for c := range s.All {
		if !other.area.Holds(c, nil) || !other.members.has((c.Y-other.area.Y)*other.area.Width+c.X-other.area.X) {
			return false
		}
	}
	return s.Len() == other.Len()
}

func (s *CellSet) cell(i int32) Cell {
	return Cell{s.area.X + i%s.area.Width, s.area.Y + i/s.area.Width}
}
