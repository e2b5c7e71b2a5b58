package odds

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/battle/victim"
)

// march is a fight by attrition on a graph. The team's stacks march on the nearest enemy, and its
// enemies stand their ground. Nothing is left to chance, so one trial is exact.
type march struct {
	*bout

	routes *path.Routes
	field  path.GraphField
	posts  []board.Cell // the nodes that enemies are on, or bound for
}

func newMarch(b *bout) *march {
	return &march{bout: b, routes: path.GraphRoutes(b.start.Board, 0, 1)}
}

// Trial shares each side's fate among its stacks, since they split and merge.
func (m *march) Trial(n int, counts, lived []int32) (winner, rounds int32) {
	var lasted [world.MaxSides]int32
	winner, rounds = m.fight(n, m.command, func(turn int32) {
		for i := range m.world.Units {
			lasted[m.world.Units[i].Side] = turn + 1
		}
	})
	before, after := headcount(m.start), headcount(&m.world)
	for i, u := range m.start.Units {
		share := math.Ceil(float64(u.Count) * float64(after[u.Side]) / float64(before[u.Side]))
		counts[i], lived[i] = int32(min(share, world.MaxAmount)), lasted[u.Side]
		before[u.Side] -= int64(u.Count)
		after[u.Side] -= int64(counts[i])
	}
	return winner, rounds
}

func headcount(w *world.World) (bySide [world.MaxSides]int64) {
	for i := range w.Units {
		bySide[w.Units[i].Side] += int64(w.Units[i].Count)
	}
	return bySide
}

func (m *march) command(int32) {
	if !m.rules.Allows(world.Send) {
		return
	}
	w := &m.world
	m.posts = m.posts[:0]
	for i := range w.Units {
		if u := &w.Units[i]; m.rules.Foes(m.side, u.Side) {
			m.posts = append(m.posts, u.Post())
		}
	}
	m.routes.Toward(&m.field, m.posts)
	for side := range int32(len(w.Sides)) {
		if m.rules.Foes(m.side, side) {
			continue
		}
		first := len(m.orders)
		for i := range w.Units {
			if u := &w.Units[i]; u.Side == side && u.LandsIn <= 1 {
				if via := m.field.Via(u.Post()); via != board.Nowhere {
					m.orders = append(m.orders, world.SendTo(int32(i), via, u.Count))
				}
			}
		}
		legal, _ := m.rules.Legal(w, side, m.orders[first:])
		m.orders = m.orders[:first+len(legal)]
	}
}

func (m *march) Cost(rounds int32) int { return 1 + int(rounds) }

// Targets gives the first turn of the unit's fight with each enemy stack alone.
func (m *march) Targets(unit int32) (targets []victim.Target) {
	attrit, u := rules.Find[*rules.Attrit](m.rules), &m.start.Units[unit]
	for i, other := range m.start.Units {
		if !m.rules.Foes(u.Side, other.Side) {
			continue
		}
		kills, losses := float64(min(attrit.Loss(u.Count), other.Count)), float64(min(attrit.Loss(other.Count), u.Count))
		targets = append(targets, victim.Target{
			Unit: int32(i), Kills: kills, Losses: losses, Score: float64(u.Count) - losses, Net: kills - losses,
			Harm: kills, Threat: float64(other.Count), InReach: u.Post() == other.Post() && max(u.LandsIn, other.LandsIn) <= 1,
		})
	}
	victim.Classify(targets)
	return targets
}
