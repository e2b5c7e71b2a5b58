package volley

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fight"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// An enemy seen within this many of its steps is taken to be where it was.
	freshSteps = 3
	// support is how many cells beyond contact a unit can still join a fight in time.
	support = 3
	// Beyond these odds, either way, there is nothing to search and no call for support.
	lopsided = 3
	// In a larger fight, a single turn of a playout would take too long to stop in time.
	maxSearched = 600
	// Past so many units that cannot move, a fight takes in only the nearest and those within this many cells of it.
	fewFixtures, fixtureRange = 16, 16
)

// role is what a unit of a scene is there for.
type role uint8

const (
	bystander role = iota // it only takes up room, or gives off an aura
	supporter
	combatant
)

// engagement is one fight, cut out as a small world of its own. In the scene, a unit's id is its first index.
type engagement struct {
	scene        *world.World
	side         int32
	index        []int32 // for each unit of the scene, its index in the turn's world
	roles        []role
	steppers     []int32 // our units that can step this turn
	ours, theirs float32 // strength
	atHome       bool    // a unit that we cannot afford to lose is in it
}

// engagements joins friends and enemies that are in contact, or nearly so, into fights.
func engagements(t *engine.Turn, c *fight.Commander) (found []*engagement) {
	w := t.World
	field := newBattlefield(t, c.Stats)
	groups := field.group(c)
	members := make([][]int32, len(w.Units)) // by root
	for unit, part := range field.roles {
		if part != bystander {
			root := groups.root(int32(unit))
			members[root] = append(members[root], int32(unit))
		}
	}
	for _, i := range w.UnitsOf(t.Side) {
		if root := groups.root(i); field.roles[i] == combatant && members[root] != nil {
			found, members[root] = append(found, field.cutOut(members[root])), nil
		}
	}
	return found
}

// battlefield is what a turn's engagements are cut from.
type battlefield struct {
	*engine.Turn
	stats     *fight.Stats
	units     board.Index
	found     []int32
	roles     []role  // by unit, each in its own engagement
	fixed     []int32 // the units that cannot move
	fixedAt   board.Index
	obstacles []world.Site // the sites that block
}

func newBattlefield(t *engine.Turn, stats *fight.Stats) *battlefield {
	w := t.World
	f := &battlefield{Turn: t, stats: stats, roles: make([]role, len(w.Units))}
	w.IndexUnits(&f.units)
	f.obstacles = slices.DeleteFunc(slices.Clone(w.Sites), func(s world.Site) bool { return !t.Rules.Sites[s.Type].Blocks })
	for i := range w.Units {
		if !stats.Types[w.Units[i].Type].Mobile {
			f.fixed = append(f.fixed, int32(i))
		}
	}
	f.fixedAt.Reset(w.Board, len(f.fixed))
	for _, unit := range f.fixed {
		f.fixedAt.Add(unit, w.Units[unit].Cell)
	}
	return f
}

// near lists the units within some columns and rows of a cell, until the next call.
func (f *battlefield) near(cell board.Cell, extent int32) []int32 {
	f.found = f.units.AppendNear(f.found[:0], cell, extent)
	return f.found
}

// group gives each unit its role, and joins those that are in one fight.
func (f *battlefield) group(c *fight.Commander) forest {
	w, groups, widest := f.World, newForest(len(f.World.Units)), int32(fight.Root(c.WidestContact())+support)
	for j := range int32(len(w.Units)) {
		enemy := &w.Units[j]
		if p := &c.Types[enemy.Type]; !f.Rules.Foes(f.Side, enemy.Side) || p.Mobile && float32(enemy.Age) > freshSteps*p.Pace {
			continue
		}
		for _, i := range f.near(enemy.Cell, widest) {
			contact := c.Contact(&w.Units[i], enemy)
			if contact < 0 || f.Rules.Foes(f.Side, w.Units[i].Side) {
				continue
			}
			squared, part := w.Board.Squared(w.Units[i].Cell, enemy.Cell), combatant
			if reach := fight.Root(contact) + support; float32(squared) > reach*reach {
				continue
			} else if squared > contact {
				part = supporter
			}
			f.roles[i], f.roles[j] = max(f.roles[i], part), max(f.roles[j], part)
			groups.join(i, j)
		}
	}
	return groups
}

// cutOut makes the scene for a fight's members, given in rising order, and those who stand in their way.
func (f *battlefield) cutOut(members []int32) *engagement {
	t, w, stats := f.Turn, f.World, f.stats
	e := &engagement{side: t.Side, index: slices.Concat(members, f.fixtures(members))}
	for _, member := range members {
		for _, i := range f.near(w.Units[member].Cell, 1) {
			if u := &w.Units[i]; u.Age == 0 && w.Board.Steps(u.Cell, w.Units[member].Cell) <= 1 {
				e.index = append(e.index, i)
			}
		}
	}
	slices.SortFunc(e.index, func(a, b int32) int { return cmp.Or(cmp.Compare(w.Units[a].ID, w.Units[b].ID), cmp.Compare(a, b)) })
	e.index = slices.Compact(e.index)
	e.scene = &world.World{Board: w.Board, Turn: w.Turn, Terrain: w.Terrain, Sites: f.obstacles, Sides: slices.Clone(w.Sides), Stats: w.Stats}
	e.scene.Limits = w.Renumbered(e.index)
	e.scene.Units, e.roles = make([]world.Unit, 0, len(e.index)), make([]role, 0, len(e.index))
	for id, i := range e.index {
		u, part := w.Units[i], bystander
		if _, member := slices.BinarySearch(members, i); member {
			part = f.roles[i]
		}
		u.ID = int32(id)
		e.scene.Units, e.roles = append(e.scene.Units, u), append(e.roles, part)
		switch {
		case part == bystander:
		case t.Rules.Foes(t.Side, u.Side):
			e.theirs += stats.Strength(&u)
		default:
			e.ours += stats.Strength(&u)
			e.atHome = e.atHome || stats.Types[u.Type].Vital
			if u.Side == t.Side && t.Rules.CanStep(&u) && !e.scene.Banned(&u, world.Move) {
				e.steppers = append(e.steppers, u.ID)
			}
		}
	}
	e.ours *= stats.Edge(e.scene, t.Side)
	stats.InferWaits(e.scene, t.Side)
	return e
}

// fixtures lists the units that cannot move and may bear on a fight: all of them, unless they are many.
func (f *battlefield) fixtures(members []int32) []int32 {
	if len(f.fixed) <= fewFixtures {
		return f.fixed
	}
	w := f.World
	cell := func(unit int32) board.Cell { return w.Units[unit].Cell }
	// The nearest few of each team stay, so that a playout still has ground to hold and to march on.
	var kept []int32
	for _, foes := range [...]bool{false, true} {
		kept = f.fixedAt.AppendNearest(kept, cell(members[0]), fewFixtures/4, func(unit int32) board.Cell {
			if f.Rules.Foes(f.Side, w.Units[unit].Side) != foes {
				return board.Nowhere
			}
			return cell(unit)
		})
	}
	extent := int32(fixtureRange)
	for _, aura := range f.stats.Auras {
		extent = max(extent, fixtureRange/2+aura.Range.Extent())
	}
	for _, member := range members {
		kept = f.fixedAt.AppendNear(kept, cell(member), extent)
	}
	slices.Sort(kept)
	return slices.Compact(kept)
}

func (e *engagement) members() (units []int32) {
	for i, part := range e.roles {
		if part != bystander {
			units = append(units, e.index[i])
		}
	}
	return units
}

// chance estimates how likely we are to come off better. Strength tells more than in proportion.
func (e *engagement) chance() float32 {
	if e.theirs == 0 {
		return 1
	}
	odds := min(e.ours/e.theirs, 100)
	odds *= odds * odds * odds
	return odds / (1 + odds)
}

// open reports whether a search could change the outcome.
func (e *engagement) open() bool {
	return len(e.steppers) > 0 && len(e.index) <= maxSearched && e.ours < lopsided*e.theirs && e.theirs < lopsided*e.ours
}

// forest is a set of disjoint groups.
type forest []int32

func newForest(size int) forest {
	f := make(forest, size)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) root(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f forest) join(a, b int32) { f[f.root(a)] = f.root(b) }
