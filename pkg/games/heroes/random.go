package heroes

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// An army's price, in gold, is spread evenly over the orders of magnitude between these.
const leastGold, mostGold = 4000, 60_000

const mostObstacles = 10

// RandomArmies gives both sides the same random army, on ground with a few obstacles.
func RandomArmies(seed uint64) *Armies {
	dice := rand.New(rand.NewPCG(seed, 0))
	creatures := File().Spec.GetRules().GetUnitTypes()
	if dice.IntN(2) == 0 {
		faction := creatures[dice.IntN(len(creatures))].GetFaction()
		creatures = slices.DeleteFunc(slices.Clone(creatures), func(c *api.UnitType) bool { return c.GetFaction() != faction })
	}
	army, slots := make([]*Troop, Slots), dice.Perm(Slots)[:1+max(dice.IntN(Slots), dice.IntN(Slots))]
	gold := leastGold * math.Pow(mostGold/leastGold, dice.Float64()) / float64(len(slots))
	for _, slot := range slots {
		creature := creatures[dice.IntN(len(creatures))]
		army[slot] = &Troop{creature.GetName(), max(1, int32(gold*(0.5+dice.Float64()))/creature.GetCost())}
	}
	formation := Spread
	if dice.IntN(4) == 0 {
		formation = Grouped
	}
	return &Armies{Armies: [][]*Troop{army, army}, Formations: []string{formation, formation}, Obstacles: randomObstacles(dice)}
}

// randomObstacles leaves the middle row open, so that the armies can always meet.
func randomObstacles(dice *rand.Rand) []int32 {
	var cells []int32
	for range dice.IntN(mostObstacles + 1) {
		if y := dice.Int32N(height); y != height/2 {
			cells = append(cells, y*width+firstObstacleColumn+dice.Int32N(lastObstacleColumn-firstObstacleColumn+1))
		}
	}
	slices.Sort(cells)
	return slices.Compact(cells)
}
