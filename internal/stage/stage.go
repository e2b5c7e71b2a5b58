// Package stage plays small positions through the whole mesh and a referee, a turn at a time, for tests.
package stage

import (
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Stage is a match under a test's control.
type Stage struct {
	games.Referee
	Rules *rules.Rules

	t       testing.TB
	players [world.MaxSides]*client.Match
}

// New takes over a match.
func New(t testing.TB, r *rules.Rules, referee games.Referee) *Stage {
	t.Helper()
	referee.World().Seat(1)
	return &Stage{Referee: referee, Rules: r, t: t}
}

// Start sets out a position.
func Start(t testing.TB, r *rules.Rules, layout *api.Board, start *api.Observation) *Stage {
	t.Helper()
	w, err := games.NewPosition(r, layout, start)
	Must(t, err)
	w.Seat(1)
	return New(t, r, games.RefereeOf(r, w, 1))
}

// Open starts a game file's own match.
func Open(t testing.TB, file *games.File) *Stage {
	t.Helper()
	referee, err := file.NewReferee(games.Setup{})
	Must(t, err)
	return New(t, file.Rules, referee)
}

// Draw reads a picture. "#" is wall, and a letter is the unit type that begins with it: lower case for
// side 0, upper case for side 1. Ids are in reading order.
func Draw(t testing.TB, r *rules.Rules, picture string) *Stage {
	t.Helper()
	layout, start := new(api.Board), new(api.Observation)
	for y, row := range strings.Fields(picture) {
		ground := []byte(row)
		for x, symbol := range row {
			kind := slices.IndexFunc(r.UnitNames, func(name string) bool { return rune(name[0]) == unicode.ToLower(symbol) })
			if kind < 0 {
				continue
			}
			unit := &api.Unit{Type: r.UnitNames[kind], X: int32(x), Y: int32(y)}
			if unicode.IsUpper(symbol) {
				unit.Side = 1
			}
			start.Units, ground[x] = append(start.Units, unit), '.'
		}
		layout.Rows = append(layout.Rows, string(ground))
	}
	return Start(t, r, layout, start)
}

// Vary parses a game file after replacing pieces of its text, given as old and new in turn.
func Vary(t testing.TB, text string, changes ...string) *games.File {
	t.Helper()
	for change := range slices.Chunk(changes, 2) {
		if !strings.Contains(text, change[0]) {
			t.Fatalf("the game file has no %q", change[0])
		}
		text = strings.ReplaceAll(text, change[0], change[1])
	}
	file, err := games.Parse("varied.yaml", text)
	Must(t, err)
	return file
}

// Seat has a built-in doctrine play a side.
func (s *Stage) Seat(side int, name string, iterations int64) *Stage {
	s.t.Helper()
	return s.SeatDoctrine(side, &api.Doctrine{Base: name}, iterations)
}

// SeatDoctrine has any doctrine play a side.
func (s *Stage) SeatDoctrine(side int, doctrine *api.Doctrine, iterations int64) *Stage {
	s.t.Helper()
	match := s.Match(side)
	match.Doctrine = doctrine
	player, err := testmesh.Client(s.t).Open(s.t.Context(), match, client.Options{Budget: Budget(iterations), Seed: uint64(side)})
	Must(s.t, err)
	s.t.Cleanup(func() { _ = player.Close() })
	s.players[side] = player
	return s
}

// Ask gives a seated side's answer to the position as it stands.
func (s *Stage) Ask(side int, seen *api.Observation) *api.Answer {
	s.t.Helper()
	return ask(s.t, s.players[side], seen)
}

// Turn plays one turn with the seated doctrines' orders and any others, all of which must be legal.
// It gives side 0's answer.
func (s *Stage) Turn(scripted ...world.Order) (first *api.Answer) {
	s.t.Helper()
	w, orders := s.World(), make([][]*api.Order, len(s.World().Sides))
	active := int(rules.ActiveSide(w))
	for side, player := range slices.Backward(s.players[:len(orders)]) {
		if first = nil; player != nil && (active == world.Nobody || active == side) {
			first = s.Ask(side, s.Observe(side))
			orders[side] = slices.Clone(first.GetOrders())
		}
	}
	for i := range scripted {
		side := w.Units[scripted[i].Unit].Side
		orders[side] = append(orders[side], s.Rules.EncodeOrder(w, &scripted[i]))
	}
	step(s.t, s.Referee, orders)
	return first
}

// Play plays some turns, or fewer if the game ends.
func (s *Stage) Play(turns int) *Stage {
	s.t.Helper()
	for ; turns > 0 && len(s.ToAct()) > 0; turns-- {
		s.Turn()
	}
	return s
}

// Refuses screens lists of side 0's orders. In each, the last order alone must be refused, in words that
// include the list's key. The list whose key is empty must be legal.
func (s *Stage) Refuses(lists map[string][]world.Order) {
	s.t.Helper()
	for want, orders := range lists {
		faults := s.Rules.Screen(s.World(), 0, orders)
		for i := range orders {
			err := faults[i]
			if refused := want != "" && i == len(orders)-1; refused != (err != nil) || refused && !strings.Contains(err.Error(), want) {
				s.t.Errorf("%q: order %d got %v", want, i, err)
			}
		}
	}
}

// Unit finds a unit by id. One that is dead has no health.
func (s *Stage) Unit(id int32) *world.Unit {
	if i := s.World().IndexOf(id); i != world.Nobody {
		return &s.World().Units[i]
	}
	return new(world.Unit)
}

// At gives a unit's column and row.
func (s *Stage) At(id int32) [2]int32 {
	x, y := s.World().Board.XY(s.Unit(id).Cell)
	return [2]int32{x, y}
}

// Move orders the unit with an id to a cell.
func (s *Stage) Move(id, x, y int32) world.Order {
	return world.MoveTo(s.World().IndexOf(id), s.World().Board.At(x, y))
}

// Strike orders the unit with an id to strike another.
func (s *Stage) Strike(id, target int32) world.Order {
	return world.Order{Unit: s.World().IndexOf(id), Actions: [2]world.Action{rules.StrikeAt(s.World().IndexOf(target))}}
}

// Then joins two of a unit's orders into one.
func Then(first, second world.Order) world.Order {
	first.Actions[1] = second.Actions[0]
	return first
}

// OrderOf gives a unit's first order in an answer, or nil.
func OrderOf(answer *api.Answer, id int32) *api.Order {
	for _, order := range answer.GetOrders() {
		if order.GetUnit() == id {
			return order
		}
	}
	return nil
}

// Equal fails the test unless two values are the same.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

// Must stops the test at an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
