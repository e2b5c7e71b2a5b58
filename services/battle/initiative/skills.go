package initiative

import (
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// withSkills takes from the quick rule the skills that a doctrine withholds.
func (t *turn) withSkills(p *doctrine.TreeParams) {
	if p.Caution == 0 {
		t.tactics.wariness = 0
	}
	if p.Targeting == 0 {
		t.overlooked = t.lesserEnemies()
	}
}

// lesserEnemies gives those that a fighter with no eye for a target overlooks: all but the one with most
// health. While that one is out of reach, it sees its neighbours or, if it can get no nearer, everybody.
func (t *turn) lesserEnemies() (lesser rules.Band) {
	b := t.battle
	f := &b.Fighters[b.Active]
	prey, most := f.Prey&b.Alive, int64(0)
	for i := range prey.All {
		if health := int64(b.Stacks[i].Health); health > most {
			lesser, most = prey&^rules.Only(i), health
		}
	}
	switch a, neighbours := t.tactics.act(b, lesser, 0), b.On(b.Around(f))&prey; {
	case a.Attacks():
	case a.Deed == rules.Skip:
		return 0
	case neighbours != 0:
		return prey &^ neighbours
	}
	return lesser
}
