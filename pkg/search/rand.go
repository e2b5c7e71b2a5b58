package search

import "math/bits"

// Rand is a small, quick generator (wyrand) that searches hold by value and the compiler inlines.
type Rand uint64

// NewRand gives a seed's stream number n. Different streams are unrelated.
func NewRand(seed, n uint64) Rand {
	mixer := Rand(seed)
	mixer = Rand(mixer.Uint64() ^ n*0x9e3779b97f4a7c15)
	return Rand(mixer.Uint64())
}

// Uint64 gives 64 random bits.
func (r *Rand) Uint64() uint64 {
	*r += 0xa0761d6478bd642f
	high, low := bits.Mul64(uint64(*r), uint64(*r)^0xe7037ed1a0b428db)
	return high ^ low
}

// IntN gives a number from 0 to n-1.
func (r *Rand) IntN(n int) int {
	high, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(high)
}

// Float32 gives a number from 0 up to, but not including, 1.
func (r *Rand) Float32() float32 { return float32(r.Uint64()>>40) / (1 << 24) }
