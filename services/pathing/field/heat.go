package field

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// scouting holds the parameters of the heat map; doctrine.ForageParams explains them.
type scouting struct {
	gain, half    float32
	foresight     float64
	unseen, watch float32
	rivalry       int32
}

const (
	scoutingReach = 48
	watchRadius   = 12
)

// claim tells which unit is nearest a cell, and which of its steps lead there.
type claim struct {
	unit uint16 // 1 + its index; 0 for ground left to another side or a gatherer
	ways uint8
}

// scout is the heat map. Ground warms while it is unseen, by the sites that may have appeared on it,
// and each cell pulls only its nearest unit. So units spread out, and come back to stale ground.
func (s *survey) scout(errands []errand, p scouting) {
	w := s.World
	if w.Age == nil || p.gain == 0 {
		return
	}
	claims := s.divideGround(errands, p.rivalry)
	warmth, decay := s.warmth(p.unseen), path.NewDecay(p.foresight)
	ways := s.board.Ways
	heat := make([]float32, len(w.Units)*ways)
	add := func(c board.Cell, weight float32) {
		if claim := claims[c]; claim.unit != 0 && w.Age[c] != 0 {
			value := weight * warmth[w.Age[c]] * decay.At(s.field.Dist[c])
			for rest := claim.ways; rest != 0; rest &= rest - 1 {
				heat[int(claim.unit-1)*ways+bits.TrailingZeros8(rest)] += value
			}
		}
	}
	for _, c := range s.field.Reached() {
		add(c, 1)
	}
	bases, _ := s.Rules.Bases(w, s.Side)
	for _, base := range bases {
		for _, c := range s.board.AppendWithin(nil, base, board.Radius{Steps: watchRadius}) {
			if w.Age[c] != world.NeverSeen {
				add(c, p.watch)
			}
		}
	}

	pull := s.Pull("look at ground not seen lately")
	for _, unit := range s.own {
		own := heat[int(unit)*ways:][:ways]
		if most := slices.Max(own); most > 0 {
			gains := pull.Gains(unit)
			for way, value := range own {
				// A step that leads to none of the heat is as bad as the best step is good.
				gains[way] = p.gain * (2*value - most) / (most + p.half)
			}
		}
	}
	if s.Explain {
		s.showHeat(warmth)
	}
}

// warmth gives the sites expected on a cell of each age.
func (s *survey) warmth(unseen float32) (warmth *[256]float32) {
	rate := float32(1e-4)
	if scatter := rules.Find[*rules.Scatter](s.Rules); scatter != nil {
		rate = float32(scatter.Rate) / float32(s.board.Size)
	}
	warmth = new([256]float32)
	for age := range warmth {
		warmth[age] = rate * float32(age)
	}
	warmth[world.NeverSeen] = rate * (unseen + float32(min(s.World.Turn, world.LongAgo)))
	return warmth
}

// divideGround spreads the field from all units at once. A gatherer starts where and when its
// errand ends, and an enemy after a handicap.
func (s *survey) divideGround(errands []errand, rivalry int32) []claim {
	type start struct {
		errand
		unit uint16
	}
	var starts []start
	for i := range s.World.Units {
		switch u := &s.World.Units[i]; {
		case s.Rules.Allies(s.Side, u.Side), u.Side == s.Side && !s.World.MaySend(u, u.Cell):
			starts = append(starts, start{errand: errand{u.Cell, 0}})
		case u.Side != s.Side:
			starts = append(starts, start{errand: errand{u.Cell, rivalry}})
		case errands != nil && errands[i].turns > 0:
			starts = append(starts, start{errand: errands[i]})
		case !s.Rules.Units[u.Type].Immobile:
			starts = append(starts, start{errand{u.Cell, 0}, uint16(i + 1)})
		}
	}
	slices.SortStableFunc(starts, func(a, b start) int { return cmp.Compare(a.turns, b.turns) })

	f, claims := s.field, make([]claim, s.board.Size)
	next, ways := s.board.Table(), s.board.Ways
	f.Clear()
	for f.Depth() < scoutingReach {
		for ; len(starts) > 0 && starts[0].turns <= f.Depth(); starts = starts[1:] {
			if f.Seed(starts[0].cell) {
				claims[starts[0].cell].unit = starts[0].unit
			}
		}
		ring := f.Ring()
		if !f.Grow() && len(starts) == 0 {
			break
		}
		for _, c := range ring {
			from := claims[c]
			if from.unit == 0 {
				continue
			}
			for way, to := range next[int(c)*ways:][:ways] {
				if onward := &claims[to]; f.Dist[to] == f.Depth() && (onward.unit == 0 || onward.unit == from.unit) {
					onward.unit = from.unit
					onward.ways |= cmp.Or(from.ways, 1<<way)
				}
			}
		}
	}
	return claims
}

func (s *survey) showHeat(warmth *[256]float32) {
	values := make([]float32, s.board.Size)
	for c, age := range s.World.Age {
		if s.field.Dist[c] != path.Blocked {
			values[c] = warmth[age]
		}
	}
	s.ShowOverlay("heat", values)
}
