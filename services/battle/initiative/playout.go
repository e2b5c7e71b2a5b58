package initiative

import (
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// longestPlayout bounds a play-out, in turns.
	longestPlayout = 400
	// outmatched is the share of strength below which a side may do best to ignore its losses.
	outmatched = 0.2
)

// style is how one side plays on. The other follows the usual quick rule.
type style struct {
	side     int
	meals    rules.Band // enemies that it leaves for its growing stacks to feed on
	reckless *tactics   // if set, it has given the battle up, and follows this rule instead
}

// playOut fights a battle to its end by the quick rule.
func (t *tactics) playOut(b *rules.Battle, l *luck, how *style) {
	for last := b.Turn + longestPlayout; !b.Over() && b.Turn < last; {
		b.Play(t.next(b, how, l.draw(b.Active, noiseStream)), l)
	}
}

func (t *tactics) next(b *rules.Battle, how *style, noise uint64) rules.Act {
	army := b.Alive & b.Sides[how.side]
	switch {
	case !army.Has(b.Active):
	case how.reckless != nil:
		return how.reckless.act(b, 0, noise)
	case how.meals != 0 && !t.growers.Has(b.Active) && army&t.growers != 0 && b.Lull < t.wariness:
		return t.act(b, how.meals, noise)
	}
	return t.act(b, 0, noise)
}

// styles lists the ways for a side to play on that are worth trying, the usual one first.
func (t *tactics) styles(b *rules.Battle, at *stakes) []*style {
	styles := []*style{{side: at.side}}
	if meals := t.meals(b, at.side); meals != 0 && b.Alive&b.Sides[at.side]&^t.growers != 0 {
		styles = append(styles, &style{side: at.side, meals: meals})
	}
	if t.share(at.side) < outmatched {
		reckless := *t
		reckless.wounds, reckless.due, reckless.finish, reckless.loss, reckless.block = 0.1, 0, 0, 0, 0
		for i := range b.Alive.All {
			reckless.power[i] = at.worth[i] / at.start[b.Fighters[i].Side]
		}
		styles = append(styles, &style{side: at.side, reckless: &reckless})
	}
	return styles
}

// share is a side's share of the strength on the field: a guess at its odds that needs no search.
func (t *tactics) share(side int) float32 {
	return (t.strength[side] + 1e-9) / (t.strength[0] + t.strength[1] + 2e-9)
}

// meals gives the enemies on which one of a side's stacks would grow.
func (t *tactics) meals(b *rules.Battle, side int) (meals rules.Band) {
	for i := range (b.Alive & b.Sides[side] & t.growers).All {
		f := &b.Fighters[i]
		for j := range (f.Prey & b.Alive).All {
			if b.Exchange(f, &b.Fighters[j], rules.Melee).Own.Count > b.Stacks[i].Count {
				meals |= rules.Only(j)
			}
		}
	}
	return meals
}

// stakes values the ends of a battle for one side: the win first, then the worth left on each side.
type stakes struct {
	side          int
	margin, haste float32
	worth         [rules.MaxFighters]float32
	start         [2]float32 // each side's worth
}

func newStakes(r *rules.Rules, b *rules.Battle, side int, p *doctrine.TreeParams) *stakes {
	s := &stakes{side: side, margin: float32(p.Margin), haste: float32(p.Haste)}
	for i := range b.Fighters {
		s.worth[i] = r.Units[b.Fighters[i].Type].Worth
	}
	s.start = s.left(b)
	return s
}

func (s *stakes) left(b *rules.Battle) (worth [2]float32) {
	for i := range b.Alive.All {
		worth[b.Fighters[i].Side] += s.worth[i] * float32(b.Stacks[i].Count)
	}
	return worth
}

// result is how one play-out ended.
type result struct {
	value float32 // what the search maximises
	wins  int32   // 1 or 0
}

func (s *stakes) result(b *rules.Battle) (r result) {
	left := s.left(b)
	us, them := s.side, 1-s.side
	own, other := tapered(left[us]/s.start[us]), tapered(left[them]/s.start[them])
	switch winner := b.Winner(); {
	case winner == them:
		r.value = -0.5
	case winner == us && !b.Stalled(): // to win by evading is not to be sought
		r.value, r.wins = 0.5, 1
	case winner == world.Nobody && !b.Over():
		r.value = (own - other) / (own + other) / 2
	}
	r.value += s.margin*(own-other) - s.haste*float32(b.Rounds)
	return r
}

// tapered bounds the share of its worth that an army keeps, so that no growth is worth risking the win for.
func tapered(share float32) float32 {
	if share <= 1 {
		return share
	}
	return 1.5 - 0.5/share
}
