package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Raze destroys a site that has an enemy unit on it.
type Raze struct {
	Site       int32
	Gain, Loss int32
}

func (r *Rules) newRaze(in *api.Raze) (*Raze, error) {
	site, err := r.SiteNames.Find("site", in.GetSite())
	return &Raze{site, in.GetGain(), in.GetLoss()}, cmp.Or(err, r.needGrid("site"),
		fault.Range("gain", in.GetGain(), 0, world.MaxCount), fault.Range("loss", in.GetLoss(), 0, world.MaxCount))
}

func (z *Raze) run(s *Stepper) {
	s.locate()
	w := s.world
	w.Sites = slices.DeleteFunc(w.Sites, func(site world.Site) bool {
		unit := s.unitAt(site.Cell)
		if site.Type != z.Site || unit == world.Nobody || !s.rules.Foes(w.Units[unit].Side, site.Side) {
			return false
		}
		w.Sides[w.Units[unit].Side].Score += z.Gain
		if site.Side != world.Nobody {
			w.Sides[site.Side].Score -= z.Loss
		}
		s.Razed = append(s.Razed, site)
		return true
	})
}

// Spawn makes a unit on each empty site whose owner can pay.
// The site longest unused goes first; ties go by the order of the world's sites.
type Spawn struct {
	Site, Unit int32
}

func (r *Rules) newSpawn(in *api.Spawn) (*Spawn, error) {
	site, siteErr := r.SiteNames.Find("site", in.GetSite())
	unit, unitErr := r.UnitNames.Find("unit", in.GetUnit())
	if unitErr == nil && r.Units[unit].Cost == 0 {
		unitErr = fault.At("unit", "give this unit type a cost")
	}
	return &Spawn{site, unit}, cmp.Or(siteErr, unitErr, r.needGrid("site"))
}

func (p *Spawn) run(s *Stepper) {
	s.locate()
	w := s.world
	empty := s.zeroed(len(w.Sites))[:0]
	for i := range w.Sites {
		site := &w.Sites[i]
		if site.Type != p.Site || site.Side == world.Nobody {
			continue
		}
		if unit := s.unitAt(site.Cell); unit == world.Nobody {
			empty = append(empty, int32(i))
		} else if w.Units[unit].Side == site.Side {
			site.Used = w.Turn
		}
	}
	slices.SortStableFunc(empty, func(a, b int32) int { return cmp.Compare(w.Sites[a].Used, w.Sites[b].Used) })
	cost := s.rules.Units[p.Unit].Cost
	for _, i := range empty {
		if site := &w.Sites[i]; w.Sides[site.Side].Money >= cost && len(w.Units) < world.MaxUnits {
			w.Sides[site.Side].Money -= cost
			site.Used = w.Turn
			s.enlist(site.Side, p.Unit, site.Cell)
		}
	}
}

// Gather uses up a site with units in range, and unless enemies contest it, pays the side of the oldest.
type Gather struct {
	Site   int32
	Range  board.Radius
	Amount int32
}

func (r *Rules) newGather(in *api.Gather) (*Gather, error) {
	site, siteErr := r.SiteNames.Find("site", in.GetSite())
	radius, rangeErr := r.gridRadius("range", in.GetRange())
	if siteErr == nil && rangeErr == nil && r.Sites[site].Blocks && radius.Extent() == 0 {
		rangeErr = fault.At("range", "no unit can stand on a site that blocks; give a range of at least 1")
	}
	amount := cmp.Or(in.GetAmount(), 1)
	return &Gather{site, radius, amount}, cmp.Or(siteErr, rangeErr, fault.Range("amount", amount, 1, world.MaxCount))
}

func (g *Gather) run(s *Stepper) {
	s.locate()
	w := s.world
	w.Sites = slices.DeleteFunc(w.Sites, func(site world.Site) bool {
		if site.Type != g.Site {
			return false
		}
		taker, contested := int32(world.Nobody), false
		s.cells = w.Board.AppendWithin(s.cells[:0], site.Cell, g.Range)
		for _, c := range s.cells {
			if unit := s.unitAt(c); unit != world.Nobody {
				contested = contested || taker != world.Nobody && s.rules.Foes(w.Units[taker].Side, w.Units[unit].Side)
				if taker == world.Nobody || w.Units[unit].ID < w.Units[taker].ID {
					taker = unit
				}
			}
		}
		if taker != world.Nobody && !contested {
			money := &w.Sides[w.Units[taker].Side].Money
			*money = min(*money+g.Amount, world.MaxAmount)
		}
		return taker != world.Nobody
	})
}

// Scatter drops sites on cells drawn at random. A draw that lands on a wall, unit or site is lost.
type Scatter struct {
	Site int32
	Rate float64 // draws a turn
}

func (r *Rules) newScatter(in *api.Scatter) (*Scatter, error) {
	site, err := r.SiteNames.Find("site", in.GetSite())
	return &Scatter{site, in.GetRate()}, cmp.Or(err, r.needGrid("site"), fault.Range("rate", in.GetRate(), 0.001, 1000))
}

func (p *Scatter) run(s *Stepper) {
	if s.dice == nil {
		return
	}
	s.locate()
	const grain = 1000 // the rate is rounded up or down by a roll, to this many parts
	w := s.world
	for range (int(p.Rate*grain) + s.dice.IntN(grain)) / grain {
		c := board.Cell(s.dice.IntN(w.Board.Size))
		taken := slices.ContainsFunc(w.Sites, func(site world.Site) bool { return site.Cell == c })
		if !taken && !s.rules.Wall(w, c) && s.unitAt(c) == world.Nobody && len(w.Sites) < world.MaxSites {
			w.Sites = append(w.Sites, world.Site{Type: p.Site, Side: world.Nobody, Cell: c})
		}
	}
}

// Bases lists the cells of the sites that can be razed: those of a side's team, and the others'.
func (r *Rules) Bases(w *world.World, side int32) (own, others []board.Cell) {
	raze := Find[*Raze](r)
	for i := range w.Sites {
		switch site := &w.Sites[i]; {
		case raze == nil || site.Type != raze.Site:
		case !r.Foes(side, site.Side):
			own = append(own, site.Cell)
		default:
			others = append(others, site.Cell)
		}
	}
	return own, others
}
