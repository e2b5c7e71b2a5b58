package field

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// How many steps each kind of pull spreads.
const (
	foodReach  = 24
	enemyReach = 16
	baseReach  = 40
)

// influence is a map of one kind of pull, being added up.
type influence struct {
	*survey
	decay        path.Decay
	level, total []float32
}

// Influence has each unit climb a sum of pulls that spread around walls and fade with each step.
func Influence(t *engine.Turn, p *doctrine.InfluenceParams) {
	w := t.World
	m := influence{newSurvey(t), path.NewDecay(p.Decay), make([]float32, w.Board.Size), make([]float32, w.Board.Size)}
	defer m.field.Release()

	if gather := rules.Find[*rules.Gather](t.Rules); gather != nil {
		pull := t.Pull("gather")
		for _, site := range w.Sites {
			if site.Type == gather.Site {
				m.pullFirstFriend(pull, site.Cell, float32(p.Food))
			}
		}
	}

	m.seedHorizon()
	m.field.Spread(path.Unreached)
	m.deposit(float32(p.Horizon))
	m.climb("go to the horizon")

	for _, u := range w.Units {
		if t.Rules.Foes(t.Side, u.Side) && u.Age == 0 {
			m.field.From(u.Cell, enemyReach)
			m.deposit(float32(p.Enemy))
		}
	}
	m.climb("meet the enemy")

	_, bases := t.Rules.Bases(w, t.Side)
	for _, base := range bases {
		m.field.From(base, baseReach)
		m.deposit(float32(p.Base))
	}
	m.climb("raze an enemy base")

	if t.Explain {
		t.ShowOverlay("influence", m.total)
	}
	m.scout(nil, scouting{gain: float32(p.Heat), half: 1, foresight: p.Decay, unseen: world.LongAgo, rivalry: scoutingReach})
	m.shunDeadEnds(float32(p.DeadEnd))
}

// pullFirstFriend spreads a pull only until it meets one of our units, so that no two go for one site.
func (m *influence) pullFirstFriend(pull *engine.Pull, source board.Cell, strength float32) {
	m.field.From(source, 0)
	for m.field.Depth() < foodReach && m.field.Grow() {
		for _, c := range m.field.Ring() {
			m.total[c] += strength * m.decay.At(m.field.Depth())
			if unit := m.standing.At(c); unit != world.Nobody && m.World.Units[unit].Side == m.Side {
				m.field.Slope(pull.Gains(unit), c, strength*m.decay.At(m.field.Depth()-1)*(1-m.decay.At(1)))
				return
			}
		}
	}
}

// seedHorizon starts the field from each unseen cell that borders seen open ground.
func (m *influence) seedHorizon() {
	w := m.World
	m.field.Clear()
	seenOpen := func(c board.Cell) bool { return w.InView(c) && m.field.Dist[c] != path.Blocked }
	for c := range board.Cell(len(w.Age)) {
		if !w.InView(c) && slices.ContainsFunc(m.board.Around(c), seenOpen) {
			m.field.Seed(c)
		}
	}
}

// deposit adds the field's pull to the map.
func (m *influence) deposit(strength float32) {
	for _, c := range m.field.Reached() {
		m.level[c] += strength * m.decay.At(m.field.Dist[c])
	}
}

// climb offers each unit the map's rise along each way, and clears the map for the next kind of pull.
func (m *influence) climb(reason string) {
	pull := m.Pull(reason)
	for _, unit := range m.own {
		if from := m.World.Units[unit].Cell; m.level[from] > 0 {
			gains := pull.Gains(unit)
			for way, to := range m.board.Around(from) {
				gains[way] = m.level[to] - m.level[from]
			}
		}
	}
	for c, level := range m.level {
		m.total[c] += level
	}
	clear(m.level)
}
