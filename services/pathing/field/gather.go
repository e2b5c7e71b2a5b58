package field

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	takersEach   = 4  // the nearest units that are considered for a site
	nearbyEach   = 12 // and the nearest sites that may come before or after it
	longestRound = 5
	nearbySteps  = 12  // the search for nearby sites goes at least this far
	leftToAlly   = 0.1 // what a site is still worth, for each ally that is nearer than any of ours
)

// prize is a site to gather, with its distances.
type prize struct {
	cell   board.Cell
	worth  float32
	enemy  int32 // the turns in which an enemy could gather it
	takers []taker
	nearby []neighbour
	owner  int32 // the unit whose round it is on, or Nobody
}

type taker struct {
	unit, turns int32
	slope       [rules.MaxOptions]float32
}

type neighbour struct{ prize, turns int32 }

// errand tells where a gatherer will be free again, and when.
type errand struct {
	cell  board.Cell
	turns int32
}

// rounds plans which unit gathers which sites, and in what order.
type rounds struct {
	*doctrine.ForageParams
	prizes []prize
	of     [][]int32 // each unit's round
	decay  path.Decay
}

// gather pulls each gatherer to the first site of its round. It returns each unit's errand, if any.
func (s *survey) gather(p *doctrine.ForageParams) []errand {
	r := rounds{ForageParams: p, prizes: s.measurePrizes(int32(p.Reach)), of: make([][]int32, len(s.World.Units)), decay: path.NewDecay(p.Patience)}
	r.plan()
	pull, errands := s.Pull("gather"), make([]errand, len(s.World.Units))
	for _, unit := range s.own {
		round := r.of[unit]
		if len(round) == 0 {
			continue
		}
		first := &r.prizes[round[0]]
		taker := first.taker(unit)
		worth, turns := r.worth(unit, round)
		gain := float32(p.Gather) * worth
		if lead := first.enemy - taker.turns; lead == 0 || lead == 1 {
			gain *= float32(p.Race)
		}
		gains, from := pull.Gains(unit), s.World.Units[unit].Cell
		for way, to := range s.board.Around(from) {
			gains[way] = gain * taker.slope[way]
			if len(round) > 1 { // of equal ways, take the one that also nears the next site
				next := r.prizes[round[1]].cell
				gains[way] += gain / 8 * float32(s.board.Steps(from, next)-s.board.Steps(to, next))
			}
		}
		gains[s.board.Ways] = gain * taker.slope[s.board.Ways]
		errands[unit] = errand{r.prizes[round[len(round)-1]].cell, turns}
		if s.Explain {
			s.field.From(first.cell, int32(p.Reach))
			s.ShowRoute(unit, s.field.AppendWalk(nil, from))
		}
	}
	return errands
}

// measurePrizes searches out from each site for the units and sites near it.
func (s *survey) measurePrizes(reach int32) []prize {
	gather, w := rules.Find[*rules.Gather](s.Rules), s.World
	arm := gather.Range.Extent()
	var prizes []prize
	prizeAt := make([]uint16, s.board.Size)
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Type == gather.Site {
			// A site out of sight may have been taken since.
			const halfLife = 60
			worth := halfLife / float32(halfLife+site.Age%world.NeverSeen)
			prizes = append(prizes, prize{cell: site.Cell, worth: worth, enemy: path.Unreached, owner: world.Nobody})
			prizeAt[site.Cell] = uint16(len(prizes))
		}
	}
	for i := range prizes {
		p := &prizes[i]
		s.field.Clear()
		s.field.Seed(p.cell)
		for more := true; more; more = s.field.Depth() < reach && (len(p.takers) < takersEach/2 || s.field.Depth() < nearbySteps) && s.field.Grow() {
			turns := max(s.field.Depth()-arm, 1)
			for _, c := range s.field.Ring() {
				if other := int32(prizeAt[c]) - 1; other >= 0 && other != int32(i) && len(p.nearby) < nearbyEach {
					p.nearby = append(p.nearby, neighbour{other, max(s.field.Depth()-arm-1, 0) + 1})
				}
				switch unit := s.standing.At(c); {
				case unit == world.Nobody || s.Rules.Units[w.Units[unit].Type].Immobile:
				case s.Rules.Allies(s.Side, w.Units[unit].Side):
					if len(p.takers) == 0 && w.Units[unit].Age == 0 {
						p.worth *= leftToAlly
					}
				case w.Units[unit].Side != s.Side:
					if w.Units[unit].Age == 0 {
						p.enemy = min(p.enemy, turns)
					}
				case len(p.takers) < takersEach && w.MaySend(&w.Units[unit], p.cell):
					p.takers = append(p.takers, s.newTaker(unit, turns, p.cell, gather.Range))
				}
			}
		}
	}
	return prizes
}

func (s *survey) newTaker(unit, turns int32, site board.Cell, arm board.Radius) taker {
	t, from := taker{unit: unit, turns: turns}, s.World.Units[unit].Cell
	if s.board.Within(from, site, arm) {
		t.slope[s.board.Ways] = 1
	} else {
		s.field.Slope(t.slope[:], from, 1)
	}
	return t
}

func (p *prize) taker(unit int32) *taker {
	for i := range p.takers {
		if p.takers[i].unit == unit {
			return &p.takers[i]
		}
	}
	return nil
}

// plan puts each site where it adds most, nearest first, and then moves each again while that gains.
func (r *rounds) plan() {
	var order []int32
	for i := range r.prizes {
		if len(r.prizes[i].takers) > 0 {
			order = append(order, int32(i))
		}
	}
	slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(r.prizes[a].takers[0].turns, r.prizes[b].takers[0].turns) })
	for range 3 {
		for _, i := range order {
			r.place(i)
		}
	}
}

func (r *rounds) place(i int32) {
	p := &r.prizes[i]
	if p.owner != world.Nobody {
		var spare [longestRound]int32
		without := slices.DeleteFunc(append(spare[:0], r.of[p.owner]...), func(j int32) bool { return j == i })
		if r.profit(p.owner, without) < 0 {
			return // the rest of the round is reached by way of this site
		}
		r.of[p.owner], p.owner = append(r.of[p.owner][:0], without...), world.Nobody
	}
	best, bestAt := float32(0), 0
	try := func(unit int32) {
		if unit == world.Nobody || len(r.of[unit]) == longestRound {
			return
		}
		before := r.profit(unit, r.of[unit])
		for at := range len(r.of[unit]) + 1 {
			var spare [longestRound]int32
			if gain := r.profit(unit, slices.Insert(append(spare[:0], r.of[unit]...), at, i)) - before; gain > best {
				best, bestAt, p.owner = gain, at, unit
			}
		}
	}
	for j := range p.takers {
		try(p.takers[j].unit)
	}
	for _, n := range p.nearby {
		if owner := r.prizes[n.prize].owner; p.taker(owner) == nil {
			try(owner)
		}
	}
	if p.owner != world.Nobody {
		r.of[p.owner] = slices.Insert(r.of[p.owner], bestAt, i)
	}
}

// profit is a round's worth less the cost of the unit's time, or -1 if the way is not known.
func (r *rounds) profit(unit int32, round []int32) float32 {
	worth, turns := r.worth(unit, round)
	if turns < 0 {
		return -1
	}
	return worth * (1 - min(float32(r.Toil)*float32(turns)/max(float32(len(round)), 1), 0.9))
}

// worth discounts each site of a round by when it is reached. turns is -1 if the way is not known.
func (r *rounds) worth(unit int32, round []int32) (worth float32, turns int32) {
	for n, i := range round {
		p, leg := &r.prizes[i], int32(-1)
		if n > 0 {
			leg = max(p.turnsTo(round[n-1]), r.prizes[round[n-1]].turnsTo(i))
		} else if t := p.taker(unit); t != nil {
			leg = t.turns
		}
		if leg < 0 {
			return 0, -1
		}
		turns += leg
		share := p.worth * r.decay.At(turns)
		if p.enemy < turns {
			share *= float32(r.Beaten)
		}
		worth += share
	}
	return worth, turns
}

func (p *prize) turnsTo(other int32) int32 {
	for _, n := range p.nearby {
		if n.prize == other {
			return n.turns
		}
	}
	return -1
}
