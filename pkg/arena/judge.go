package arena

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Adjudication ends a match once one team's units have been worth Ratio times any other's for Turns
// turns in a row, and the rules rank no one above it. The zero value never does.
type Adjudication struct {
	Ratio float64
	Turns int
}

const undecided = -1

// judge follows the sides' worth through a match.
type judge struct {
	Adjudication
	referee       games.Referee
	catalog       *world.Catalog
	leader, since int
}

func newJudge(a Adjudication, referee games.Referee) (*judge, error) {
	catalog, err := world.NewCatalog(referee.Match(0).GetRules())
	return &judge{Adjudication: a, referee: referee, catalog: catalog, leader: undecided}, err
}

// worth adds up each side's units, each in proportion to its health.
func (j *judge) worth() []float64 {
	w := j.referee.World()
	worth := make([]float64, len(w.Sides))
	for i := range w.Units {
		worth[w.Units[i].Side] += float64(j.catalog.WorthLeft(w, &w.Units[i]))
	}
	return worth
}

// decided is called once a turn. It gives the seat that has won, or undecided.
func (j *judge) decided() int {
	if j.Ratio == 0 {
		return undecided
	}
	worth := make([]float64, world.MaxSides) // by team
	for side, own := range j.worth() {
		worth[j.catalog.Team(int32(side))] += own
	}
	most := slices.Max(worth)
	leader := slices.Index(worth, most)
	worth[leader] = 0
	if most <= 0 || most < j.Ratio*slices.Max(worth) {
		leader = undecided
	}
	if j.since++; leader != j.leader {
		j.leader, j.since = leader, 1
	}
	if leader == undecided || j.since < j.Turns || j.referee.Result().Ranks[leader] > 0 {
		return undecided
	}
	return leader
}
