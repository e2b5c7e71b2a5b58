package sample

import (
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/rules"
)

const vacant = -1

// plan is one side's choice of an option for each of its fighters, no two on one cell. It is played
// out in some lanes of the clash.
type plan struct {
	*fight
	lanes    rules.Lanes
	scale    float32 // turns the clash's score into this side's gain, as if all lanes were its own
	choice   []uint8
	holder   []int32 // by spot
	position float32 // the sum of the chosen options' gains
	picked   []uint8 // scratch, for restyle
}

func (f *fight) newPlan(ours bool, lanes rules.Lanes) *plan {
	p := &plan{
		fight: f, lanes: lanes, scale: 1 / float32(pointsEach*bits.OnesCount64(lanes)),
		choice: make([]uint8, len(f.fighters)), holder: make([]int32, f.spots), picked: make([]uint8, len(f.fighters)),
	}
	members := f.ours
	if !ours {
		members, p.scale = f.theirs, -p.scale
	}
	for spot := range p.holder {
		p.holder[spot] = vacant
	}
	for _, i := range members {
		p.holder[f.fighters[i].options[0].spot] = i
		p.position += f.fighters[i].options[0].gain
	}
	return p
}

// move puts a fighter on an option. The caller sees to it that no two end on one spot.
func (p *plan) move(i int32, to uint8) {
	if p.choice[i] == to {
		return
	}
	options := p.fighters[i].options
	old := &options[p.choice[i]]
	if p.holder[old.spot] == i {
		p.holder[old.spot] = vacant
	}
	p.holder[options[to].spot], p.choice[i] = i, to
	p.position += options[to].gain - old.gain
	p.Move(i, p.lanes, int(to))
}

// restyle has each of a block of fighters in turn take the free option that it likes best. If one
// is left with none, nothing changes.
func (p *plan) restyle(block []int32, liking func(*option) float32) {
	spot := func(i int32, option uint8) *int32 { return &p.holder[p.fighters[i].options[option].spot] }
	for _, i := range block {
		*spot(i, p.choice[i]) = vacant
	}
	for n, i := range block {
		best, most := -1, float32(0)
		for o := range p.fighters[i].options {
			if *spot(i, uint8(o)) != vacant {
				continue
			}
			if liked := liking(&p.fighters[i].options[o]); best < 0 || liked > most {
				best, most = o, liked
			}
		}
		if best < 0 {
			for _, j := range block[:n] {
				*spot(j, p.picked[j]) = vacant
			}
			for _, j := range block {
				*spot(j, p.choice[j]) = j
			}
			return
		}
		p.picked[i], *spot(i, uint8(best)) = uint8(best), i
	}
	for _, i := range block {
		p.move(i, p.picked[i])
	}
}
