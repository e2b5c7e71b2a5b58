package dominion

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// alarm is how much harder than usual a unit pushes when it is called back.
const alarm = 2

// defend calls units back against the enemies that are within two turns of the only unit or site that the side loses without.
func (c *council) defend() {
	w, stakes := c.World, &c.Stakes[c.Side]
	var wards, seats []board.Cell
	for i := range w.Units {
		if u := &w.Units[i]; u.Side == c.Side && u.Health > 0 && c.Vital(u) {
			wards = append(wards, u.Cell)
		}
	}
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Side == c.Side && stakes.Sites[site.Type] || stakes.Fatal[site.Type] {
			seats = append(seats, site.Cell)
		}
	}
	c.bastions = slices.Concat(seats, wards)
	if len(wards) == 1 {
		c.meet(wards[0], func(enemy *world.Unit) bool { return slices.Max(c.Deals(enemy)) > 0 })
	}
	if len(seats) == 1 {
		capture := c.Start.Captures[w.Sites[c.Start.SiteAt(seats[0])].Type]
		c.meet(seats[0], func(enemy *world.Unit) bool { return capture != nil && capture.By[enemy.Type] })
	}
}

// meet sends the nearest units that can hurt them after the enemies that threaten a cell.
func (c *council) meet(at board.Cell, threatens func(*world.Unit) bool) {
	w := c.World
	for _, enemy := range c.NearestEnemies(at, candidates, func(enemy *world.Unit) bool {
		return w.Board.Steps(enemy.Cell, at) <= 2*c.Start.Steps(enemy) && threatens(enemy)
	}) {
		other := &w.Units[enemy]
		for range int(math.Ceil(c.Defend)) {
			best, least := int32(world.Nobody), float32(math.MaxFloat32)
			for _, unit := range c.Free {
				u := &w.Units[unit]
				turns := float32(w.Board.Steps(u.Cell, other.Cell)) / c.Pace(unit)
				if turns < least && !c.directed[unit] && !c.Vital(u) && c.Deals(u)[other.Type] > c.Aid[u.Type] && w.MaySend(u, other.Cell) {
					best, least = unit, turns
				}
			}
			if best != world.Nobody {
				c.send(best, other.Cell, alarm*c.Worth[best]*float32(c.Push), "defend against the "+c.Rules.Units[other.Type].Name)
			}
		}
	}
}

// holdOut keeps a unit near what the side loses without, or where it is, if the side wins by lasting until its enemies' time runs out.
func (c *council) holdOut(unit int32) bool {
	own := c.Stakes[c.Side].Deadline
	for side := range max(int32(len(c.World.Sides)), c.Rules.FirstFoe(c.Side)+1) {
		if last := c.Stakes[side].Deadline; c.Start.Foes(c.Side, side) && (last == 0 || own != 0 && own <= last) {
			return false
		}
	}
	u := &c.World.Units[unit]
	if c.Depot(unit) != board.Nowhere {
		return false
	}
	post := u.Cell
	if len(c.bastions) > 0 && c.World.MaySend(u, c.bastions[0]) {
		post = c.bastions[0]
	}
	c.send(unit, post, c.Worth[unit]*float32(c.Push)/2, "hold out")
	return true
}
