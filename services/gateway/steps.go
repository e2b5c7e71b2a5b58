package gateway

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/assign"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// reserved outweighs any pulls, so a plan's cell is given up only to save a unit from a collision.
const reserved = 1e9

// matchSteps gives each unit outside the plans the step that makes the greatest total gain, with no
// two units on one cell. Unless all move at once, a unit enters only a cell that is empty by its moment.
func matchSteps(r *rules.Rules, w *world.World, side int32, move *rules.Move, planned []choice, reports []*api.Report) []choice {
	atOnce := move.AtOnce
	ways, footing := w.Board.Ways+1, r.Footing(w)
	gains := engine.SumPulls(w, reports)
	plannedCell := slices.Repeat([]board.Cell{board.Nowhere}, len(w.Units))
	for i := range planned {
		if c := &planned[i]; c.Unit != world.Nobody && (plannedCell[c.Unit] == board.Nowhere || c.Find(world.Move) != nil) {
			plannedCell[c.Unit] = w.Destination(&c.Order)
		}
	}
	busy := map[board.Cell]int64{}
	if !atOnce {
		busy = busyCells(w, side, move.Order, planned, plannedCell)
	}
	for i := range planned {
		if build := planned[i].Find(world.Build); build != nil {
			busy[build.Cell] = math.MaxInt64
		}
	}

	units := slices.DeleteFunc(w.UnitsOf(side), func(unit int32) bool { return !atOnce && plannedCell[unit] != board.Nowhere })
	problem := assign.NewProblem(len(units), ways)
	for _, unit := range units {
		problem.AddWorker()
		for way := ways - 1; way >= 0; way-- { // staying comes first, and so wins ties
			to, gain := footing.Step(unit, way), float64(gains[int(unit)*ways+way])
			if until, isBusy := busy[to]; to == board.Nowhere || isBusy && until > move.Order.Rank(w, unit) {
				continue
			}
			if to == plannedCell[unit] {
				gain = reserved
			}
			problem.Offer(int32(to), gain)
		}
	}

	stepWay := make([]int, len(w.Units)) // 1 + the way of each unit whose step was chosen here
	stepped := make([]choice, 0, len(units))
	for i, job := range problem.Solve() {
		unit, to := units[i], board.Cell(job)
		if job == assign.None || to == plannedCell[unit] {
			continue
		}
		if plannedCell[unit] != board.Nowhere {
			planned = slices.DeleteFunc(planned, func(c choice) bool { return c.Unit == unit })
		}
		stepWay[unit] = 1 + w.Board.Way(w.Units[unit].Cell, to)
		stepped = append(stepped, choice{Order: w.Step(unit, to), gain: gains[int(unit)*ways+stepWay[unit]-1]})
	}
	credit(w, stepped, stepWay, reports)
	return append(planned, stepped...)
}

// busyCells gives, for each cell that is occupied or that a plan moves to, the rank from which a unit
// may enter it. A friend outside the plans is among those matched, so its cell is won only if it leaves.
func busyCells(w *world.World, side int32, order rules.Precedence, planned []choice, plannedCell []board.Cell) map[board.Cell]int64 {
	busy := make(map[board.Cell]int64, len(w.Units))
	for i := range int32(len(w.Units)) {
		u := &w.Units[i]
		if u.Side == side && plannedCell[i] != u.Cell {
			busy[u.Cell] = order.Rank(w, i)
		} else if u.Age == 0 {
			busy[u.Cell] = math.MaxInt64
		}
	}
	for i := range planned {
		if move := planned[i].Find(world.Move); move != nil {
			busy[move.Cell] = math.MaxInt64
		}
	}
	return busy
}

// credit names, for each step, the pull that favoured it most over staying, or over the worst step
// for a unit that stays.
func credit(w *world.World, stepped []choice, stepWay []int, reports []*api.Report) {
	type cause struct {
		engine, reason string
		edge           float32
	}
	causes := make([]cause, len(w.Units))
	engine.EachPull(w, reports, func(name, reason string, unit int32, gains []float32) {
		way, stay := stepWay[unit]-1, w.Board.Ways
		if way < 0 {
			return
		}
		edge := gains[way] - gains[stay]
		if way == stay {
			edge = gains[stay] - slices.Min(gains)
		}
		if edge > causes[unit].edge {
			causes[unit] = cause{name, reason, edge}
		}
	})
	for i := range stepped {
		c := &stepped[i]
		switch cause := causes[c.Unit]; {
		case cause.edge > 0:
			c.engine, c.reason = cause.engine, cause.reason
		case c.Holds():
			c.engine, c.reason = doctrine.Pathing, "nothing pulls it"
		default:
			c.engine, c.reason = doctrine.Pathing, "make way for a friend"
		}
	}
}
