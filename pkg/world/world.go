// Package world holds units, sites and memory under fog, and turns them to and from messages.
package world

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Limits on a world.
const (
	MaxSides  = 16
	MaxUnits  = 20_000
	MaxSites  = 20_000
	MaxCount  = 1_000_000     // creatures in a stack
	MaxAmount = 1_000_000_000 // health, money and scores

	MaxMorale       = 100
	MaxRetaliations = 100 // in a round
)

// Nobody owns a neutral site, and stands for no unit.
const Nobody = -1

// Ages of ground, in turns since it was seen.
const (
	LongAgo   = 254
	NeverSeen = 255
)

// World is a position: the whole truth for a referee, or what one side knows for the mesh.
type World struct {
	Board   *board.Board
	Turn    int32   // the turn about to be played, from 1
	Terrain []uint8 // an index into the legend for each cell
	Age     []uint8 // turns since each cell was seen; nil without fog
	Units   []Unit
	Sites   []Site
	Sides   []Side
	Fallen  []Unit  // died in the last turn
	Stats   []Stats // of the units that differ from their types; shared, and never changed
	Limits
}

// Unit is a unit, or a stack of like units. It is a row of a Table: see Pack before changing it.
type Unit struct {
	ID       int32
	Side     int32
	Type     int32
	Cell     board.Cell
	Count    int32
	Health   int32      // of the whole stack; at 0 it is dead
	Age      int32      // turns since it was seen; above 0 it is only a memory
	Came     board.Cell // where it stood a turn before; Nowhere if that is not known
	Still    int32      // turns that it has been seen not to move
	MoveWait int32
	ActWait  int32
	Money    int32
	Toward   board.Cell // the node ahead, while LandsIn is above 0
	LandsIn  int32
	Active   int32 // 1 for the unit to act, where units take turns one at a time

	// Where turns go by speed. The first three are flags.
	Acted, Waited, ExtraTurn int32
	Retaliated, ShotsUsed    int32
	Morale, FullCount        int32
	Lull                     int32 // rounds begun since the last death

	Moved int32 // a flag, where sides take turns, as is Acted
	Own   int32 // 1 + the index of its Stats, or 0

	StepsLeft int32 // for one that moves on after acting, once it has moved or acted
}

// Site is something that lies on a cell. It is a row of a Table.
type Site struct {
	Type int32
	Side int32 // or Nobody
	Cell board.Cell
	Size int32
	Age  int32 // turns since it was seen, or NeverSeen if it is only inferred
	Used int32 // the last turn on which its owner stood on it

	Progress int32 // of its capture
	Taker    int32 // 1 + the side that made it, or 0 if that is not known
}

// Side is a side's holdings. It is a row of a Table.
type Side struct {
	Money int32
	Score int32
	Kills int32

	Active int32 // 1 for the side to act, where sides take turns
}

// Clone copies what a turn can change. The board, terrain and ages are shared.
func (w *World) Clone() *World {
	clone := new(World)
	clone.CopyFrom(w)
	return clone
}

// CopyFrom is Clone into existing storage, for searches that must not allocate.
func (w *World) CopyFrom(from *World) {
	units, sites, sides, fallen := w.Units[:0], w.Sites[:0], w.Sides[:0], w.Fallen[:0]
	*w = *from
	w.Units = append(units, from.Units...)
	w.Sites = append(sites, from.Sites...)
	w.Sides = append(sides, from.Sides...)
	w.Fallen = append(fallen, from.Fallen...)
}

// IndexOf finds the unit with an id, or gives Nobody.
func (w *World) IndexOf(id int32) int32 {
	for i := range w.Units {
		if w.Units[i].ID == id {
			return int32(i)
		}
	}
	return Nobody
}

// UnitsOf lists the indexes of a side's units.
func (w *World) UnitsOf(side int32) []int32 {
	own := make([]int32, 0, len(w.Units))
	for i := range w.Units {
		if w.Units[i].Side == side {
			own = append(own, int32(i))
		}
	}
	return own
}

// UnitsByID gives each unit's index by its id.
func (w *World) UnitsByID() map[int32]int32 {
	byID := make(map[int32]int32, len(w.Units))
	for i := range w.Units {
		byID[w.Units[i].ID] = int32(i)
	}
	return byID
}

// InView reports whether a cell can be seen now.
func (w *World) InView(c board.Cell) bool { return w.Age == nil || w.Age[c] == 0 }

// Seat makes sure that Sides has an entry for a side.
func (w *World) Seat(side int32) {
	if missing := int(side) + 1 - len(w.Sides); missing > 0 {
		w.Sides = append(w.Sides, make([]Side, missing)...)
	}
}

// Bury moves the dead from Units to Fallen. Indexes of units change.
func (w *World) Bury() {
	w.Units = slices.DeleteFunc(w.Units, func(u Unit) bool {
		if u.Health <= 0 {
			w.Fallen = append(w.Fallen, u)
		}
		return u.Health <= 0
	})
}

// Flag is a truth as a row holds it: 1 or 0.
func Flag(set bool) int32 {
	if set {
		return 1
	}
	return 0
}

// ShareHeld gives the share of some cells that have been in view in the last ten turns.
func (w *World) ShareHeld(cells []board.Cell) float64 {
	const lately = 10
	held := 0
	for _, c := range cells {
		if w.Age == nil || w.Age[c] < lately {
			held++
		}
	}
	return float64(held) / float64(max(len(cells), 1))
}
