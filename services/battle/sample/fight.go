// Package sample fights battles decided by numbers. It clusters units into engagements, predicts
// the enemy's moves from its habits, and searches both sides' moves by Gibbs sampling.
package sample

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// A life is this many points in each lane of a clash, and so worth this many in its score.
const (
	pointsEach = 1 << 12
	scoreEach  = pointsEach * 64
)

// preference multiplies the worth of killing a preferred target.
const preference = 2

// baseSpan is how many steps from a base a fight still counts as being for it.
const baseSpan = 12

// crowdRadius is where friends and enemies count towards local numbers.
var crowdRadius = board.Radius{Squared: 50}

// theatre is what a turn's fights share.
type theatre struct {
	*engine.Turn
	*doctrine.SampleParams
	board             *board.Board
	combat            *rules.Outnumber
	footing           rules.Footing
	standing          world.Occupancy
	bases, enemyBases []board.Cell
	preferred         map[int32]bool // the ids of the enemies that some unit of ours is to prefer
	spare             float64        // multiplies the worth of a kill
	home              *path.Field    // the distances from our bases, up to baseSpan
}

// fight is one engagement.
type fight struct {
	*rules.Clash
	fighters     []fighter
	ours, theirs []int32
	spots        int // the distinct cells among all the options
}

type fighter struct {
	unit           int32
	ours, hostile  bool     // an ally is neither, and is expected to hold
	allies, rivals int32    // within crowdRadius
	options        []option // the first is to stay
}

type option struct {
	cell    board.Cell
	way     int
	spot    int32
	closing float32 // the cells by which it nears the nearest opponent
	gain    float32 // for position alone
}

func newTheatre(t *engine.Turn, p *doctrine.SampleParams) *theatre {
	w := t.World
	return &theatre{
		Turn: t, SampleParams: p, board: w.Board, combat: rules.Find[*rules.Outnumber](t.Rules),
		footing: t.Rules.Footing(w), standing: w.Occupancy(),
	}
}

// fights sets up the engagements.
func (th *theatre) fights(groups [][]int32) []*fight {
	if len(groups) == 0 {
		return nil
	}
	w := th.World
	th.bases, th.enemyBases = th.Rules.Bases(w, th.Side)
	th.home = path.NewField(th.board, w.Terrain, th.Rules.Walls())
	for _, base := range th.bases {
		th.home.Seed(base)
	}
	th.home.Spread(baseSpan)
	th.spare, th.preferred = th.livesToSpare(), map[int32]bool{}
	for _, d := range w.Directives {
		th.preferred[d.Target] = th.preferred[d.Target] || d.Prefers != 0
	}
	fights := make([]*fight, len(groups))
	for i, units := range groups {
		fights[i] = th.newFight(units)
	}
	return fights
}

func (th *theatre) release() {
	if th.home != nil {
		th.home.Release()
	}
}

func (th *theatre) newFight(units []int32) *fight {
	f := &fight{fighters: make([]fighter, len(units))}
	specs := make([]rules.Entrant, len(units))
	spots, member := map[board.Cell]int32{}, make(map[int32]int32, len(units))
	for i, unit := range units {
		member[unit] = int32(i)
		f.fighters[i] = th.newFighter(unit, spots)
		specs[i] = th.stakes(&f.fighters[i])
		if f.fighters[i].ours {
			f.ours = append(f.ours, int32(i))
		} else if f.fighters[i].hostile {
			f.theirs = append(f.theirs, int32(i))
		}
	}
	var pairs [][2]int32
	for _, i := range f.theirs {
		th.eachContact(units[i], func(other int32) {
			if j, in := member[other]; in && (!f.fighters[j].hostile || j < i) {
				pairs = append(pairs, [2]int32{i, j})
			}
		})
	}
	f.spots, f.Clash = len(spots), th.combat.NewClash(th.board, specs, pairs)
	for i := range f.fighters {
		th.measureClosing(f, int32(i))
	}
	return f
}

func (th *theatre) newFighter(unit int32, spots map[board.Cell]int32) fighter {
	u, ways := &th.World.Units[unit], th.board.Ways
	f := fighter{unit: unit, ours: u.Side == th.Side, hostile: th.Rules.Foes(th.Side, u.Side), options: make([]option, 0, ways+1)}
	for n := range ways + 1 {
		way := (n + ways) % (ways + 1)
		if to := th.footing.Step(unit, way); to != board.Nowhere && (n == 0 || f.ours || f.hostile) {
			spot, known := spots[to]
			if !known {
				spot = int32(len(spots))
				spots[to] = spot
			}
			f.options = append(f.options, option{cell: to, way: way, spot: spot})
		}
	}
	f.allies, f.rivals = th.numbers(unit, crowdRadius)
	return f
}

// numbers counts the units of a unit's own team around it, itself included, and those of others.
func (th *theatre) numbers(unit int32, r board.Radius) (allies, rivals int32) {
	units := th.World.Units
	th.standing.Near(th.board, units[unit].Cell, r, func(other int32) {
		if !th.Rules.Foes(units[unit].Side, units[other].Side) {
			allies++
		} else if units[other].Age <= 1 {
			rivals++
		}
	})
	return max(allies, 1), rivals
}

// stakes values a fighter's life to us, and its standing on a base of the other side.
func (th *theatre) stakes(f *fighter) rules.Entrant {
	u := &th.World.Units[f.unit]
	spec := rules.Entrant{Cells: make([]board.Cell, len(f.options))}
	worth, sign, prizes := th.Loss, 1.0, th.enemyBases
	if f.hostile {
		worth, sign, prizes = th.killWorth(f), -1, th.bases
	}
	spec.Stake = int64(sign * worth * float64(th.Rules.Units[u.Type].Worth) * pointsEach)
	for i, o := range f.options {
		if spec.Cells[i] = o.cell; slices.Contains(prizes, o.cell) {
			spec.PrizeAt, spec.Prize = i, int64(sign*th.Raze*pointsEach)
		}
	}
	return spec
}

// killWorth rises where we have units to spare, and near our bases.
func (th *theatre) killWorth(enemy *fighter) float64 {
	const plenty = 10
	surplus := float64(enemy.rivals-enemy.allies) / plenty
	worth := th.Kill + th.Crowd*min(max(surplus, 0), 1)
	worth *= 1 - th.Bystander*(1-1/float64(th.Rules.Rivals(th.World)))
	worth *= th.spare
	if th.preferred[th.World.Units[enemy.unit].ID] {
		worth *= preference
	}
	if cell := enemy.options[0].cell; th.home.Has(cell) {
		nearness := 1 - float64(th.home.Dist[cell])/(baseSpan+1)
		worth += th.Guard * nearness * nearness
	}
	return worth
}

// livesToSpare is 1 until our army dwarfs all that the enemy can have. Then it rises, so that we pay
// what it costs to force the last passes, and a won game does not end in a draw.
func (th *theatre) livesToSpare() float64 {
	const fewest, most = 20, 4
	w := th.World
	known := float64(th.Rules.CountFoes(w, th.Side))
	own := float64(len(w.Units)) - known
	if th.Finish == 0 || own < fewest || own*th.Finish < known || len(th.bases) == 0 {
		return 1
	}
	ground := path.NewField(th.board, w.Terrain, th.Rules.Walls())
	defer ground.Release()
	ground.From(th.bases[0], path.Unreached)
	hidden := 2 * own * (1 - w.ShareHeld(ground.Reached())) // as many as ours, were half the ground unseen
	return min(max(th.Finish*own/(known+hidden), 1), most)
}

func (th *theatre) measureClosing(f *fight, i int32) {
	self := &f.fighters[i]
	var here float32
	for o := range self.options {
		nearest := int32(math.MaxInt32)
		for n := range f.Contacts(i) {
			if other := &f.fighters[f.Contact(i, n).Enemy]; other.ours != self.ours {
				nearest = min(nearest, th.board.Squared(self.options[o].cell, other.options[0].cell))
			}
		}
		distance := float32(math.Sqrt(float64(nearest)))
		if o == 0 {
			here = distance
		}
		self.options[o].closing = here - distance
	}
}

// friends counts our fighters and our allies'.
func (f *fight) friends() int { return len(f.fighters) - len(f.theirs) }

// orders turns our fighters' choices into orders.
func (f *fight) orders(w *world.World, choice []uint8) []world.Order {
	orders := make([]world.Order, len(f.ours))
	for n, i := range f.ours {
		orders[n] = w.Step(f.fighters[i].unit, f.fighters[i].options[choice[i]].cell)
	}
	return orders
}
