package rules

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Handling is how a weapon is used where sides take turns.
type Handling struct {
	MinRange, Blows, Retaliations int32
	Spends                        int32
	Accuracy, AnswerFactor        float64
	Critical, CriticalFactor      float64
	Kind                          string

	Stands, FirstStrike, Unanswered, Advances bool
	Arcs, Supports                            bool

	attack     int32
	damageType string
}

// Duelling is how the blows of an exchange are weighed where sides take turns.
type Duelling struct {
	byHealth, flanking float64
	coverByHealth      bool
	followUp, least    int32
	roundUp            float64 // added to a damage before it is truncated
	adjacentAnswers    bool
}

func newHandling(in *api.Weapon, reach board.Radius) (Handling, error) {
	h := Handling{
		MinRange: in.GetMinRange(), Blows: cmp.Or(in.GetBlows(), 1), Retaliations: in.GetRetaliations(),
		Accuracy: cmp.Or(in.GetAccuracy(), 1), AnswerFactor: cmp.Or(in.GetRetaliationFactor(), 1),
		Critical: in.GetCritical().GetChance(), CriticalFactor: cmp.Or(in.GetCritical().GetFactor(), 1), Kind: in.GetKind(),
		Stands: in.GetStands(), FirstStrike: in.GetFirstStrike(), Unanswered: in.GetUnanswered(), Advances: in.GetAdvances(),
		Spends: in.GetSpends(), Arcs: in.GetArcs(), Supports: in.GetSupports(), attack: in.GetAttack(), damageType: in.GetDamageType(),
	}
	return h, cmp.Or(
		fault.Range("min_range", h.MinRange, 0, max(reach.Extent(), 1)),
		fault.Range("blows", h.Blows, 1, maxBlows),
		fault.Range("retaliations", h.Retaliations, -1, world.MaxRetaliations),
		fault.Range("accuracy", h.Accuracy, 0.001, 10),
		fault.Range("retaliation_factor", h.AnswerFactor, 0.001, maxFactor),
		fault.Range("critical.chance", h.Critical, 0, 1),
		fault.Range("critical.factor", h.CriticalFactor, 1, maxFactor),
	)
}

func newDuelling(in *api.Strike) (Duelling, error) {
	d := Duelling{
		byHealth: in.GetByHealth(), flanking: in.GetFlanking(), coverByHealth: in.GetCoverByHealth(),
		followUp: in.GetFollowUp(), least: 1 - world.Flag(in.GetHarmlessHits()), adjacentAnswers: in.GetAdjacentRetaliation(),
		roundUp: 1e-9, // so that 55 * 0.2 is never 10
	}
	if in.GetRoundToNearest() {
		d.roundUp += 0.5
	}
	return d, cmp.Or(
		fault.Range("by_health", d.byHealth, 0, 1),
		fault.Range("flanking", d.flanking, 0, maxFactor),
		fault.Range("follow_up", d.followUp, 0, maxSpeed),
	)
}

// MustStand reports whether a weapon cannot be used in a turn in which its unit moves.
func (p *SideTurn) MustStand(weapon *Weapon) bool { return weapon.Stands || p.Strike.InsteadOfMove }

// Range is how far a unit's weapon reaches.
func (t *Theatre) Range(u *world.Unit, weapon *Weapon) board.Radius {
	return weapon.Range.Grown(t.World.StatsOf(u).Range)
}

// InRange reports whether a unit's weapon reaches from one cell to another.
func (t *Theatre) InRange(u *world.Unit, weapon *Weapon, from, to board.Cell) bool {
	b := t.World.Board
	return b.Within(from, to, t.Range(u, weapon)) && (weapon.MinRange <= 1 || b.Steps(from, to) >= weapon.MinRange) &&
		(t.Rules.Opaque == 0 || weapon.Arcs || t.inLine(u, from, to))
}

// inLine reports whether a unit has a line of fire. A side does not fire over ground that it has never seen.
func (t *Theatre) inLine(u *world.Unit, from, to board.Cell) bool {
	w, uncharted := t.World, t.uncharted(u)
	return w.Board.Clear(from, to, func(c board.Cell) bool { return t.Rules.IsOpaque(w, c) || uncharted && w.Age[c] == world.NeverSeen })
}

// Loaded reports whether a unit has the ammunition for one of its weapons.
func (r *Rules) Loaded(u *world.Unit, weapon *Weapon) bool {
	return weapon.Spends == 0 || u.ShotsUsed+weapon.Spends <= r.Kits[u.Type].Ammo
}
