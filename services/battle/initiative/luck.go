package initiative

import (
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
)

// A fighter's streams of luck, after one for each rules.Event.
const (
	damageStream = iota + rules.Culling + 1
	noiseStream
	streams
)

// luck is the dice of one play-out. Each fighter has streams of its own, so two lines of play with
// one deal get the same rolls however they differ, and what parts their results is the play.
type luck struct {
	seed, place uint64 // of the deal's block, and in it
	drawn       [rules.MaxFighters][streams]uint16
}

// Deals come in blocks, within which each roll falls once in each equal part of its range.
// So a chance of one in sixteen comes up as often as it should, even in a short search.
const (
	blockBits = 4
	block     = 1 << blockBits
)

// deal starts a seed's nth set of rolls.
func (l *luck) deal(seed uint64, n int) {
	*l = luck{seed: uint64(search.NewRand(seed, uint64(n/block))), place: uint64(n % block)}
}

func (l *luck) draw(fighter int, stream rules.Event) uint64 {
	const golden = 0x9e3779b97f4a7c15
	drawn := &l.drawn[fighter][stream]
	*drawn++
	dice := search.Rand(l.seed + (uint64(fighter)<<24|uint64(stream)<<16|uint64(*drawn))*golden)
	bits := dice.Uint64()
	part := bits + l.place*(bits>>blockBits|1)
	return part<<(64-blockBits) | (bits+l.place)*golden>>blockBits
}

func (l *luck) Damage(by, _ *rules.Fighter, low, high int32) int32 {
	return low + int32(l.draw(by.Index, damageStream)>>32*uint64(high-low+1)>>32)
}

func (l *luck) Happens(event rules.Event, f *rules.Fighter, chance float32) bool {
	return float32(l.draw(f.Index, event)>>40) < chance*(1<<24)
}
