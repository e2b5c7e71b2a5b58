package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Capture gives a site to the only team that has units near it.
type Capture struct {
	Sites             []bool // for each site type, whether it can be taken
	Range             board.Radius
	By                []bool // for each unit type, whether it can take one
	Points            int32
	ByHealth, Ordered bool
}

func (r *Rules) newCapture(in *api.Capture) (*Capture, error) {
	radius, err := r.gridRadius("range", in.GetRange())
	by, byErr := r.Class("by", in.GetBy(), true)
	p := &Capture{make([]bool, len(r.Sites)), radius, by, in.GetPoints(), in.GetByHealth(), in.GetOrdered()}
	err = cmp.Or(err, byErr, fault.Range("points", p.Points, 0, world.MaxAmount))
	if p.Ordered {
		err = cmp.Or(err, unused(in, "an ordered capture is made on the site itself", "range"))
	}
	if len(r.Sites) == 0 {
		return nil, fault.At("sites", "the rules have no site types; list some")
	}
	for site := range p.Sites {
		p.Sites[site] = len(in.GetSites()) == 0
	}
	for _, name := range in.GetSites() {
		site, nameErr := r.SiteNames.Find("sites", name)
		p.Sites[site], err = true, cmp.Or(err, nameErr)
	}
	return p, err
}

func (p *Capture) screen(s *screening) { s.rehearse(p) }

func (p *Capture) run(s *Stepper) {
	if p.Ordered {
		return
	}
	s.locate()
	w := s.world
	for i := range w.Sites {
		site := &w.Sites[i]
		if !p.Sites[site.Type] {
			continue
		}
		switch side, vigour, contested := p.holder(s, site.Cell); {
		case side == world.Nobody || contested || !s.rules.Foes(side, site.Side) || vigour == 0:
			site.Progress, site.Taker = 0, 0
		case s.acts(side):
			p.advance(site, side, vigour)
		}
	}
}

// Pace is the progress that units of some vigour make in a turn.
func (p *Capture) Pace(vigour int32) int32 {
	if p.ByHealth {
		return vigour
	}
	return 1
}

// advance adds a turn's progress to a side's capture of a site.
func (p *Capture) advance(site *world.Site, side, vigour int32) {
	if site.Taker != 0 && site.Taker != side+1 {
		site.Progress = 0
	}
	if site.Progress, site.Taker = site.Progress+p.Pace(vigour), side+1; site.Progress >= p.Points {
		site.Side, site.Progress, site.Taker = side, 0, 0
	}
}

// holder gives the lowest side with a unit that can capture within range of a cell, the vigour of all
// such units, and whether enemies meet there. It follows a locate.
func (p *Capture) holder(s *Stepper, centre board.Cell) (side, vigour int32, contested bool) {
	side = world.Nobody
	last := side
	s.world.Board.Spans(centre, p.Range, func(from, to board.Cell) {
		for _, standing := range s.standing[from:to] {
			if standing != 0 {
				u := &s.world.Units[standing-1]
				if p.By[u.Type] {
					vigour = min(vigour+s.rules.Vigour(s.world, u), world.MaxAmount)
					side = int32(min(uint32(side), uint32(u.Side)))
				}
				last, contested = u.Side, contested || last != world.Nobody && s.rules.Foes(last, u.Side)
			}
		}
	})
	return side, vigour, contested
}

// Income has each site or unit of one type pay its owner.
type Income struct {
	Site, Unit    int32 // at least one is Nobody; if both are, each side is paid once
	Amount, Every int32
	Score         bool // it is paid as score
}

func (r *Rules) newIncome(in *api.Income) (*Income, error) {
	p := &Income{world.Nobody, world.Nobody, in.GetAmount(), cmp.Or(in.GetEvery(), 1), in.GetScore()}
	var err error
	switch source := in.GetSource().(type) {
	case *api.Income_Site:
		p.Site, err = r.SiteNames.Find("site", source.Site)
	case *api.Income_Unit:
		p.Unit, err = r.UnitNames.Find("unit", source.Unit)
	case *api.Income_Side:
		if !source.Side {
			err = fault.At("side", "set it to true, or name the site type or the unit type that pays")
		}
	default:
		err = fault.At("site", "name the site type or the unit type that pays")
	}
	return p, cmp.Or(err, fault.Range("amount", p.Amount, 1, world.MaxCount), fault.Range("every", p.Every, 1, world.MaxCount))
}

func (p *Income) screen(s *screening) { s.rehearse(p) }

func (p *Income) run(s *Stepper) {
	w := s.world
	if w.Turn%p.Every != 0 {
		return
	}
	pay := func(side int32, purse *int32) {
		if p.Score {
			purse = &w.Sides[side].Score
		}
		*purse = min(*purse+p.Amount, world.MaxAmount)
	}
	for side := range w.Sides {
		if p.Site == world.Nobody && p.Unit == world.Nobody && s.acts(int32(side)) {
			pay(int32(side), &w.Sides[side].Money)
		}
	}
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Type == p.Site && site.Side != world.Nobody && s.acts(site.Side) {
			pay(site.Side, &w.Sides[site.Side].Money)
		}
	}
	for i := range w.Units {
		if u := &w.Units[i]; u.Type == p.Unit && u.Health > 0 && s.acts(u.Side) {
			pay(u.Side, s.rules.Purse(w, u))
		}
	}
}

// Upkeep has each side pay for its units.
type Upkeep struct {
	Costs             []int32 // by unit type
	Free, FreePerSite int32
}

func (r *Rules) newUpkeep(in *api.Upkeep) (*Upkeep, error) {
	p := &Upkeep{Free: in.GetFree(), FreePerSite: in.GetFreePerSite()}
	for _, unitType := range r.Spec.GetUnitTypes() {
		p.Costs = append(p.Costs, unitType.GetUpkeep())
	}
	if slices.Min(p.Costs) < 0 || slices.Max(p.Costs) == 0 {
		return nil, fault.At("upkeep", "give some unit type an upkeep, and none a negative one")
	}
	return p, cmp.Or(fault.Range("free", p.Free, 0, world.MaxCount), fault.Range("free_per_site", p.FreePerSite, 0, world.MaxCount))
}

// Due is a side's upkeep, less what it is let off. It may be negative.
func (p *Upkeep) Due(w *world.World, side int32) int64 {
	due := -int64(p.Free)
	for i := range w.Units {
		if u := &w.Units[i]; u.Side == side && u.Health > 0 {
			due += int64(p.Costs[u.Type])
		}
	}
	for i := range w.Sites {
		due -= int64(p.FreePerSite * world.Flag(w.Sites[i].Side == side))
	}
	return due
}

func (p *Upkeep) screen(s *screening) { s.rehearse(p) }

func (p *Upkeep) run(s *Stepper) {
	for side := range int32(len(s.world.Sides)) {
		if money := &s.world.Sides[side].Money; s.acts(side) {
			*money -= int32(min(max(p.Due(s.world, side), 0), int64(*money)))
		}
	}
}
