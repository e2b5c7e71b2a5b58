package direct

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// surveyWork bounds the cells searched in a turn. Past it, units make for their posts as the crow flies.
	surveyWork = 4 << 20
	// settled is the turns for which a unit must have stood still to be walked round, not waited for.
	settled = 2
	// noWay is added to the distance of a cell from which there is none.
	noWay = 1 << 24
	// allWays is the ways from a square where there are diagonals.
	allWays = 8
)

// party is units that are bound for one zone, and move alike.
type party struct {
	zone
	path.Movement
	banned []board.Cell
	units  []*wish
}

// surveyor measures the ways to zones.
type surveyor struct {
	*Direction
	world          *world.World
	fixed, crowded []board.Cell // the cells blocked for good, and those blocked for now
	footing        rules.Footing
	maps           map[path.Movement]*path.Map
	work           int

	party  *party
	listed []board.Cell
	dist   []float32 // by cell: 1 + its distance from the party's zone, or 0
}

func (d *Direction) newSurveyor(w *world.World) *surveyor {
	s := &surveyor{Direction: d, world: w, maps: map[path.Movement]*path.Map{}, dist: make([]float32, w.Board.Size)}
	for _, site := range w.Sites {
		if d.rules.Sites[site.Type].Blocks {
			s.fixed = append(s.fixed, site.Cell)
		}
	}
	s.footing = d.rules.Footing(w)
	for i := range w.Units {
		u := &w.Units[i]
		switch posted := w.DirectiveOf(u); {
		case d.rules.Units[u.Type].Immobile:
			s.fixed = append(s.fixed, u.Cell)
		case u.Age > 0:
		case u.Still >= settled && d.rules.CanStep(u), w.Banned(u, world.Move), posted.Post == u.Cell && posted.Range == board.Radius{}:
			if s.crowded = append(s.crowded, u.Cell); d.tail(u) != u.Cell {
				s.crowded = append(s.crowded, d.tail(u))
			}
			for _, c := range w.Board.Around(u.Cell) {
				if s.footing.Shuns(d.side, c) {
					s.crowded = append(s.crowded, c)
				}
			}
		}
	}
	return s
}

// tail gives the other cell of a wide unit, and otherwise its own.
func (d *Direction) tail(u *world.Unit) board.Cell {
	if !d.rules.Spec.GetUnitTypes()[u.Type].GetWide() {
		return u.Cell
	}
	return u.Cell + board.Cell(2*d.rules.Party(u.Side)-1)
}

// parties groups units by where they are going and how they move, in the order of each group's first.
func (s *surveyor) parties(units []*wish, bound func(*wish) zone) (parties []*party) {
	type key struct {
		zone
		unitType, loner int32
	}
	known := map[key]*party{}
	for _, wish := range units {
		u := &s.world.Units[wish.unit]
		k, banned := key{bound(wish), u.Type, world.Nobody}, s.World.BannedCells(u)
		if len(banned) > 0 {
			k.loner = wish.unit
		}
		if known[k] == nil {
			known[k] = &party{zone: k.zone, Movement: s.movement(k.unitType), banned: banned}
			parties = append(parties, known[k])
		}
		known[k].units = append(known[k].units, wish)
	}
	return parties
}

// movement takes a diagonal for 1 step or for the root of 2, whichever is nearer to its cooldown.
func (s *surveyor) movement(unitType int32) path.Movement {
	kit := &s.rules.Kits[unitType]
	slower := s.world.Board.Ways == allWays && 5*int64(kit.Diagonal) > 6*int64(kit.Straight)
	return path.Movement{Costs: s.costs(unitType), CutCorners: true, EqualDiagonals: !slower}
}

// diagonal reports whether two neighbouring cells meet only at a corner.
func (s *surveyor) diagonal(from, to board.Cell) bool {
	return s.world.Board.Ways == allWays && s.world.Board.Squared(from, to) > 1
}

// length is what a step costs the party.
func (s *surveyor) length(from, to board.Cell) float32 {
	cost := float32(s.party.Costs[s.world.Terrain[to]])
	if !s.party.EqualDiagonals && s.diagonal(from, to) {
		return cost * math.Sqrt2
	}
	return cost
}

func (s *surveyor) costs(unitType int32) (costs path.Costs) {
	if s.rules.SideTurn != nil {
		return s.rules.SideTurn.Gaits[unitType].Costs
	}
	for terrain := range s.rules.Legend {
		costs[terrain] = uint8(world.Flag(!s.rules.Walls()[terrain] || s.flies(unitType)))
	}
	return costs
}

func (s *surveyor) flies(unitType int32) bool {
	return s.rules.Spec.GetUnitTypes()[unitType].GetFlies()
}

// survey measures the way to a party's zone: round the units that stand in it if that leaves one for
// every member, and otherwise through them.
func (s *surveyor) survey(p *party) {
	s.party = p
	if s.forget(); s.work > surveyWork || s.outOfTime() {
		return
	}
	m := s.maps[p.Movement]
	if m == nil {
		m = path.NewMap(s.world.Board, s.world.Terrain, p.Movement)
		s.maps[p.Movement], s.work = m, s.work+s.world.Board.Size
	}
	finder := m.Finder()
	defer finder.Release()
	walks := !s.flies(s.world.Units[p.units[0].unit].Type)
	if walks {
		finder.Block(s.fixed...)
		finder.Block(p.banned...)
		s.work += len(s.fixed)
	}
	hindered := walks && len(s.crowded) > 0
	if hindered && s.spreadRound(finder, s.ends(true)) {
		return
	}
	met := func(wish *wish) bool { return s.from(s.world.Units[wish.unit].Cell) < noWay }
	if s.spread(finder, s.ends(false)) || s.work > surveyWork || slices.ContainsFunc(p.units, met) {
		return
	}
	if brink := []board.Cell{s.brink(finder)}; !hindered || !s.spreadRound(finder, brink) {
		s.spread(finder, brink)
	}
}

// spreadRound is spread, round the units that stand still. One that stands on the only end does not close it.
func (s *surveyor) spreadRound(finder *path.Finder, ends []board.Cell) bool {
	defer finder.Unblock(finder.Block())
	for _, c := range s.crowded {
		if len(ends) != 1 || c != ends[0] {
			finder.Block(c)
		}
	}
	s.work += len(s.crowded)
	return s.spread(finder, ends)
}

// brink gives the cell nearest a zone that is sealed off, of those that the party's first unit can get to.
func (s *surveyor) brink(finder *path.Finder) board.Cell {
	b, centre, best := s.world.Board, s.party.centre, s.world.Units[s.party.units[0].unit].Cell
	cells := finder.Spread([]board.Cell{best}, math.Inf(1))
	s.work += len(cells)
	for _, c := range cells {
		if cmp.Or(cmp.Compare(b.Squared(c, centre), b.Squared(best, centre)), cmp.Compare(c, best)) < 0 {
			best = c
		}
	}
	return best
}

func (s *surveyor) forget() {
	for _, c := range s.listed {
		s.dist[c] = 0
	}
	s.listed = s.listed[:0]
}

// spread searches outwards from some cells, further each time, and reports whether it met the whole party.
func (s *surveyor) spread(finder *path.Finder, ends []board.Cell) bool {
	w, limit := s.world, int32(0)
	if s.forget(); len(s.party.units) == 1 && len(ends) > 0 {
		return s.trace(finder, ends)
	}
	for _, wish := range s.party.units {
		limit = max(limit, w.Board.Steps(w.Units[wish.unit].Cell, s.party.centre))
	}
	for limit, before := float64(limit)+2*float64(slices.Max(s.party.Costs[:])), -1; len(s.listed) > before && s.work <= surveyWork; limit *= 2 {
		before = len(s.listed)
		s.forget()
		s.listed = append(s.listed, finder.Gather(ends, limit)...)
		s.work += len(s.listed)
		for _, c := range s.listed {
			s.dist[c] = 1 + float32(finder.Distance(c))
		}
		if !slices.ContainsFunc(s.party.units, func(wish *wish) bool { return s.from(w.Units[wish.unit].Cell) >= noWay }) {
			return true
		}
	}
	return false
}

// trace measures one shortest way for a party of one, which is far less work than a field. It reports whether there is one.
func (s *surveyor) trace(finder *path.Finder, ends []board.Cell) bool {
	w, from := s.world, s.world.Units[s.party.units[0].unit].Cell
	end := slices.MinFunc(ends, func(a, b board.Cell) int { return cmp.Compare(w.Board.Squared(from, a), w.Board.Squared(from, b)) })
	if !s.beeline(finder, from, end) {
		_, found := finder.PathByCost(from, end)
		if s.work += finder.Work(); !found && (len(ends) == 1 || !s.chooseAnother(finder, from, ends)) {
			return false
		}
		s.listed = finder.AppendSteps(s.listed)
		end = s.listed[len(s.listed)-1]
	}
	s.work += len(s.listed)
	left, next := float32(1), end
	for _, c := range slices.Backward(s.listed) {
		if c != end {
			left += s.length(c, next)
		}
		s.dist[c], next = left, c
	}
	return true
}

// chooseAnother finds the way to whichever end is nearest by it, once the nearest on the map has proved to have none.
func (s *surveyor) chooseAnother(finder *path.Finder, from board.Cell, ends []board.Cell) (found bool) {
	nearest := finder.Nearest(from, ends, 1, math.Inf(1))
	if s.work += finder.Work(); len(nearest) > 0 {
		finder.Choose(nearest[0])
	}
	return len(nearest) > 0
}

// beeline lists the straight way between two cells, if it is clear and costs the least that any could.
// Where diagonals are free, a search would as soon give one that swings far out and back.
func (s *surveyor) beeline(finder *path.Finder, from, end board.Cell) bool {
	b, cells := s.world.Board, append(s.listed, from)
	if b.Ways != allWays || !s.party.EqualDiagonals {
		return false
	}
	for at := from; at != end; cells = append(cells, at) {
		at = slices.MinFunc(b.Around(at), func(x, y board.Cell) int { return cmp.Compare(b.Squared(x, end), b.Squared(y, end)) })
		if !finder.Open(at) || s.party.Costs[s.world.Terrain[at]] != 1 {
			return false
		}
	}
	s.listed = cells
	return true
}

// ends lists the cells of the zone that the party could stand on or, if it has none, the nearest outside it.
func (s *surveyor) ends(roundUnits bool) []board.Cell {
	w, p := s.world, s.party
	s.forget()
	s.listed = append(append(s.listed, s.fixed...), p.banned...)
	if roundUnits && p.Extent() > 0 {
		s.listed = append(s.listed, s.crowded...)
	}
	for _, c := range s.listed {
		s.dist[c] = -1
	}
	ends := path.AppendEnds(nil, w.Board, p.centre, p.Radius, func(c board.Cell) bool {
		s.work++
		return p.Costs[w.Terrain[c]] != 0 && s.dist[c] >= 0
	})
	s.forget()
	return ends
}

// from gives the distance from a cell to the zone last surveyed. A cell that was taken for blocked is
// measured by its neighbours, since a unit may be starting from it.
func (s *surveyor) from(c board.Cell) float32 {
	w, p := s.world, s.party
	if s.dist[c] > 0 {
		return s.dist[c] - 1
	}
	least := float32(math.MaxFloat32)
	for _, next := range w.Board.Around(c) {
		if s.dist[next] > 0 && p.Costs[w.Terrain[c]] > 0 {
			least = min(least, s.dist[next]-1+s.length(c, next))
		}
	}
	return min(least, noWay+2*float32(w.Board.Steps(c, p.centre)))
}

// nearest gives, of the cells that a unit can reach, the best for getting into the zone last surveyed.
// Of equals it takes the one that is least far to go, which may be the unit's own.
func (s *surveyor) nearest(u *world.Unit, cells []board.Cell) board.Cell {
	b, best, least := s.world.Board, u.Cell, s.from(u.Cell)
	for _, c := range cells {
		d := s.from(c)
		if (d < least || d == least && b.Squared(u.Cell, c) < b.Squared(u.Cell, best)) && s.mayStop(u, c) {
			best, least = c, d
		}
	}
	return best
}

// mayStop heeds the bans alone, since a unit on the march is outside its zone.
func (s *surveyor) mayStop(u *world.Unit, c board.Cell) bool {
	bans := world.World{Limits: world.Limits{Bans: s.World.Bans}}
	return bans.MayMove(u, c)
}
