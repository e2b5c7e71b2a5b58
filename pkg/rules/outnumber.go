package rules

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxOutnumberRange keeps the pairs in a fight few enough to list.
const maxOutnumberRange = 8

// Outnumber is combat by numbers: a unit dies if an enemy in range is no more beset than it is.
type Outnumber struct {
	Range board.Radius
}

func (r *Rules) newOutnumber(in *api.Outnumber) (*Outnumber, error) {
	radius, err := r.gridRadius("range", in.GetRange())
	if err == nil && (radius.Extent() < 1 || radius.Extent() > maxOutnumberRange) {
		err = fault.At("range", "give a range of 1 to %d cells", maxOutnumberRange)
	}
	return &Outnumber{Range: radius}, err
}

func (o *Outnumber) run(s *Stepper) {
	s.locate()
	units := s.world.Units
	beset := s.zeroed(len(units))
	s.pairs = s.pairs[:0]
	for i := range units {
		if units[i].Health <= 0 {
			continue
		}
		s.world.Board.Spans(units[i].Cell, o.Range, func(from, to board.Cell) {
			for _, standing := range s.standing[from:to] {
				if other := standing - 1; other != world.Nobody && s.rules.Foes(units[i].Side, units[other].Side) {
					beset[i]++
					s.pairs = append(s.pairs, [2]int32{int32(i), other})
				}
			}
		})
	}
	for _, pair := range s.pairs {
		if unit, enemy := pair[0], pair[1]; beset[enemy] <= beset[unit] {
			units[unit].Health = 0
		}
	}
}
