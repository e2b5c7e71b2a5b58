package sample

import (
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

const (
	reasonEscape = "keep a way out"
	flightTurns  = 10
	mostFleeing  = 400
)

// chaseRadius is where enemies count as able to give chase.
var chaseRadius = board.Radius{Squared: 72}

// flight works out where a chased unit could still run. The sampler sees only one turn ahead, and
// would otherwise retreat into a corner.
type flight struct {
	*theatre
	chase, run *path.Field // from the enemy; from the unit
	caught     []uint8     // by cell: 1 + the first turn on which an enemy can hit it; 0 until worked out
	firstSteps []uint8     // by cell: a bit for each first step that reaches it in time
	inRange    []board.Cell
}

// keepWaysOut makes each step of an outnumbered unit cost more the sooner it could be cornered after it.
func (th *theatre) keepWaysOut() {
	if th.Cornered == 0 {
		return
	}
	w := th.World
	var f *flight
	pull, fleeing := th.Pull(reasonEscape), 0
	for _, unit := range w.UnitsOf(th.Side) {
		allies, rivals := th.numbers(unit, chaseRadius)
		if rivals == 0 || allies > rivals+1 || fleeing == mostFleeing {
			continue
		}
		if fleeing++; f == nil {
			f = th.newFlight()
			defer f.release()
		}
		cost := float32(th.Cornered) * min(float32(rivals)/float32(allies*allies), 2) / 2
		for way, peril := range f.perils(w.Units[unit].Cell) {
			if peril > 0 {
				pull.Gains(unit)[way] = -cost * peril
			}
		}
	}
}

func (th *theatre) newFlight() *flight {
	w := th.World
	f := &flight{
		theatre: th, caught: make([]uint8, th.board.Size), firstSteps: make([]uint8, th.board.Size),
		chase: path.NewField(th.board, w.Terrain, th.Rules.Walls()), run: path.NewField(th.board, w.Terrain, th.Rules.Walls()),
	}
	for i := range w.Units {
		if u := &w.Units[i]; th.Rules.Foes(th.Side, u.Side) && u.Age <= 1 {
			f.chase.Seed(u.Cell)
		}
	}
	f.chase.Spread(flightTurns + 1)
	return f
}

func (f *flight) release() {
	f.chase.Release()
	f.run.Release()
}

// safeUntil gives the last turn on which no enemy can hit a cell.
func (f *flight) safeUntil(c board.Cell) int32 {
	if f.caught[c] == 0 {
		first := uint32(flightTurns + 2)
		f.inRange = f.board.AppendWithin(f.inRange[:0], c, f.combat.Range)
		for _, from := range f.inRange {
			first = min(first, uint32(f.chase.Dist[from]))
		}
		f.caught[c] = uint8(first + 1)
	}
	return int32(f.caught[c]) - 2
}

// perils gives, for each way and then for staying, from 0 for open country to 1 for no way out.
func (f *flight) perils(from board.Cell) (perils [rules.MaxOptions]float32) {
	lasts, exits := f.flee(from, 0)
	for way := range f.board.Ways {
		perils[way] = peril(lasts[way], exits[way])
	}
	lasts, exits = f.flee(from, 1)
	perils[f.board.Ways] = peril(slices.Max(lasts[:]), slices.Max(exits[:]))
	return perils
}

func peril(lasts, exits int32) float32 {
	const cramped = 0.3 // the peril of a single thread of escape
	if exits > 0 {
		return cramped / float32(exits)
	}
	return 1 - (1-2*cramped)*float32(lasts)/flightTurns
}

// flee runs from a cell, after waiting some turns, through cells that no enemy can hit by then. For
// each first step it gives how long the run can last, and how many cells it can end on.
func (f *flight) flee(from board.Cell, wait int32) (lasts, exits [8]int32) {
	f.run.From(from, 0)
	f.firstSteps[from] = 0
	for {
		ring := f.run.Ring()
		if f.run.Depth()+wait == flightTurns || !f.run.Grow() {
			return lasts, exits
		}
		turn := f.run.Depth() + wait
		for _, c := range f.run.Ring() {
			f.firstSteps[c] = 0
		}
		for _, c := range ring {
			steps := f.firstSteps[c]
			if steps == 0 && c != from {
				continue
			}
			for way, to := range f.board.Around(c) {
				// This turn's own risk is the sampler's to weigh, so the run is given one step's start.
				if f.run.Dist[to] == f.run.Depth() && (turn == 1 || turn <= f.safeUntil(to)) {
					if f.firstSteps[to] |= steps; c == from {
						f.firstSteps[to] |= 1 << way
					}
				}
			}
		}
		for _, c := range f.run.Ring() {
			for steps := f.firstSteps[c]; steps != 0; steps &= steps - 1 {
				way := bits.TrailingZeros8(steps)
				if lasts[way] = turn; turn == flightTurns {
					exits[way]++
				}
			}
		}
	}
}
