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
	seed, flip uint64
	drawn      [rules.MaxFighters][streams]uint16
}

// deal starts a seed's nth set of rolls. Each odd one is the opposite of the one before.
func (l *luck) deal(seed uint64, n int) {
	*l = luck{seed: uint64(search.NewRand(seed, uint64(n/2))), flip: -uint64(n % 2)}
}

func (l *luck) draw(fighter int, stream rules.Event) uint64 {
	drawn := &l.drawn[fighter][stream]
	*drawn++
	dice := search.Rand(l.seed + (uint64(fighter)<<24|uint64(stream)<<16|uint64(*drawn))*0x9e3779b97f4a7c15)
	return dice.Uint64() ^ l.flip
}

func (l *luck) Damage(by, _ *rules.Fighter, low, high int32) int32 {
	return low + int32(l.draw(by.Index, damageStream)>>32*uint64(high-low+1)>>32)
}

func (l *luck) Happens(event rules.Event, f *rules.Fighter, chance float32) bool {
	return float32(l.draw(f.Index, event)>>40) < chance*(1<<24)
}
