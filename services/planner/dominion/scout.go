package dominion

import (
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// samples is how many cells a unit considers going to look at.
	samples = 64
	// mostScouts bounds the units that scout in a turn.
	mostScouts = 16
)

// scout sends a unit that has no enemy near it to where it would discover most, away from other scouts. It
// reports whether there is any such place, which there is only on a map that is not known and has sites.
func (c *council) scout(unit int32) bool {
	w, u := c.World, &c.World.Units[unit]
	if w.Age == nil || c.Rules.Spec.GetKnownMap() || len(c.Rules.Sites) == 0 || len(c.scouted) == mostScouts || c.Aid[u.Type] > 0 || !w.Roams(u) {
		return false
	}
	pace := int32(c.Pace(unit))
	for _, enemy := range c.NearestEnemies(u.Cell, 1, func(*world.Unit) bool { return true }) {
		if w.Board.Steps(u.Cell, c.unitCell(enemy)) <= 2*pace+1 {
			return false
		}
	}
	sight := board.Radius{Steps: min(c.Rules.SightOf(w, u).Extent(), 3)}
	c.cells = w.Board.AppendWithin(c.cells[:0], u.Cell, board.Radius{Steps: min(4*pace, 16)})
	best, most := board.Nowhere, float32(0)
	for i := 0; i < len(c.cells); i += len(c.cells)/(4*samples) + 1 {
		to := c.cells[i]
		if w.Age[to] != world.NeverSeen || !w.MaySend(u, to) {
			continue
		}
		var unseen float32
		w.Board.Spans(to, sight, func(from, end board.Cell) {
			for _, age := range w.Age[from:end] {
				unseen += float32(world.Flag(age == world.NeverSeen))
			}
		})
		for _, other := range c.scouted {
			unseen *= min(float32(1+w.Board.Steps(to, other))/float32(3*sight.Steps+1), 1)
		}
		if gain := unseen / float32(pace+w.Board.Steps(u.Cell, to)); gain > most {
			best, most = to, gain
		}
	}
	if best != board.Nowhere {
		c.send(unit, best, c.Worth[unit]*float32(c.Push), "scout")
		c.scouted = append(c.scouted, best)
	}
	return best != board.Nowhere
}

// explore sends a unit to ground that is near and long unseen.
func (c *council) explore(unit int32) {
	w, u := c.World, &c.World.Units[unit]
	if w.Age == nil {
		return
	}
	rand := search.NewRand(uint64(u.ID), uint64(w.Turn/8)) // so that it keeps to its course for a while
	best, most := board.Nowhere, float32(0)
	for range samples {
		to := board.Cell(rand.IntN(w.Board.Size))
		gain := float32(w.Age[to]) / float32(4+w.Board.Steps(u.Cell, to))
		if gain > most && c.Start.Gaits[u.Type].Costs[w.Terrain[to]] > 0 {
			best, most = to, gain
		}
	}
	if best != board.Nowhere {
		c.send(unit, best, c.Worth[unit]*float32(c.Push), "scout")
	}
}
