package direct

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// MaxGraphMarks bounds the different nodes that a turn's directives name, since each costs a search.
const MaxGraphMarks = 256

// onGraph sends the stacks that are outside their zones, and closes the links that would take the others
// out. A side's units on a node are one stack when the send phase runs, so a link is closed to them all.
func (d *Direction) onGraph() error {
	w := d.World
	if d.Shown = w; !d.rules.Allows(world.Send) {
		return nil
	}
	routes, fields := path.GraphRoutes(w.Board, 0, 1), map[board.Cell]*path.GraphField{}
	tally, _ := d.rules.NewTally(w)
	frozen, closed := make([]bool, w.Board.Size), map[[2]board.Cell]bool{}
	var handsOff []world.Ban
	for i := range d.wishes {
		wish := &d.wishes[i]
		u := &w.Units[wish.unit]
		node := u.Post()
		if wish.handsOff {
			frozen[node], handsOff = frozen[node] || u.LandsIn <= 1, append(handsOff, world.Ban{Unit: u.ID})
		}
		if wish.centre == board.Nowhere || u.LandsIn > 1 {
			continue
		}
		field, named := fields[wish.centre]
		if !named {
			if len(fields) == MaxGraphMarks {
				return fault.InItem("units", int(wish.unit), fault.At("directive", "a turn's directives may name at most %d different nodes", MaxGraphMarks))
			}
			if !d.outOfTime() {
				field = new(path.GraphField)
				routes.Toward(field, []board.Cell{wish.centre})
			}
			fields[wish.centre] = field
		}
		if field == nil {
			frozen[node] = true
			continue
		}
		if field.Distance[node] <= wish.Steps {
			for _, e := range w.Board.Edges(node) {
				closed[[2]board.Cell{node, e.To}] = closed[[2]board.Cell{node, e.To}] || field.Distance[e.To] > wish.Steps
			}
			continue
		}
		frozen[node], d.marching[wish.unit] = true, wish
		left := &tally.On(node)[d.side]
		if count, via := min(u.Count, *left), field.Via(node); count > 0 && via != board.Nowhere {
			*left -= count
			d.First = append(d.First, Order{world.SendTo(wish.unit, via, count), wish.reason})
		}
	}
	w.AddBans(handsOff...)
	d.Shown = w.Clone()
	d.Shown.AddBans(d.closeLinks(frozen, closed)...)
	return nil
}

// closeLinks bans sends from some nodes, and along some links, for each stack that could make them.
func (d *Direction) closeLinks(frozen []bool, closed map[[2]board.Cell]bool) (bans []world.Ban) {
	w := d.World
	for _, unit := range w.UnitsOf(d.side) {
		u := &w.Units[unit]
		if u.LandsIn > 1 {
			continue
		}
		for _, e := range w.Board.Edges(u.Post()) {
			if frozen[u.Post()] || len(bans) >= world.MaxBans {
				bans = append(bans, world.Ban{Unit: u.ID, Kind: world.Move})
				break
			}
			if closed[[2]board.Cell{u.Post(), e.To}] {
				bans = append(bans, world.Ban{Unit: u.ID, Kind: world.Move, Narrow: 1, Object: int32(e.To)})
			}
		}
	}
	return bans
}
