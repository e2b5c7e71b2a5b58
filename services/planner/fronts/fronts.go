// Package fronts commands an army of like units that fight by numbers: it takes a stance, guards
// its bases, and shares the rest among fronts, unexplored ground and enemy bases.
package fronts

import (
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

// The stances.
const (
	expand = "expand" // no enemy is known
	hold   = "hold"   // fronts come first
	attack = "attack" // we have most of the board, or time is short: enemy bases come first
	defend = "defend" // a base has more enemies near it than friends
)

// command is one turn's working state.
type command struct {
	*engine.Turn
	*doctrine.FrontParams
	board             *board.Board
	field, home       *path.Field // home holds the distances from our bases
	standing          world.Occupancy
	own               []int32
	bases, enemyBases []board.Cell
	busy              []bool // by unit: it has a goal
	stance            string
}

// Survey gives every unit a goal.
func Survey(t *engine.Turn, p *doctrine.FrontParams) {
	w := t.World
	c := &command{
		Turn: t, FrontParams: p, board: w.Board, standing: w.Occupancy(), own: w.UnitsOf(t.Side),
		field: path.NewField(w.Board, w.Terrain, t.Rules.Walls()), home: path.NewField(w.Board, w.Terrain, t.Rules.Walls()),
		busy: make([]bool, len(w.Units)),
	}
	defer c.field.Release()
	defer c.home.Release()
	for _, unit := range c.own {
		u := &w.Units[unit]
		c.busy[unit] = t.Rules.Units[u.Type].Immobile || !w.MaySend(u, u.Cell)
	}
	c.bases, c.enemyBases = t.Rules.Bases(w, t.Side)
	for _, base := range c.bases {
		c.home.Seed(base)
	}
	c.home.Spread(path.Unreached)

	c.stance = c.chooseStance()
	for _, base := range c.bases {
		c.guard(base)
	}
	c.reinforce(c.targets())
	t.Report.Strategy = &api.Strategy{Name: c.stance}
	muster.Levy(t, nil)
}

func (c *command) chooseStance() string {
	w := c.World
	enemies := c.Rules.CountFoes(w, c.Side)
	if enemies == 0 && len(c.enemyBases) == 0 {
		return expand
	}
	const lastTurns = 150
	if limit := c.Rules.TurnLimit(); limit > 2*lastTurns && w.Turn > limit-lastTurns {
		return attack
	}
	if w.Age == nil {
		if float64(len(w.Units)-enemies) > c.Commit*float64(len(w.Units)) {
			return attack
		}
		return hold
	}
	if w.ShareHeld(c.home.Reached()) > c.Commit {
		return attack
	}
	return hold
}

// isFree reports whether a unit is one of ours that can still be sent somewhere.
func (c *command) isFree(unit int32) bool {
	return unit != world.Nobody && c.World.Units[unit].Side == c.Side && !c.busy[unit]
}

// isEnemy reports whether a unit is an enemy seen recently enough to plan for.
func (c *command) isEnemy(unit int32) bool {
	return unit != world.Nobody && c.Rules.Foes(c.Side, c.World.Units[unit].Side) && c.World.Units[unit].Age <= int32(c.Recall)
}
