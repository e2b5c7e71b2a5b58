package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Regenerate heals units, and gives them ammunition.
type Regenerate struct {
	Units         []bool // by unit type
	OnSites       []bool // by site type; nil for anywhere
	Beside        []bool // by unit type; nil for with or without company
	Amount, Every int32
	Ammo          int32
	Resting, Paid bool
}

func (r *Rules) newRegenerate(in *api.Regenerate) (*Regenerate, error) {
	p := &Regenerate{Amount: in.GetAmount(), Every: cmp.Or(in.GetEvery(), 1), Resting: in.GetResting(), Paid: in.GetPaid(), Ammo: in.GetAmmo()}
	var errs [4]error
	if !slices.ContainsFunc(r.Kits, func(k Kit) bool { return k.Ammo > 0 }) {
		errs[3] = unused(in, "no unit type has ammo", "ammo")
	}
	p.Units, errs[0] = r.Class("unit", slices.DeleteFunc([]string{in.GetUnit()}, func(word string) bool { return word == "" }), true)
	p.OnSites, errs[1] = among(r.SiteNames, "on_sites", in.GetOnSites())
	if len(in.GetBeside()) > 0 {
		p.Beside, errs[2] = r.Class("beside", in.GetBeside(), false)
	}
	return p, cmp.Or(cmp.Or(errs[:]...), fault.Range("ammo", p.Ammo, 0, world.MaxCount),
		fault.Range("amount", p.Amount, world.Flag(p.Ammo == 0), world.MaxCount), fault.Range("every", p.Every, 1, world.MaxCount))
}

func (p *Regenerate) run(s *Stepper) {
	w := s.world
	if w.Turn%p.Every != 0 {
		return
	}
	for i := range w.Units {
		u := &w.Units[i]
		if !p.Units[u.Type] || u.Health <= 0 || !s.acts(u.Side) {
			continue
		}
		if p.Ammo > 0 && u.ShotsUsed > 0 && p.applies(s.rules, w, u) {
			u.ShotsUsed = max(min(u.ShotsUsed, s.rules.Kits[u.Type].Ammo)-p.Ammo, 0)
		}
		full := int64(s.rules.FullHealth(w, u))
		healed := min(int64(p.Amount), min(int64(u.Count)*full, world.MaxAmount)-int64(u.Health))
		price, money := healed*int64(s.rules.Units[u.Type].Cost*world.Flag(p.Paid))/full, &w.Sides[u.Side].Money
		if healed > 0 && price <= int64(*money) && p.applies(s.rules, w, u) {
			u.Health, *money = u.Health+int32(healed), *money-int32(price)
		}
	}
}

func (p *Regenerate) applies(r *Rules, w *world.World, u *world.Unit) bool {
	home := func(s world.Site) bool { return s.Cell == u.Cell && s.Side == u.Side && p.OnSites[s.Type] }
	healer := func(other world.Unit) bool {
		return p.Beside[other.Type] && !r.Foes(u.Side, other.Side) && other.Health > 0 && !w.Board.IsGraph() && w.Board.Steps(u.Cell, other.Cell) == 1
	}
	return (!p.Resting || u.Acted == 0 && u.Moved == 0) &&
		(p.OnSites == nil || slices.ContainsFunc(w.Sites, home)) && (p.Beside == nil || slices.ContainsFunc(w.Units, healer))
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
		if u := &w.Units[i]; u.Type == p.Unit && u.Health > 0 && s.acts(u.Side) {
			sources = append(sources, int32(i))
		}
	}
	for _, i := range sources {
		source := &w.Units[i]
		for j := range w.Units {
			u := &w.Units[j]
			if s.rules.Foes(source.Side, u.Side) && u.Health > 0 && !s.rules.Units[u.Type].Immobile && w.Board.Within(source.Cell, u.Cell, p.Range) {
				s.wound(u, p.Damage, source.Side)
			}
		}
	}
}
