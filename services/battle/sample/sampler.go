package sample

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
)

const (
	largestBlock = 8
	mostReplies  = 4 // searched enemy plans; the wary lanes are shared among them
)

// gumbel holds noise that turns "take the best" into a draw in proportion to exp(value / heat).
var gumbel = func() (noise [256]float32) {
	for i := range noise {
		noise[i] = float32(-math.Log(-math.Log((float64(i) + 0.5) / float64(len(noise)))))
	}
	return noise
}()

// sampler searches one fight. Our one plan is played in all 64 lanes. The enemy's moves are drawn
// from its habits in most, and are searched in the rest as replies to our plan.
type sampler struct {
	*fight
	board   *board.Board
	rand    search.Rand
	heat    float32
	own     *plan
	replies []*plan
	peace   float32 // our plan's value if nobody died or moved
	rounds  int
	scored  int // moves whose outcome was worked out

	block []int32
	saved []uint8
}

func (th *theatre) newSampler(f *fight, h *habits, rand search.Rand) *sampler {
	s := &sampler{
		fight: f, board: th.board, rand: rand, heat: float32(th.Heat), own: f.newPlan(true, rules.AllLanes),
		block: make([]int32, 0, largestBlock), saved: make([]uint8, len(f.fighters)),
	}
	s.peace = s.value(s.own)
	wary := int(th.Wary + 0.5)
	replies := min((wary+1)/2, mostReplies)
	for i := range replies {
		from, to := wary*i/replies, wary*(i+1)/replies
		s.replies = append(s.replies, f.newPlan(false, span(64-to, 64-from)))
	}
	h.predict(th, f, 64-wary, &s.rand)
	return s
}

// span gives the lanes from one up to another.
func span(from, to int) rules.Lanes { return rules.AllLanes << from &^ (rules.AllLanes << to) }

func (s *sampler) value(p *plan) float32 {
	return float32(float64(s.Score)*float64(p.scale)) + p.position
}

// iterate resamples a block of our fighters and, every other time, a block of one enemy reply.
func (s *sampler) iterate() {
	s.rounds++
	if len(s.replies) > 0 && s.rounds%2 == 0 {
		s.resample(s.replies[s.rounds/2%len(s.replies)], s.ours[s.rand.IntN(len(s.ours))])
	}
	s.resample(s.own, s.theirs[s.rand.IntN(len(s.theirs))])
}

// resample redraws the moves of the fighters that face one opponent. One unit alone seldom gains by
// advancing, so the block first moves together in some style; then each draws its move given the
// others'. The result stands only if it is no worse.
func (s *sampler) resample(p *plan, opponent int32) {
	block := s.gatherBlock(opponent)
	before, position := s.Score, p.position
	for _, i := range block {
		s.saved[i] = p.choice[i]
	}
	focus, way := s.fighters[opponent].options[0].cell, s.rand.IntN(s.board.Ways+1)
	jitter := func() float32 { return s.rand.Float32() }
	switch s.rand.IntN(8) {
	case 0, 1:
		p.restyle(block, func(o *option) float32 { return jitter() - float32(s.board.Squared(o.cell, focus)) })
	case 2:
		p.restyle(block, func(o *option) float32 { return jitter()/4 + o.closing })
	case 3:
		p.restyle(block, func(o *option) float32 { return jitter()/4 - o.closing })
	case 4:
		p.restyle(block, func(o *option) float32 { return jitter()*s.heat + o.gain })
	case 5, 6:
		p.restyle(block, func(o *option) float32 {
			if o.way == way {
				return 2
			}
			return jitter()/2 - max(o.closing, -o.closing)
		})
	}
	for _, i := range block {
		s.draw(p, i)
	}
	if float32(s.Score-before)*p.scale+p.position-position < 0 {
		for _, i := range block {
			p.move(i, s.saved[i])
		}
	}
}

// gatherBlock lists, in random order, the fighters that could meet an opponent, and sometimes those
// that could meet a neighbour of it.
func (s *sampler) gatherBlock(opponent int32) []int32 {
	block, ours := s.block[:0], !s.fighters[opponent].ours
	for extra := s.rand.IntN(3); ; extra-- {
		contacts := s.Contacts(opponent)
		for n, first := 0, s.rand.IntN(contacts); n < contacts && len(block) < largestBlock; n++ {
			if i := s.Contact(opponent, (first+n)%contacts).Enemy; s.fighters[i].ours == ours && !slices.Contains(block, i) {
				block = append(block, i)
				last, other := len(block)-1, s.rand.IntN(len(block))
				block[last], block[other] = block[other], block[last]
			}
		}
		if extra == 0 || len(block) == 0 {
			return block
		}
		opponent = s.Contact(block[0], s.rand.IntN(s.Contacts(block[0]))).Enemy
	}
}

// draw is one Gibbs step: a fighter takes a free option with a chance that rises with its value.
func (s *sampler) draw(p *plan, i int32) {
	options, start, base := s.fighters[i].options, p.choice[i], s.Score
	noisy := func(o uint8) float32 {
		return float32(s.Score-base)*p.scale + options[o].gain + s.heat*gumbel[uint8(s.rand.Uint64())]
	}
	best, most := start, noisy(start)
	for o := range uint8(len(options)) {
		if o == start || p.holder[options[o].spot] != vacant {
			continue
		}
		p.move(i, o)
		s.scored++
		if value := noisy(o); value > most {
			best, most = o, value
		}
	}
	p.move(i, best)
}
