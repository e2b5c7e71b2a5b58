package world

import (
	"cmp"
	"math"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// MaxSteps bounds a unit's movement in a side's turn, and what a cell can cost.
const MaxSteps = 255

// whole is a share of 1 as a row holds it.
const whole = 10_000

// maxShare bounds the shares in Stats.
const maxShare = 1000

// Stats is how one unit differs from its type. Each field is added to the type's. It is a row of a Table.
type Stats struct {
	Health, Steps, Range, Sight int32
	Attack, Defence             int32
	Damage, Worth               int32 // shares, in parts of whole
}

var usual Stats

// StatsOf gives how a unit differs from its type. The result must not be changed.
func (w *World) StatsOf(u *Unit) *Stats {
	if u.Own == 0 {
		return &usual
	}
	return &w.Stats[u.Own-1]
}

// DamageFactor multiplies the unit's damage.
func (s *Stats) DamageFactor() float64 { return float64(whole+s.Damage) / whole }

// FullHealth is the health of one of a unit's creatures when unhurt.
func (c *Catalog) FullHealth(w *World, u *Unit) int32 {
	return min(max(c.Units[u.Type].Health+w.StatsOf(u).Health, 1), MaxAmount)
}

// WorthOf is what one of a unit's creatures is worth when unhurt.
func (c *Catalog) WorthOf(w *World, u *Unit) float32 {
	return c.Units[u.Type].Worth * (float32(whole+w.StatsOf(u).Worth) / whole)
}

// WorthLeft is what a whole unit is worth, in proportion to its health.
func (c *Catalog) WorthLeft(w *World, u *Unit) float32 {
	return c.WorthOf(w, u) * float32(u.Health) / float32(c.FullHealth(w, u))
}

// SightOf is how far a unit sees.
func (c *Catalog) SightOf(w *World, u *Unit) board.Radius {
	return c.Units[u.Type].Sight.Grown(w.StatsOf(u).Sight)
}

func (s *Stats) check() error {
	return cmp.Or(
		fault.Range("health", s.Health, -MaxCount, MaxCount),
		fault.Range("steps", s.Steps, -MaxSteps, MaxSteps),
		fault.Range("range", s.Range, -board.MaxRadius, board.MaxRadius),
		fault.Range("sight", s.Sight, -board.MaxRadius, board.MaxRadius),
		fault.Range("attack", s.Attack, -MaxCount, MaxCount),
		fault.Range("defence", s.Defence, -MaxCount, MaxCount),
		fault.Range("damage", s.Damage, -whole, maxShare*whole),
		fault.Range("worth", s.Worth, -whole, maxShare*whole),
	)
}

// decodeStats takes in the stats of the units that have any. One that gives no health is unhurt.
func (s *Sighting) decodeStats(c *Catalog, in []*api.Unit) error {
	for i, unit := range in {
		own := unit.GetStats()
		if own == nil {
			continue
		}
		stats := Stats{
			own.GetHealth(), own.GetSteps(), own.GetRange(), own.GetSight(), own.GetAttack(), own.GetDefence(),
			int32(math.Round(own.GetDamage() * whole)), int32(math.Round(own.GetWorth() * whole)),
		}
		if err := cmp.Or(
			fault.Range("damage", own.GetDamage(), -1, maxShare), fault.Range("worth", own.GetWorth(), -1, maxShare), stats.check(),
		); err != nil {
			return fault.InItem("units", i, fault.In("stats", err))
		}
		s.Stats = append(s.Stats, stats)
		u := &s.Units[i]
		if u.Own = int32(len(s.Stats)); unit.GetHealth() == 0 {
			u.Health = int32(min(int64(u.Count)*int64(c.FullHealth(&World{Stats: s.Stats}, u)), MaxAmount))
		}
	}
	return nil
}

// EncodeUnitOf is EncodeUnit with the unit's own stats.
func (c *Catalog) EncodeUnitOf(w *World, u *Unit) *api.Unit {
	out := c.EncodeUnit(w.Board, u)
	if s := w.StatsOf(u); u.Own != 0 {
		out.Health = max(u.Health, 0)
		out.Stats = &api.Stats{
			Health: s.Health, Steps: s.Steps, Range: s.Range, Sight: s.Sight, Attack: s.Attack, Defence: s.Defence,
			Damage: float64(s.Damage) / whole, Worth: float64(s.Worth) / whole,
		}
	}
	return out
}

// unpackStats reads the stats that a packed world's units refer to.
func (w *World) unpackStats(table *api.Table) (err error) {
	if w.Stats, err = UnpackRows[Stats]("stats", table, 2*MaxUnits); err != nil {
		return err
	}
	for i := range w.Stats {
		if err := w.Stats[i].check(); err != nil {
			return fault.InItem("stats", i, err)
		}
	}
	for _, units := range [][]Unit{w.Units, w.Fallen} {
		for i := range units {
			if !within(units[i].Own, len(w.Stats)+1) {
				return fault.InItem("units", i, fault.At("stats", "there are no such stats"))
			}
		}
	}
	return nil
}
