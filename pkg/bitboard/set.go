// Package bitboard holds sets of cells on small grids, a bit to a cell, so that a whole frontier
// advances in a few instructions.
package bitboard

import "math/bits"

// Side is the most columns, and the most rows, that a set spans.
const Side = 16

// Spot is a cell's bit: Side*row + column.
type Spot uint8

// Set is a set of spots, four rows to a word. It is a struct so that it can live in registers.
type Set struct{ a, b, c, d uint64 }

const (
	firstColumn = 0x0001_0001_0001_0001
	lastColumn  = firstColumn << (Side - 1)
	evenRows    = 0x0000_ffff_0000_ffff
)

var singles = func() (sets [Side * Side]Set) {
	for spot := range sets {
		var words [4]uint64
		words[spot/64] = 1 << (spot % 64)
		sets[spot] = Set{words[0], words[1], words[2], words[3]}
	}
	return sets
}()

// Of is the set of one spot.
func Of(spot Spot) Set { return singles[spot] }

// Or is the union of two sets.
func (s Set) Or(t Set) Set { return Set{s.a | t.a, s.b | t.b, s.c | t.c, s.d | t.d} }

// And is the intersection of two sets.
func (s Set) And(t Set) Set { return Set{s.a & t.a, s.b & t.b, s.c & t.c, s.d & t.d} }

// Without is the difference of two sets.
func (s Set) Without(t Set) Set { return Set{s.a &^ t.a, s.b &^ t.b, s.c &^ t.c, s.d &^ t.d} }

// Empty reports whether the set has no spot.
func (s Set) Empty() bool { return s.a|s.b|s.c|s.d == 0 }

// Meets reports whether two sets share a spot.
func (s Set) Meets(t Set) bool { return s.a&t.a|s.b&t.b|s.c&t.c|s.d&t.d != 0 }

// Has reports whether a spot is in the set.
func (s Set) Has(spot Spot) bool { return s.Meets(singles[spot]) }

// Prefer narrows the set to its spots in t, if it has any.
func (s Set) Prefer(t Set) Set {
	if s.Meets(t) {
		return s.And(t)
	}
	return s
}

// Avoid narrows the set to its spots outside t, if it has any.
func (s Set) Avoid(t Set) Set {
	if rest := s.Without(t); !rest.Empty() {
		return rest
	}
	return s
}

// Len counts the spots.
func (s Set) Len() int {
	return bits.OnesCount64(s.a) + bits.OnesCount64(s.b) + bits.OnesCount64(s.c) + bits.OnesCount64(s.d)
}

// First is the lowest spot of a set that is not empty.
func (s Set) First() Spot {
	word, base := s.a, 0
	switch {
	case s.a != 0:
	case s.b != 0:
		word, base = s.b, 64
	case s.c != 0:
		word, base = s.c, 128
	default:
		word, base = s.d, 192
	}
	return Spot(base + bits.TrailingZeros64(word))
}

// All yields the spots in rising order.
func (s Set) All(yield func(Spot) bool) {
	for i, word := range [...]uint64{s.a, s.b, s.c, s.d} {
		for ; word != 0; word &= word - 1 {
			if !yield(Spot(i*64 + bits.TrailingZeros64(word))) {
				return
			}
		}
	}
}

// Nth is the spot with n lower ones in the set.
func (s Set) Nth(n int) (found Spot) {
	for found = range s.All {
		if n--; n < 0 {
			break
		}
	}
	return found
}

// East moves every spot to the next column.
func (s Set) East() Set {
	return Set{s.a &^ lastColumn << 1, s.b &^ lastColumn << 1, s.c &^ lastColumn << 1, s.d &^ lastColumn << 1}
}

// West moves every spot to the column before.
func (s Set) West() Set {
	return Set{s.a &^ firstColumn >> 1, s.b &^ firstColumn >> 1, s.c &^ firstColumn >> 1, s.d &^ firstColumn >> 1}
}
