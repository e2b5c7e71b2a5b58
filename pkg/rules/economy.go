package rules

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Capture gives a site to the only side that has units near it.
type Capture struct {
	Sites []bool // for each site type, whether it can be taken
	Range board.Radius
}

func (r *Rules) newCapture(in *api.Capture) (*Capture, error) {
	radius, err := r.gridRadius("range", in.GetRange())
	p := &Capture{make([]bool, len(r.Sites)), radius}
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
	s.locate()
	w := s.world
	for i := range w.Sites {
		site := &w.Sites[i]
		if !p.Sites[site.Type] {
			continue
		}
		if side, contested := s.holder(site.Cell, p.Range); side != world.Nobody && !contested {
			site.Side = side
		}
	}
}

// holder gives a side that has a unit within a radius of a cell, and whether another has too. It follows a locate.
func (s *Stepper) holder(centre board.Cell, radius board.Radius) (side int32, contested bool) {
	side = world.Nobody
	s.world.Board.Spans(centre, radius, func(from, to board.Cell) {
		for _, standing := range s.standing[from:to] {
			if standing != 0 {
				other := s.world.Units[standing-1].Side
				side, contested = other, contested || side != world.Nobody && side != other
			}
		}
	})
	return side, contested
}

// Income has each site or unit of one type pay its owner.
type Income struct {
	Site, Unit    int32 // one of them is Nobody
	Amount, Every int32
}

func (r *Rules) newIncome(in *api.Income) (*Income, error) {
	p := &Income{world.Nobody, world.Nobody, in.GetAmount(), cmp.Or(in.GetEvery(), 1)}
	var err error
	switch source := in.GetSource().(type) {
	case *api.Income_Site:
		p.Site, err = r.SiteNames.Find("site", source.Site)
	case *api.Income_Unit:
		p.Unit, err = r.UnitNames.Find("unit", source.Unit)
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
	pay := func(purse *int32) { *purse = min(*purse+p.Amount, world.MaxAmount) }
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Type == p.Site && site.Side != world.Nobody {
			pay(&w.Sides[site.Side].Money)
		}
	}
	for i := range w.Units {
		if u := &w.Units[i]; u.Type == p.Unit && u.Health > 0 {
			pay(s.rules.Purse(w, u))
		}
	}
}
