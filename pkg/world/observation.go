package world

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Sighting is an observation, checked and decoded.
type Sighting struct {
	Turn   int32
	Units  []Unit
	Sites  []Site
	Sides  []Side
	Fallen []Unit
	Ground []Ground
	Stats  []Stats
	HasIDs bool
}

// Ground is the terrain of one cell.
type Ground struct {
	Cell    board.Cell
	Terrain uint8
}

// Decode checks an observation of a board.
func (c *Catalog) Decode(b *board.Board, in *api.Observation) (*Sighting, error) {
	if err := cmp.Or(
		fault.Range("turn", in.GetTurn(), 0, MaxAmount),
		fault.AtMost("units", len(in.GetUnits()), MaxUnits),
		fault.AtMost("fallen", len(in.GetFallen()), MaxUnits),
		fault.AtMost("sites", len(in.GetSites()), MaxSites),
		fault.AtMost("sides", len(in.GetSides()), MaxSides),
		fault.AtMost("ground", len(in.GetGround()), b.Size),
	); err != nil {
		return nil, err
	}
	s := &Sighting{Turn: in.GetTurn()}
	var errs [5]error
	s.Units, errs[0] = decodeAll("units", b, in.GetUnits(), c.decodeUnit)
	s.Fallen, errs[1] = decodeAll("fallen", b, in.GetFallen(), c.decodeUnit)
	s.Sites, errs[2] = decodeAll("sites", b, in.GetSites(), c.decodeSite)
	s.Ground, errs[3] = decodeAll("ground", b, in.GetGround(), c.decodeGround)
	s.Sides, errs[4] = decodeSides(in.GetSides())
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	return s, cmp.Or(s.decodeStats(c, in.GetUnits()), s.identify(in), s.activate(in))
}

func decodeAll[In, Out any](field string, b *board.Board, in []In, decode func(*board.Board, In, *Out) error) ([]Out, error) {
	out := make([]Out, len(in))
	for i := range in {
		if err := decode(b, in[i], &out[i]); err != nil {
			return nil, fault.InItem(field, i, err)
		}
	}
	return out, nil
}

func (c *Catalog) decodeUnit(b *board.Board, in *api.Unit, u *Unit) error {
	unitType, typeErr := c.UnitNames.Find("type", in.GetType())
	cell, cellErr := b.Locate(in.GetX(), in.GetY(), in.GetNode())
	if typeErr != nil || cellErr != nil {
		return cmp.Or(typeErr, cellErr)
	}
	*u = c.NewUnit(in.GetId(), in.GetSide(), unitType, cell)
	u.Count = cmp.Or(in.GetCount(), 1)
	u.Health = cmp.Or(in.GetHealth(), int32(min(int64(u.Count)*int64(u.Health), MaxAmount+1)))
	u.MoveWait, u.ActWait, u.Money, u.LandsIn = in.GetMoveWait(), in.GetActWait(), in.GetMoney(), in.GetLandsIn()
	u.Acted, u.Waited, u.ExtraTurn = Flag(in.GetActed()), Flag(in.GetWaited()), Flag(in.GetExtraTurn())
	u.Retaliated, u.ShotsUsed, u.Lull = in.GetRetaliated(), in.GetShotsUsed(), in.GetLull()
	u.Morale, u.FullCount = in.GetMorale(), in.GetFullCount()
	u.Moved, u.StepsLeft = Flag(in.GetMoved()), in.GetStepsLeft()
	if in.GetToward() != "" || u.LandsIn != 0 {
		var err error
		if u.Toward, err = b.Locate(0, 0, in.GetToward()); err != nil || u.LandsIn == 0 {
			return fault.At("toward", "a stack on a link needs both a node of the graph and lands_in")
		}
	}
	return c.checkUnit(b, u)
}

// checkUnit guards everything that engines index or count by.
func (c *Catalog) checkUnit(b *board.Board, u *Unit) error {
	if !within(u.Type, len(c.Units)) || !b.Has(u.Cell) || u.Came != board.Nowhere && !b.Has(u.Came) {
		return fault.At("type", "its type or place is not in this match")
	}
	if u.LandsIn != 0 && (!b.IsGraph() || !b.Has(u.Toward) || u.LandsIn < 0 || u.LandsIn > b.Length(u.Cell, u.Toward)) {
		return fault.At("lands_in", "no link from its node to toward takes %d turns or more", u.LandsIn)
	}
	// Every unit passes here on each hop, so the usual case is told at a glance, with narrower bounds than those below.
	if uint32(u.Side) < MaxSides && uint32(u.Age) <= NeverSeen && uint32(u.Retaliated|u.StepsLeft|(u.Morale+32)) < 64 &&
		uint32((u.Count-1)|(u.Health-1)|u.MoveWait|u.ActWait|u.Money|u.Still|u.ShotsUsed|u.FullCount|u.Lull) < MaxCount/2 {
		return nil
	}
	return cmp.Or(
		fault.Range("side", u.Side, 0, MaxSides-1),
		fault.Range("count", u.Count, 1, MaxCount),
		fault.Range("health", u.Health, 1, MaxAmount),
		fault.Range("move_wait", u.MoveWait, 0, MaxAmount),
		fault.Range("act_wait", u.ActWait, 0, MaxAmount),
		fault.Range("money", u.Money, 0, MaxAmount),
		fault.Range("age", u.Age, 0, NeverSeen),
		fault.Range("still", u.Still, 0, MaxAmount),
		fault.Range("retaliated", u.Retaliated, 0, MaxRetaliations),
		fault.Range("shots_used", u.ShotsUsed, 0, MaxCount),
		fault.Range("morale", u.Morale, -MaxMorale, MaxMorale),
		fault.Range("full_count", u.FullCount, 0, MaxCount),
		fault.Range("lull", u.Lull, 0, MaxAmount),
		fault.Range("steps_left", u.StepsLeft, 0, MaxSteps),
	)
}

func (c *Catalog) decodeSite(b *board.Board, in *api.Site, site *Site) error {
	siteType, typeErr := c.SiteNames.Find("type", in.GetType())
	cell, cellErr := b.Locate(in.GetX(), in.GetY(), in.GetNode())
	if err := cmp.Or(typeErr, cellErr, fault.Range("side", in.GetSide(), 0, MaxSides-1)); err != nil {
		return err
	}
	*site = Site{Type: siteType, Side: Nobody, Cell: cell, Size: in.GetSize(), Progress: in.GetProgress()}
	if in.Taker != nil {
		if err := fault.Range("taker", in.GetTaker(), 0, MaxSides-1); err != nil {
			return err
		}
		site.Taker = in.GetTaker() + 1
	}
	if in.Side != nil {
		site.Side = in.GetSide()
	}
	return c.checkSite(b, site)
}

func (c *Catalog) checkSite(b *board.Board, s *Site) error {
	if !within(s.Type, len(c.Sites)) || !b.Has(s.Cell) || s.Side < Nobody || s.Side >= MaxSides {
		return fault.At("type", "its type, owner or place is not in this match")
	}
	if uint32(s.Size|s.Progress) < MaxCount/2 && uint32(s.Age) <= NeverSeen {
		return nil
	}
	return cmp.Or(fault.Range("size", s.Size, 0, MaxCount), fault.Range("progress", s.Progress, 0, MaxAmount), fault.Range("age", s.Age, 0, NeverSeen))
}

func (c *Catalog) decodeGround(b *board.Board, in *api.Ground, g *Ground) error {
	terrain, terrainErr := c.TerrainNames.Find("terrain", in.GetTerrain())
	cell, cellErr := b.Locate(in.GetX(), in.GetY(), "")
	*g = Ground{cell, uint8(terrain)}
	return cmp.Or(terrainErr, cellErr)
}

func decodeSides(in []*api.Side) ([]Side, error) {
	var w World
	for i, side := range in {
		if err := cmp.Or(
			fault.Range("side", side.GetSide(), 0, MaxSides-1),
			fault.Range("money", side.GetMoney(), 0, MaxAmount),
			fault.Range("score", side.GetScore(), -MaxAmount, MaxAmount),
			fault.Range("kills", side.GetKills(), 0, MaxAmount),
		); err != nil {
			return nil, fault.InItem("sides", i, err)
		}
		w.Seat(side.GetSide())
		w.Sides[side.GetSide()] = Side{Money: side.GetMoney(), Score: side.GetScore(), Kills: side.GetKills()}
	}
	return w.Sides, nil
}

// identify checks the game's own ids, and marks the unit to act.
func (s *Sighting) identify(in *api.Observation) error {
	units := in.GetUnits()
	s.HasIDs = len(units) > 0 && units[0] != nil && units[0].Id != nil
	var seen map[int32]int // not needed while the ids rise, as most games' do
	for i, u := range units {
		if (u != nil && u.Id != nil) != s.HasIDs {
			return fault.InItem("units", i, fault.At("id", "give an id for every unit or for none"))
		}
		if !s.HasIDs || seen == nil && (i == 0 || u.GetId() > units[i-1].GetId()) {
			continue
		}
		if seen == nil {
			seen = make(map[int32]int, len(units))
			for j, earlier := range units[:i] {
				seen[earlier.GetId()] = j
			}
		}
		if first, taken := seen[u.GetId()]; taken {
			return fault.InItem("units", i, fault.At("id", "units[%d] has id %d too; give each its own", first, u.GetId()))
		}
		seen[u.GetId()] = i
	}
	if in != nil && in.Active != nil {
		i := slices.IndexFunc(units, func(u *api.Unit) bool { return s.HasIDs && u.GetId() == in.GetActive() })
		if i < 0 {
			return fault.At("active", "no unit has id %d", in.GetActive())
		}
		s.Units[i].Active = 1
	}
	return nil
}

// activate marks the side whose turn it is.
func (s *Sighting) activate(in *api.Observation) error {
	if in == nil || in.ActiveSide == nil {
		return nil
	}
	err := fault.Range("active_side", in.GetActiveSide(), 0, MaxSides-1)
	if err == nil {
		w := World{Sides: s.Sides}
		w.Seat(in.GetActiveSide())
		w.Sides[in.GetActiveSide()].Active, s.Sides = 1, w.Sides
	}
	return err
}

// Populate sets a world's units, sites and sides to exactly those sighted.
func (w *World) Populate(s *Sighting) {
	w.Turn = cmp.Or(s.Turn, w.Turn+1)
	w.Units, w.Sites, w.Sides, w.Fallen = s.Units, s.Sites, s.Sides, s.Fallen
	w.Stats = s.Stats
	for _, g := range s.Ground {
		w.Terrain[g.Cell] = g.Terrain
	}
	for i := range w.Units {
		w.Seat(w.Units[i].Side)
	}
	for i := range w.Sites {
		w.Seat(w.Sites[i].Side)
	}
}

// EncodeUnit writes a unit as callers send it.
func (c *Catalog) EncodeUnit(b *board.Board, u *Unit) *api.Unit {
	out := &api.Unit{Id: new(u.ID), Side: u.Side, MoveWait: u.MoveWait, ActWait: u.ActWait, Money: u.Money, Moved: u.Moved != 0}
	out.X, out.Y, out.Node = b.Place(u.Cell)
	out.StepsLeft = u.StepsLeft
	out.Acted, out.Waited, out.ExtraTurn = u.Acted != 0, u.Waited != 0, u.ExtraTurn != 0
	out.Retaliated, out.ShotsUsed, out.Morale, out.FullCount, out.Lull = u.Retaliated, u.ShotsUsed, u.Morale, u.FullCount, u.Lull
	if len(c.Units) > 1 {
		out.Type = c.Units[u.Type].Name
	}
	if u.Count > 1 {
		out.Count = u.Count
	}
	if int64(u.Health) != int64(u.Count)*int64(c.Units[u.Type].Health) {
		out.Health = max(u.Health, 0)
	}
	if u.LandsIn > 0 {
		_, _, out.Toward = b.Place(u.Toward)
		out.LandsIn = u.LandsIn
	}
	return out
}

// EncodeSite writes a site as callers send it.
func (c *Catalog) EncodeSite(b *board.Board, s *Site) *api.Site {
	out := &api.Site{Type: c.Sites[s.Type].Name, Size: s.Size, Progress: s.Progress}
	if s.Taker > 0 {
		out.Taker = new(s.Taker - 1)
	}
	out.X, out.Y, out.Node = b.Place(s.Cell)
	if s.Side != Nobody {
		out.Side = new(s.Side)
	}
	return out
}

func within(index int32, length int) bool { return uint(index) < uint(length) }
