package world

import (
	"cmp"
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// MaxBans bounds the cells and targets that one observation bans.
const MaxBans = 200_000

// ErrBanned is why an order that a ban or a directive rules out is illegal.
var ErrBanned = errors.New("a ban or a directive in the observation forbids it")

// Ban is something that a unit may not do this turn. It is a row of a Table.
type Ban struct {
	Unit   int32 // an id
	Kind   Kind  // Hold for every kind
	Narrow int32 // a flag: only the cell, or the victim's id, that Object gives
	Object int32
}

func compareBans(a, b Ban) int {
	return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Narrow, b.Narrow), cmp.Compare(a.Object, b.Object))
}

// Banned reports whether a unit may take no action of a kind.
func (w *World) Banned(u *Unit, kind Kind) bool {
	return len(w.Bans) > 0 && (w.has(Ban{Unit: u.ID}) || w.has(Ban{Unit: u.ID, Kind: kind}))
}

func (w *World) has(ban Ban) bool {
	_, found := slices.BinarySearchFunc(w.Bans, ban, compareBans)
	return found
}

// MayMove reports whether the game lets a unit move, or send, to a cell.
func (w *World) MayMove(u *Unit, to board.Cell) bool {
	return !w.Directed() || !w.Banned(u, Move) && !w.has(Ban{u.ID, Move, 1, int32(to)}) && w.DirectiveOf(u).covers(w.Board, to)
}

// BannedCells lists the cells that a unit's ban names.
func (w *World) BannedCells(u *Unit) (cells []board.Cell) {
	i, _ := slices.BinarySearchFunc(w.Bans, Ban{u.ID, Move, 1, 0}, compareBans)
	for ; i < len(w.Bans) && w.Bans[i].Unit == u.ID && w.Bans[i].Kind == Move; i++ {
		cells = append(cells, board.Cell(w.Bans[i].Object))
	}
	return cells
}

// MayStrike reports whether the game lets a unit strike another.
func (w *World) MayStrike(u, victim *Unit) bool {
	return len(w.Bans) == 0 || !w.Banned(u, Strike) && !w.has(Ban{u.ID, Strike, 1, victim.ID})
}

// MayBuild reports whether the game lets the side build a unit type.
func (w *World) MayBuild(unitType int32) bool { return !slices.Contains(w.BannedBuilds, unitType) }

// Forbids reports whether a ban or a directive rules out any action of an order.
func (w *World) Forbids(o *Order) bool {
	if !w.Directed() {
		return false
	}
	return slices.ContainsFunc(o.Actions[:], func(a Action) bool {
		switch {
		case a.Kind == Build && !w.MayBuild(a.Target):
			return true
		case a.Kind == Hold || o.Unit == Nobody:
			return false
		case a.Kind == Move || a.Kind == Send:
			return !w.MayMove(&w.Units[o.Unit], a.Cell)
		case a.Kind == Strike:
			return !w.MayStrike(&w.Units[o.Unit], &w.Units[a.Target])
		}
		return w.Banned(&w.Units[o.Unit], a.Kind)
	})
}

// AddBans forbids more. It leaves alone any world that shares this one's bans.
func (w *World) AddBans(more ...Ban) {
	w.Bans = slices.Concat(w.Bans, more)
	slices.SortFunc(w.Bans, compareBans)
}

// ReadBans takes in the bans of the observation that the world's first units came from.
func (w *World) ReadBans(in *api.Observation) error {
	w.Bans = nil
	for i, unit := range in.GetUnits() {
		ban, id := unit.GetBan(), w.Units[i].ID
		if ban == nil {
			continue
		}
		if err := fault.AtMost("ban", len(w.Bans)+len(ban.GetCells())+len(ban.GetTargets()), MaxBans); err != nil {
			return fault.InItem("units", i, err)
		}
		for kind, banned := range []bool{Hold: ban.GetAll(), Move: ban.GetMove(), Strike: ban.GetStrike(), Build: ban.GetBuild(), Capture: ban.GetCapture()} {
			if banned {
				w.Bans = append(w.Bans, Ban{Unit: id, Kind: Kind(kind)})
			}
		}
		for j, position := range ban.GetCells() {
			c, err := w.Board.Find(position)
			if err != nil {
				return fault.InItem("units", i, fault.InItem("ban.cells", j, err))
			}
			w.Bans = append(w.Bans, Ban{id, Move, 1, int32(c)})
		}
		for _, target := range ban.GetTargets() {
			w.Bans = append(w.Bans, Ban{id, Strike, 1, target})
		}
	}
	slices.SortFunc(w.Bans, compareBans)
	return nil
}
