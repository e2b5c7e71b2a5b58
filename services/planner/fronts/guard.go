package fronts

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	reasonGuard = "intercept an enemy near our base"
	mostRaiders = 12 // at one base; behind these is a front, and fronts are reinforced anyway
	staleRaider = 5
)

// raid is an enemy near a base, and the cell on its way there at which to meet it.
type raid struct {
	steps int32
	post  board.Cell
}

// guard sends the nearest unit to meet each enemy near a base, and spares to meet the nearest enemy.
// A unit just born there always goes.
func (c *command) guard(base board.Cell) {
	c.field.From(base, int32(c.Alarm))
	var raids []raid
	var walk []board.Cell
	friends := 0
	for _, cell := range c.field.Reached() {
		switch unit := c.standing.At(cell); {
		case c.isFree(unit):
			friends++
		case c.isEnemy(unit) && c.World.Units[unit].Age <= staleRaider && len(raids) < mostRaiders:
			walk = c.field.AppendWalk(append(walk[:0], cell), cell)
			raids = append(raids, raid{c.field.Dist[cell], walk[min(len(walk)/2+1, max(len(walk)-2, 0))]})
		}
	}
	if len(raids) == 0 {
		return
	}
	if len(raids) > friends {
		c.stance = defend
	}
	if unit := c.standing.At(base); c.isFree(unit) && c.World.Units[unit].Came == board.Nowhere {
		c.field.From(raids[0].post, int32(c.Alarm))
		c.intercept(unit, raids[0])
	}
	for i := range len(raids) + int(c.Guards+0.5) {
		r := raids[i%len(raids)]
		if unit := c.nearestFree(r.post, 2*int32(c.Alarm)); unit != world.Nobody {
			c.intercept(unit, r)
		}
	}
}

// nearestFree spreads the field from a cell until it meets a free unit.
func (c *command) nearestFree(from board.Cell, limit int32) int32 {
	c.field.From(from, 0)
	for more := true; more; more = c.field.Depth() < limit && c.field.Grow() {
		for _, cell := range c.field.Ring() {
			if unit := c.standing.At(cell); c.isFree(unit) && c.World.MaySend(&c.World.Units[unit], from) {
				return unit
			}
		}
	}
	return world.Nobody
}

// intercept sends a unit down the field, which has been spread from the raid's post.
func (c *command) intercept(unit int32, r raid) {
	from := c.World.Units[unit].Cell
	if c.field.Dist[from] == path.Unreached {
		return
	}
	urgency := float32(c.Alarm+2-float64(r.steps)) / float32(c.Alarm+2)
	gain := float32(c.Defend) * urgency * urgency
	c.busy[unit] = true
	c.field.Slope(c.Pull(reasonGuard).Gains(unit), from, gain)
	c.Report.Goals = append(c.Report.Goals, &api.Goal{Unit: unit, Cell: int32(r.post), Gain: gain, Tier: 1, Reason: reasonGuard})
}
