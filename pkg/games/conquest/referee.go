package conquest

import (
	"fmt"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// referee plays by the game file. While it has guests, it also keeps what the hub tells of the last turn.
type referee struct {
	*games.FileReferee

	seed    uint64
	gameID  string // empty without guests
	players []string
	guests  []*guest // by seat; nil for the mesh's own players
	last    state    // without nodes
}

func newReferee(base *games.FileReferee, seed uint64) *referee {
	r := &referee{FileReferee: base, seed: seed, guests: make([]*guest, len(base.World().Sides))}
	for seat := range r.guests {
		r.players = append(r.players, fmt.Sprint("p", seat))
	}
	return r
}

// Step plays a turn.
func (r *referee) Step(orders [][]*api.Order) (illegal []int) {
	if r.gameID != "" {
		r.last = state{Changes: r.changes(orders), Orders: map[string][]order{}}
		for seat, given := range orders {
			r.last.Orders[r.players[seat]] = hubOrders(given)
			if g := r.guests[seat]; g != nil {
				r.last.Orders[r.players[seat]], g.sent = g.sent, nil
			}
		}
	}
	return r.FileReferee.Step(orders)
}

// clamp reads a bot's orders as the hub does: a bad one is skipped, and a count is cut to what is there.
func (r *referee) clamp(seat int, sent []order) (orders []*api.Order) {
	w := r.World()
	tally, stacks := r.Rules.NewTally(w)
	for _, o := range sent {
		from, fromErr := w.Board.Locate(0, 0, o.Src)
		to, toErr := w.Board.Locate(0, 0, o.Dst)
		if fromErr != nil || toErr != nil || w.Board.Length(from, to) == 0 {
			continue
		}
		if count := min(o.Units, int64(tally.On(from)[seat])); count > 0 {
			tally.On(from)[seat] -= int32(count)
			orders = append(orders, r.Rules.EncodeOrder(w, new(world.SendTo(stacks[int(from)*tally.Sides+seat], to, int32(count)))))
		}
	}
	return orders
}

// changes lists, for each node, what the coming turn will do to its counts and why.
func (r *referee) changes(orders [][]*api.Order) map[string][]change {
	w, changes := r.World(), map[string][]change{}
	names := w.Board.Layout().GetNodes()
	note := func(at board.Cell, side int, units int32, reason string) {
		if units != 0 {
			changes[names[at]] = append(changes[names[at]], change{units, r.players[side], reason})
		}
	}
	for i := range w.Units {
		if u := &w.Units[i]; u.LandsIn == 1 {
			note(u.Toward, int(u.Side), u.Count, "Incoming")
		}
	}
	tally, _ := r.Rules.NewTally(w)
	for seat, given := range orders {
		for _, o := range r.Accept(seat, given) {
			for _, a := range o.Actions {
				from := w.Units[o.Unit].Post()
				tally.On(from)[seat] -= a.Count
				note(from, seat, -a.Count, "Orders")
			}
		}
	}
	for cell, size := range sizesOf(w) {
		present := tally.On(board.Cell(cell))
		settle := func(reason string, apply func([]int32, int32)) {
			before := slices.Clone(present)
			apply(present, size)
			for side := range present {
				note(board.Cell(cell), side, present[side]-before[side], reason)
			}
		}
		settle("Growth", rules.Find[*rules.Grow](r.Rules).Apply)
		settle("Starvation", rules.Find[*rules.Starve](r.Rules).Apply)
		settle("Conflict", rules.Find[*rules.Attrit](r.Rules).Apply)
	}
	return changes
}
