package rules

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Regenerate heals the units of one type.
type Regenerate struct {
	Unit, Amount, Every int32
}

func (r *Rules) newRegenerate(in *api.Regenerate) (*Regenerate, error) {
	unit, err := r.UnitNames.Find("unit", in.GetUnit())
	p := &Regenerate{unit, in.GetAmount(), cmp.Or(in.GetEvery(), 1)}
	return p, cmp.Or(err, fault.Range("amount", p.Amount, 1, world.MaxCount), fault.Range("every", p.Every, 1, world.MaxCount))
}

func (p *Regenerate) run(s *Stepper) {
	w := s.world
	if w.Turn%p.Every != 0 {
		return
	}
	for i := range w.Units {
		if u := &w.Units[i]; u.Type == p.Unit && u.Health > 0 {
			fresh := min(int64(u.Count)*int64(s.rules.Units[u.Type].Health), world.MaxAmount)
			u.Health = max(u.Health, min(u.Health+p.Amount, int32(fresh)))
		}
	}
}

// Aura has the units of one type hurt every enemy near them that can move.
type Aura struct {
	Unit   int32
	Range  board.Radius
	Damage int32
}

func (r *Rules) newAura(in *api.Aura) (*Aura, error) {
	unit, unitErr := r.UnitNames.Find("unit", in.GetUnit())
	radius, rangeErr := r.reach("range", in.GetRange())
	return &Aura{unit, radius, in.GetDamage()}, cmp.Or(unitErr, rangeErr, fault.Range("damage", in.GetDamage(), 1, world.MaxCount))
}

func (p *Aura) run(s *Stepper) {
	w := s.world
	sources := s.zeroed(len(w.Units))[:0] // listed first, so that two auras can kill each other
	for i := range w.Units {
		if u := &w.Units[i]; u.Type == p.Unit && u.Health > 0 {
			sources = append(sources, int32(i))
		}
	}
	for _, i := range sources {
		source := &w.Units[i]
		for j := range w.Units {
			u := &w.Units[j]
			if u.Side != source.Side && u.Health > 0 && !s.rules.Units[u.Type].Immobile && w.Board.Within(source.Cell, u.Cell, p.Range) {
				s.wound(u, p.Damage, source.Side)
			}
		}
	}
}
