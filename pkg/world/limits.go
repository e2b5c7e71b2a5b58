package world

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Limits is how the game narrows a side's choices for one turn. Copies of a world share them, and none is packed with it.
type Limits struct {
	Bans         []Ban       // sorted
	Directives   []Directive // sorted by unit
	BannedBuilds []int32     // unit types
}

// Directive is what the game wants of one unit, as engines need to know it. It is a row of a Table.
type Directive struct {
	Unit int32 // an id
	// The unit may move only to cells within Range of Post, unless that is Nowhere.
	Post  board.Cell
	Range board.Radius
	// Prefers is a flag: it strikes the unit with the id Target before any other.
	Prefers, Target int32
	// Flags: it is on guard, and so not to be sent on errands; the game may move it.
	Guards, HandsOff int32
}

var undirected = Directive{Post: board.Nowhere}

// Directed reports whether there are any limits.
func (l *Limits) Directed() bool { return len(l.Bans)+len(l.Directives)+len(l.BannedBuilds) > 0 }

// DirectiveOf gives a unit's directive, or one that asks nothing. The result must not be changed.
func (l *Limits) DirectiveOf(u *Unit) *Directive {
	if len(l.Directives) == 0 {
		return &undirected
	}
	return l.findDirective(u.ID)
}

func (l *Limits) findDirective(id int32) *Directive {
	if i, found := slices.BinarySearchFunc(l.Directives, id, func(d Directive, id int32) int { return cmp.Compare(d.Unit, id) }); found {
		return &l.Directives[i]
	}
	return &undirected
}

func (d *Directive) covers(b *board.Board, c board.Cell) bool {
	return d.Post == board.Nowhere || b.Within(d.Post, c, d.Range)
}

// Prefers reports whether a unit is to strike one victim before any other.
func (l *Limits) Prefers(u, victim *Unit) bool {
	d := l.DirectiveOf(u)
	return d.Prefers != 0 && d.Target == victim.ID
}

// Roams reports whether a unit may be sent anywhere.
func (w *World) Roams(u *Unit) bool {
	return !w.Banned(u, Move) && w.DirectiveOf(u).Post == board.Nowhere
}

// MaySend reports whether a unit may be given a cell as its goal.
func (w *World) MaySend(u *Unit, to board.Cell) bool {
	d := w.DirectiveOf(u)
	return d.Guards == 0 && !w.Banned(u, Move) && d.covers(w.Board, to)
}

// Renumbered gives the limits for a world cut out of this one, in which each unit's id is its place in a list of indexes.
func (w *World) Renumbered(units []int32) (out Limits) {
	if out.BannedBuilds = w.BannedBuilds; !w.Directed() {
		return out
	}
	ids := make(map[int32]int32, len(units))
	for id, unit := range units {
		ids[w.Units[unit].ID] = int32(id)
	}
	for id, unit := range units {
		u := &w.Units[unit]
		if d := *w.DirectiveOf(u); d != undirected {
			target, present := ids[d.Target]
			d.Unit, d.Target, d.Prefers = int32(id), target, d.Prefers*Flag(present)
			out.Directives = append(out.Directives, d)
		}
		first, _ := slices.BinarySearchFunc(w.Bans, u.ID, func(b Ban, id int32) int { return cmp.Compare(b.Unit, id) })
		for _, ban := range w.Bans[first:] {
			if ban.Unit != u.ID {
				break
			}
			present := true
			if ban.Unit = int32(id); ban.Kind == Strike && ban.Narrow != 0 {
				ban.Object, present = ids[ban.Object]
			}
			if present {
				out.Bans = append(out.Bans, ban)
			}
		}
	}
	slices.SortFunc(out.Bans, compareBans)
	return out
}

// Brief writes the limits for an engine.
func (l *Limits) Brief(out *api.Brief) {
	if l.Directed() {
		out.Bans, out.Directives, out.BannedBuilds = PackRows(l.Bans), PackRows(l.Directives), l.BannedBuilds
	}
}

// UnpackLimits reads what Brief wrote.
func (w *World) UnpackLimits(in *api.Brief) error {
	var errs [3]error
	w.Bans, errs[0] = UnpackRows[Ban]("bans", in.GetBans(), 2*MaxBans+8*MaxUnits)
	w.Directives, errs[1] = UnpackRows[Directive]("directives", in.GetDirectives(), MaxUnits)
	w.BannedBuilds, errs[2] = in.GetBannedBuilds(), fault.AtMost("banned_builds", len(in.GetBannedBuilds()), MaxTypes)
	if slices.ContainsFunc(w.Directives, func(d Directive) bool {
		return d.Post != board.Nowhere && (w.Board.IsGraph() || !w.Board.Has(d.Post))
	}) {
		return fault.At("directives", "a post is not a cell of a grid")
	}
	return cmp.Or(errs[:]...)
}
