package volley

import (
	"cmp"
	"slices"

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

// engagements joins units of ours and enemies that are in contact, or nearly so, into fights.
func engagements(t *engine.Turn, c *fight.Commander) (found []*engagement) {
	w := t.World
	roles, groups := make([]role, len(w.Units)), newForest(len(w.Units))
	own := w.UnitsOf(t.Side)
	for j := range int32(len(w.Units)) {
		enemy := &w.Units[j]
		if p := &c.Types[enemy.Type]; enemy.Side == t.Side || p.Mobile && float32(enemy.Age) > freshSteps*p.Pace {
			continue
		}
		for _, i := range own {
			contact := c.Contact(&w.Units[i], enemy)
			if contact < 0 {
				continue
			}
			squared, part := w.Board.Squared(w.Units[i].Cell, enemy.Cell), combatant
			if reach := fight.Root(contact) + support; float32(squared) > reach*reach {
				continue
			} else if squared > contact {
				part = supporter
			}
			roles[i], roles[j] = max(roles[i], part), max(roles[j], part)
			groups.join(i, j)
		}
	}
	done := make([]bool, len(w.Units))
	for _, i := range own {
		if root := groups.root(i); roles[i] == combatant && !done[root] {
			done[root] = true
			found = append(found, cutOut(t, c.Stats, func(unit int32) role {
				if groups.root(unit) != root {
					return bystander
				}
				return roles[unit]
			}))
		}
	}
	return found
}

// cutOut makes the scene for the units that have a role, and those who stand in their way.
func cutOut(t *engine.Turn, stats *fight.Stats, roleOf func(unit int32) role) *engagement {
	w := t.World
	e := &engagement{side: t.Side}
	var others []int32
	for i := range int32(len(w.Units)) {
		if roleOf(i) != bystander {
			e.index = append(e.index, i)
		} else {
			others = append(others, i)
		}
	}
	members := e.index
	for _, i := range others {
		u := &w.Units[i]
		beside := func(member int32) bool { return w.Board.Steps(u.Cell, w.Units[member].Cell) <= 1 }
		if !stats.Types[u.Type].Mobile || u.Age == 0 && slices.ContainsFunc(members, beside) {
			e.index = append(e.index, i)
		}
	}
	slices.SortFunc(e.index, func(a, b int32) int { return cmp.Compare(w.Units[a].ID, w.Units[b].ID) })
	e.scene = &world.World{Board: w.Board, Turn: w.Turn, Terrain: w.Terrain, Sides: slices.Clone(w.Sides), Stats: w.Stats}
	e.scene.Sites = slices.DeleteFunc(slices.Clone(w.Sites), func(s world.Site) bool { return !t.Rules.Sites[s.Type].Blocks })
	for id, i := range e.index {
		u, part := w.Units[i], roleOf(i)
		u.ID = int32(id)
		e.scene.Units, e.roles = append(e.scene.Units, u), append(e.roles, part)
		switch {
		case part == bystander:
		case u.Side != t.Side:
			e.theirs += stats.Strength(&u)
		default:
			e.ours += stats.Strength(&u)
			e.atHome = e.atHome || stats.Types[u.Type].Vital
			if t.Rules.CanStep(&u) {
				e.steppers = append(e.steppers, u.ID)
			}
		}
	}
	e.ours *= stats.Edge(e.scene, t.Side)
	stats.InferWaits(e.scene, t.Side)
	return e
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
