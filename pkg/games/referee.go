package games

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// FileReferee runs a match by the rules alone. A built-in game embeds one, and replaces the methods
// where its original differs.
type FileReferee struct {
	Rules   *rules.Rules
	Stepper *rules.Stepper
	Dice    rules.Dice // nil for no chance at all

	world     *world.World
	firstTurn int32
	standing  standingOrders
	hidden    []uint8      // under fog: 0 for each cell in view of the seat being shown
	charted   [][]bool     // under fog: for each seat, the cells whose terrain it has been told
	mapped    []world.Site // on a known map: the sites as they were at the start
}

// NewFileReferee checks a position and starts a match from it.
func NewFileReferee(r *rules.Rules, layout *api.Board, start *api.Observation, seed uint64) (*FileReferee, error) {
	w, err := NewPosition(r, layout, start)
	if err != nil {
		return nil, err
	}
	if len(w.Sides) < 2 {
		return nil, fault.At("start", "a match needs two sides; give units or sites to side 0 and side 1")
	}
	if int(r.FirstFoe(0)) >= len(w.Sides) {
		return nil, fault.At("start", "all its sides are allies; give units or sites to a side outside their team")
	}
	for side := range int32(len(w.Sides)) {
		if !r.InPlay(w, side) {
			return nil, fault.At("start", "side %d has lost already; give it what rules.victory.defeats asks for", side)
		}
	}
	standing, err := newStandingOrders(r, w, start)
	if err != nil {
		return nil, fault.In("start", err)
	}
	f := RefereeOf(r, w, seed)
	f.standing = standing
	return f, nil
}

// NewPosition lays out a game file's board and start.
func NewPosition(r *rules.Rules, layout *api.Board, start *api.Observation) (*world.World, error) {
	return r.NewPosition(layout, "start", start)
}

// RefereeOf starts a match from a world built in Go, which it takes over. Units need ids of their own.
func RefereeOf(r *rules.Rules, w *world.World, seed uint64) *FileReferee {
	w.Turn = max(w.Turn, 1)
	f := &FileReferee{Rules: r, Stepper: r.NewStepper(), Dice: new(search.NewRand(seed, 0)), world: w, firstTurn: w.Turn}
	f.Stepper.Open(w, f.Dice)
	if r.Spec.GetKnownMap() {
		f.mapped = slices.Clone(w.Sites)
	}
	if r.Fog {
		f.hidden = make([]uint8, w.Board.Size)
		for range w.Sides {
			f.charted = append(f.charted, make([]bool, w.Board.Size))
		}
	}
	return f
}

// World is the whole truth.
func (f *FileReferee) World() *world.World { return f.world }

// Match gives the rules and the board. Under fog, terrain is left to be discovered unless the map is known.
func (f *FileReferee) Match(seat int) *api.Match {
	layout := f.world.Board.Layout()
	if (!f.Rules.Fog || f.Rules.Spec.GetKnownMap()) && !f.world.Board.IsGraph() {
		layout.Cells = f.world.Terrain
	}
	return &api.Match{Rules: f.Rules.Spec, Board: layout, Side: int32(seat)}
}

// ToAct lists the active side, or that of the active unit, if there is one, or else every side in play.
func (f *FileReferee) ToAct() []int {
	if f.Rules.Over(f.world) {
		return nil
	}
	if side := rules.ActiveSide(f.world); side != world.Nobody {
		return []int{int(side)}
	}
	for i := range f.world.Units {
		if u := &f.world.Units[i]; u.Active != 0 {
			return []int{int(u.Side)}
		}
	}
	var seats []int
	for seat := range f.world.Sides {
		if f.Rules.InPlay(f.world, int32(seat)) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Observe shows everything or, under fog, what the seat's team sees, loses and holds.
func (f *FileReferee) Observe(seat int) *api.Observation {
	w, side := f.world, int32(seat)
	seen := &api.Observation{Turn: w.Turn, Ground: f.look(side)}
	inView := func(c board.Cell) bool { return !f.Rules.Fog || f.hidden[c] == 0 }
	if active := rules.ActiveSide(w); active != world.Nobody {
		seen.ActiveSide = &active
	}
	for i := range w.Units {
		if u := &w.Units[i]; inView(u.Cell) && (!f.Rules.Fog || f.Rules.SideTurn == nil || f.Rules.Spots(w, side, u)) {
			seen.Units = append(seen.Units, f.show(*u, side))
			if u.Active != 0 {
				seen.Active = new(u.ID)
			}
		}
	}
	for i := range w.Fallen {
		if u := &w.Fallen[i]; f.Rules.SeesFor(side, u.Side) || inView(u.Cell) {
			seen.Fallen = append(seen.Fallen, f.show(*u, side))
		}
	}
	for i := range w.Sites {
		if site := &w.Sites[i]; inView(site.Cell) {
			seen.Sites = append(seen.Sites, f.Rules.EncodeSite(w.Board, site))
		} else if f.mapped != nil && w.Turn == f.firstTurn {
			mapped := f.mapped[i]
			if f.Rules.SeesFor(side, mapped.Side) {
				mapped.Side = world.Nobody // it would be in view if it were still the side's
			}
			seen.Sites = append(seen.Sites, f.Rules.EncodeSite(w.Board, &mapped))
		}
	}
	for i, holdings := range w.Sides {
		if f.Rules.Fog && f.Rules.Foes(side, int32(i)) {
			holdings = world.Side{} // it is still listed, since the number of sides decides who moves first
		}
		seen.Sides = append(seen.Sides, &api.Side{Side: int32(i), Money: holdings.Money, Score: holdings.Score, Kills: holdings.Kills})
	}
	f.standing.add(seen, side)
	return seen
}

// show writes a unit as a side sees it. Under fog, an enemy's counters and money are its own secret.
func (f *FileReferee) show(u world.Unit, side int32) *api.Unit {
	if f.Rules.Fog && f.Rules.Foes(side, u.Side) {
		u.MoveWait, u.ActWait, u.Money = 0, 0, 0
	}
	return f.Rules.EncodeUnitOf(f.world, &u)
}

// look works out a side's view, and lists the ground in it that the side has not been told.
func (f *FileReferee) look(side int32) (news []*api.Ground) {
	if !f.Rules.Fog {
		return nil
	}
	for c := range f.hidden {
		f.hidden[c] = world.NeverSeen
	}
	f.Rules.Look(f.world, side, f.hidden)
	charted := f.charted[side]
	for c, terrain := range f.world.Terrain {
		if f.hidden[c] == 0 && terrain != 0 && !charted[c] && f.mapped == nil {
			charted[c] = true
			x, y := f.world.Board.XY(board.Cell(c))
			news = append(news, &api.Ground{Terrain: f.Rules.TerrainNames[terrain], X: x, Y: y})
		}
	}
	return news
}

// Step plays the legal orders, and counts each seat's others.
func (f *FileReferee) Step(orders [][]*api.Order) (illegal []int) {
	var all []world.Order
	illegal = make([]int, len(f.world.Sides))
	for seat, given := range orders {
		legal := f.Accept(seat, given)
		all = append(all, legal...)
		illegal[seat] = len(given) - len(legal)
	}
	f.Stepper.Step(f.world, all, f.Dice)
	return illegal
}

// Act plays some of a seat's orders and leaves its turn open, where sides take turns. It counts the illegal ones.
func (f *FileReferee) Act(seat int, given []*api.Order) (illegal int) {
	legal := f.Accept(seat, given)
	f.Stepper.Act(f.world, legal, f.Dice)
	return len(given) - len(legal)
}

// Accept reads one seat's orders, and keeps the legal ones.
func (f *FileReferee) Accept(seat int, given []*api.Order) []world.Order {
	if len(given) == 0 {
		return nil
	}
	reader := f.Rules.OrderReader(f.world, int32(seat))
	orders := make([]world.Order, 0, len(given))
	for _, in := range given {
		if order, err := reader.Read(in); err == nil {
			orders = append(orders, order)
		}
	}
	legal, _ := f.Rules.Legal(f.world, int32(seat), orders)
	return legal
}

// Result ranks the sides as the rules do.
func (f *FileReferee) Result() Result {
	result := Result{Turns: int(f.world.Turn - f.firstTurn), Ranks: f.Rules.Ranks(f.world), Ending: "turn limit reached"}
	switch inPlay := f.Rules.TeamsInPlay(f.world); {
	case inPlay == 0:
		result.Ending = "no side left"
	case inPlay == 1 && f.Rules.Allied:
		result.Ending = "one team left"
	case inPlay == 1:
		result.Ending = "one side left"
	case !f.Rules.Over(f.world):
		result.Ending = ""
	}
	return result
}
