package ants

import (
	"errors"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// famine is a match with no food.
type famine struct{}

func (famine) placeFood(*world.World) {}
func (famine) breakTies(*world.World) {}

// scene starts a match on an empty 60 x 20 board, with hills along row 2.
func scene(t *testing.T, players int, hillOwners ...int32) *referee {
	t.Helper()
	m, _ := newMap(60, 20, players)
	for i, owner := range hillOwners {
		m.Hills = append(m.Hills, world.Site{Type: hill, Side: owner, Cell: m.Board.At(int32(2+10*i), 2)})
	}
	r, err := newReferee(m, contestSettings(m, 0), famine{})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r *referee) put(side, x, y int32) {
	w := r.World()
	w.Units = append(w.Units, r.Rules.NewUnit(1000+int32(len(w.Units)), side, 0, w.Board.At(x, y)))
}

func (r *referee) wait(turns int) {
	for range turns {
		r.Step(make([][]*api.Order, len(r.players)))
	}
}

func (r *referee) scores() (scores []int32) {
	for _, side := range r.World().Sides {
		scores = append(scores, side.Score)
	}
	return scores
}

func TestLastAntsKillEachOther(t *testing.T) {
	r := scene(t, 2, 0, 1)
	r.World().Units[1].Cell = r.World().Board.At(4, 2)
	if r.wait(1); r.ending != "extermination" || !slices.Equal(r.Result().Ranks, []int{0, 0}) {
		t.Errorf("got %+v", r.Result())
	}
}

func TestADeathOnAHillPausesTheCutoff(t *testing.T) {
	r := scene(t, 2, 0, 1)
	r.put(1, 40, 17)
	for x := range int32(30) {
		r.put(0, x, 10)
	}
	r.wait(10)
	r.put(0, 13, 2) // it trades with the ant on the other hill
	if r.wait(cutoffTurns - 10); r.ending != "" {
		t.Fatalf("%q came a turn early", r.ending)
	}
	if r.wait(1); r.ending != "ants not razing hills" {
		t.Errorf("got %q", r.ending)
	}
}

func TestADroppedPlayerPaysOnceForAHill(t *testing.T) {
	r := scene(t, 3, 0, 1, 2, 0, 1, 2)
	r.Drop(2, errors.New("it exited"))
	w := r.World()
	w.Units[2].Side = 0 // now on a hill of the dropped player
	if r.wait(1); !slices.Equal(r.scores(), []int32{4, 2, 0}) || !slices.Equal(r.ToAct(), []int{0, 1}) || r.players[2].status != crashed {
		t.Errorf("scores %v, to act %v, status %s", r.scores(), r.ToAct(), r.players[2].status)
	}
}

func TestADropThatEndsTheGameVoidsAllOrders(t *testing.T) {
	r := scene(t, 2, 0, 1)
	w := r.World()
	home := w.Units[0].Cell
	r.Drop(1, games.ErrTimeout)
	r.Step([][]*api.Order{{parseOrder(w.Board, splitWords(nil, []byte("o 2 2 s")))}, nil})
	if w.Units[0].Cell != home || r.ending != "lone survivor" || !slices.Equal(r.scores(), []int32{3, 0}) {
		t.Errorf("ant at %d, scores %v, ending %q", w.Units[0].Cell, r.scores(), r.ending)
	}
	const want = "end\nplayers 2\nscore 3 None\nstatus survived None\nplayerturns 0 None\nh 2 2 0\na 2 2 0\ngo\n"
	if got := string(r.players[0].farewell); got != want || r.players[1].farewell != nil {
		t.Errorf("the end messages are %q and %q", got, r.players[1].farewell)
	}
}
