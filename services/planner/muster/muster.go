// Package muster is what the planner's policies for armies share: where the enemy's builders are,
// where to stand to besiege one, and how goals and builds reach the report.
package muster

import (
	"encoding/binary"
	"math"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// stepGain is what a step towards a goal is taken to be worth.
const stepGain = 0.02

// Staff is a planner's turn, with the means to lead an army through it.
type Staff struct {
	*engine.Turn
	Commander *fight.Commander
	Recruiter fight.Recruiter
	// Own lists our units in the sequence in which they act.
	Own []int32
}

// NewStaff takes on a turn. It adds to the turn's world the enemy builders that it infers.
func NewStaff(t *engine.Turn) *Staff {
	s := &Staff{Turn: t, Commander: fight.NewStats(t.Rules).NewCommander(t.World)}
	inferBuilders(t.Rules, t.World, t.Side)
	s.Own = s.Commander.Begin(t.World, t.Side)
	s.Recruiter.Begin(s.Commander)
	return s
}

// Builds reports whether a unit can make others.
func Builds(r *rules.Rules, u *world.Unit) bool {
	return r.Kits[u.Type].Builder != nil && rules.Find[*rules.Build](r) != nil
}

// Send gives a unit a goal, which may be its own cell. A straight pull stands in until pathing routes it.
func (s *Staff) Send(unit int32, to board.Cell, reason string) {
	u, b := &s.World.Units[unit], s.World.Board
	if !s.Rules.CanStep(u) || !s.World.MaySend(u, u.Cell) {
		return
	}
	fight.PullStraight(s.Pull(reason).Gains(unit), b, u.Cell, to, stepGain)
	if to != u.Cell {
		s.Report.Goals = append(s.Report.Goals, &api.Goal{Unit: unit, Cell: int32(to), Gain: stepGain, Reason: reason})
	}
}

// Build proposes a builder's orders. With none, it keeps the builder from spending on another's say.
func (s *Staff) Build(builder int32, orders []world.Order, reason string) {
	var worth float32
	for i := range orders {
		worth += s.Rules.Units[orders[i].Actions[0].Target].Worth
	}
	if len(orders) > 0 {
		s.Propose(orders, worth, reason)
	} else if !s.Rules.CanStep(&s.World.Units[builder]) {
		s.Propose([]world.Order{{Unit: builder}}, 0, "save up").Tier = fight.TierSaving
	}
}

// Cover has units fire at what is in range, in case there is no battle engine. Call it last.
func (s *Staff) Cover() {
	var orders []world.Order
	for _, unit := range s.Own {
		u := &s.World.Units[unit]
		if s.Rules.CanStrike(u) && !Builds(s.Rules, u) && s.Commander.Look(unit) && s.Commander.HasShot() {
			orders = append(orders, s.Commander.Go(u.Cell))
		}
	}
	if len(orders) > 0 {
		s.Propose(orders, 0, "fire at what is in range").Tier = fight.TierStandIn
	}
}

// Nearest finds the unit nearest a cell among those that match, or gives Nobody.
func Nearest(w *world.World, to board.Cell, match func(u *world.Unit) bool) int32 {
	nearest, least := int32(world.Nobody), int32(math.MaxInt32)
	for i := range w.Units {
		if u := &w.Units[i]; match(u) {
			if squared := w.Board.Squared(u.Cell, to); squared < least {
				nearest, least = int32(i), squared
			}
		}
	}
	return nearest
}

// AppendNumbers adds numbers to notes, after a byte that names their format.
func AppendNumbers(notes []byte, format byte, numbers ...int32) []byte {
	notes = append(notes, format)
	for _, n := range numbers {
		notes = binary.AppendVarint(notes, int64(n))
	}
	return notes
}

// Numbers reads what AppendNumbers wrote. It gives none if the notes are in any other form.
func Numbers(notes []byte, format byte) (numbers []int32) {
	if len(notes) == 0 || notes[0] != format {
		return nil
	}
	for notes = notes[1:]; len(notes) > 0; {
		n, size := binary.Varint(notes)
		if size <= 0 || n != int64(int32(n)) {
			return nil
		}
		numbers, notes = append(numbers, int32(n)), notes[size:]
	}
	return numbers
}
