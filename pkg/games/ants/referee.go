package ants

import (
	"errors"
	"slices"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// A player's status, in the contest's words.
const (
	survived   = "survived"
	eliminated = "eliminated"
	timedOut   = "timeout"
	crashed    = "crashed"
)

// referee adds the contest's food, cut-offs, drops and numbering to the game file's rules.
type referee struct {
	*games.FileReferee
	settings settings
	chance   chance
	raze     *rules.Raze
	players  []player
	cutoff   cutoff
	dropping bool // a player has been dropped in this turn
	ending   string
}

type player struct {
	status   string
	lastTurn int32   // the last that it was sent
	met      []int32 // true owners, in the order of the numbers that it knows them by
	farewell []byte  // the end message, once it is due
}

// dropped players have paid for their hills already.
func (p *player) dropped() bool { return p.status == timedOut || p.status == crashed }

func newReferee(m *Map, s settings, luck chance) (*referee, error) {
	r, err := rules.New(s.match().GetRules())
	if err != nil {
		return nil, err
	}
	w := &world.World{Board: m.Board, Terrain: m.Terrain, Sites: slices.Clone(m.Hills)}
	for i, site := range m.Hills {
		w.Units = append(w.Units, r.NewUnit(int32(i), site.Side, 0, site.Cell))
	}
	ref := &referee{settings: s, chance: luck, raze: rules.Find[*rules.Raze](r), cutoff: cutoff{leader: nobody}}
	for seat := range int32(m.Players) {
		w.Sides = append(w.Sides, world.Side{Score: int32(len(m.Hills) / m.Players)})
		ref.players = append(ref.players, player{status: survived, met: []int32{seat}})
	}
	ref.FileReferee = games.RefereeOf(r, w, 0)
	ref.Dice = nil // food is placed the contest's way, not scattered
	luck.placeFood(w)
	return ref, nil
}

// TurnTime is the contest's limit on a turn.
func (r *referee) TurnTime() time.Duration { return milliseconds(r.settings.turnTime) }

// Match is the same for every seat, since each is side 0 to itself.
func (r *referee) Match(int) *api.Match { return r.settings.match() }

// ToAct lists the players that are alive.
func (r *referee) ToAct() []int {
	if r.ending != "" {
		return nil
	}
	return r.alive()
}

func (r *referee) alive() (seats []int) {
	for seat := range r.players {
		if !r.players[seat].dropped() && r.Rules.InPlay(r.World(), int32(seat)) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Drop takes a player out, and charges it for its hills. Its ants stay where they are.
func (r *referee) Drop(seat int, cause error) {
	r.players[seat].status, r.dropping = crashed, true
	if errors.Is(cause, games.ErrTimeout) {
		r.players[seat].status = timedOut
	}
	r.World().Sides[seat].Score -= r.raze.Loss * r.hills()[seat]
}

// Step plays a turn. Orders go by position, since players are told no ids.
func (r *referee) Step(orders [][]*api.Order) (illegal []int) {
	w, playing := r.World(), r.alive()
	byPosition := make([][]*api.Order, len(r.players))
	if !r.dropping || r.earlyEnding() == "" {
		for _, seat := range playing {
			for _, order := range orders[seat] {
				byPosition[seat] = append(byPosition[seat], &api.Order{X: order.GetX(), Y: order.GetY(), Actions: order.GetActions()})
			}
		}
	}
	r.dropping = false
	r.chance.breakTies(w)
	illegal = r.FileReferee.Step(byPosition)
	for _, site := range r.Stepper.Razed {
		if r.players[site.Side].dropped() {
			w.Sides[site.Side].Score += r.raze.Loss
		}
	}
	r.chance.placeFood(w)
	r.cutoff.update(w, r.hills(), r.Stepper.Razed)
	r.dismiss(playing)
	return illegal
}

// dismiss sees off the players that the turn eliminated and, if it ended the game, the others.
func (r *referee) dismiss(played []int) {
	alive := r.alive()
	gone := slices.DeleteFunc(played, func(seat int) bool { return slices.Contains(alive, seat) })
	for _, seat := range gone {
		r.players[seat].status = eliminated
	}
	for _, seat := range gone {
		r.players[seat].farewell = r.farewell(seat, false)
	}
	if r.ending = r.earlyEnding(); r.ending == "" && int64(r.World().Turn) > r.settings.turns {
		r.ending = "turn limit reached"
	}
	if r.ending == "" {
		return
	}
	if len(alive) == 1 {
		r.payBonus(alive[0])
	}
	for _, seat := range alive {
		r.players[seat].farewell = r.farewell(seat, len(alive) == 1)
	}
}

// payBonus scores the hills that a lone survivor had yet to raze.
func (r *referee) payBonus(survivor int) {
	sides := r.World().Sides
	for seat, hills := range r.hills() {
		if seat != survivor {
			sides[survivor].Score += r.raze.Gain * hills
			if !r.players[seat].dropped() {
				sides[seat].Score -= r.raze.Loss * hills
			}
		}
	}
}

// hills counts each player's standing hills.
func (r *referee) hills() []int32 {
	counts := make([]int32, len(r.players))
	for _, site := range r.World().Sites {
		if site.Type == hill {
			counts[site.Side]++
		}
	}
	return counts
}

// Result ranks by score alone, whoever is alive.
func (r *referee) Result() games.Result {
	w := r.World()
	ranks := make([]int, len(w.Sides))
	for seat, side := range w.Sides {
		for _, other := range w.Sides {
			if other.Score > side.Score {
				ranks[seat]++
			}
		}
	}
	return games.Result{Turns: int(w.Turn - 1), Ranks: ranks, Ending: r.ending}
}
