package heroes

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// recording is a battle played in the original engine.
type recording struct {
	opening

	ID         string
	Armies     json.RawMessage
	Formations []string
	Steps      []step
	Winner     int
	Rounds     int32
}

type step struct {
	action

	Round, Stack int32
	Reach        []int32
	Hits         []hit
	State        [][]int32
}

type hit struct{ By, On, Damage int32 }

func recordings(t testing.TB) (all []*recording) {
	t.Helper()
	for line := range bytes.Lines(fixture.Read(t, "games/heroes/battles.jsonl.gz")) {
		all = append(all, new(recording))
		if err := json.Unmarshal(line, all[len(all)-1]); err != nil {
			t.Fatal(err)
		}
	}
	return all
}

func (r *recording) armies(t testing.TB) *Armies {
	t.Helper()
	armies, err := ParseArmies("armies: " + string(r.Armies))
	if err != nil {
		t.Fatal(err)
	}
	armies.Formations, armies.Obstacles = r.Formations, r.Obstacles
	return armies
}

// script is dice that fall as they did in a recording.
type script struct {
	rules.Dice

	t      *testing.T
	steps  []step // yet to happen
	hits   []hit  // of the act being played
	last   step
	culled bool // the last hit was above its range
}

func (s *script) take() step {
	s.last, s.steps = s.steps[0], s.steps[1:]
	return s.last
}

func (s *script) Damage(by, on *rules.Fighter, low, high int32) int32 {
	i := slices.IndexFunc(s.hits, func(h hit) bool { return h.By == by.ID && h.On == on.ID })
	if i < 0 {
		s.t.Fatalf("%+v: stack %d also hit %d", s.last, by.ID, on.ID)
	}
	damage := s.hits[i].Damage
	s.hits = slices.Delete(s.hits, i, i+1)
	if s.culled = damage > high && by.Cull.Chance > 0; damage < low || damage > high && !s.culled {
		s.t.Fatalf("%+v: damage %d is outside %d to %d", s.last, damage, low, high)
	}
	return min(damage, high)
}

func (s *script) Happens(event rules.Event, f *rules.Fighter, _ float32) bool {
	if event == rules.Culling {
		return s.culled
	}
	act := map[rules.Event]string{rules.LostTurn: "bad_morale", rules.ExtraTurn: "good_morale"}[event]
	happens := len(s.steps) > 0 && s.steps[0].Act == act && s.steps[0].Stack == f.ID
	if happens {
		s.take()
	}
	return happens
}

// state is the last recorded one, with the changes of a new round, which a recording shows a step late.
func (s *script) state(w *world.World) [][]int32 {
	if len(s.steps) > 0 && s.steps[0].Round > s.last.Round {
		for _, row := range s.last.State {
			row[actedColumn], row[retaliatedColumn] = 0, 0
			if u := &w.Units[w.IndexOf(row[idColumn])]; traitsOf(u).Regenerates {
				row[healthColumn] = row[countColumn] * File().Rules.Units[u.Type].Health
			}
		}
	}
	return s.last.State
}

func TestRefereeMatchesEveryRecordedStep(t *testing.T) {
	all := recordings(t)
	if len(all) != 233 {
		t.Errorf("there are %d recordings", len(all))
	}
	for _, recorded := range all {
		t.Run(recorded.ID, func(t *testing.T) { replay(t, recorded) })
	}
}

func replay(t *testing.T, recorded *recording) {
	t.Helper()
	referee, err := NewReferee(recorded.armies(t), 1)
	if err != nil || !slices.Equal(referee.opening.Stacks, recorded.Stacks) {
		t.Fatalf("set-up: %v; want %v", err, recorded.Stacks)
	}
	// The first turn has been given by other dice, so begin again.
	layout, start, _ := recorded.armies(t).Deploy()
	w, dice := referee.World(), &script{t: t, steps: recorded.Steps}
	fresh, _ := games.NewPosition(referee.Rules, layout, start)
	*w, referee.Dice = *fresh, dice
	referee.Stepper.Open(w, dice)
	referee.round = 1 + referee.Stepper.RoundsBegun()

	for len(dice.steps) > 0 {
		next := dice.take()
		checkTurn(t, referee, &next)
		order, err := next.order(next.Stack)
		if err != nil {
			t.Fatal(err)
		}
		orders := make([][]*api.Order, 2)
		orders[referee.ToAct()[0]], dice.hits = []*api.Order{order}, slices.Clone(next.Hits)
		if illegal := referee.Step(orders); slices.Max(illegal) > 0 || len(dice.hits) > 0 {
			t.Fatalf("%+v: illegal %v, hits not made %v", next, illegal, dice.hits)
		}
		if got, want := stateOf(w), dice.state(w); !slices.EqualFunc(got, want, slices.Equal) {
			t.Fatalf("%+v: the state is %v, want %v", next, got, want)
		}
	}
	if ranks := referee.Result().Ranks; len(referee.ToAct()) > 0 || ranks[recorded.Winner] != 0 || ranks[1-recorded.Winner] != 1 || referee.round != recorded.Rounds {
		t.Errorf("ranks %v after %d rounds, want side %d to win in %d", ranks, referee.round, recorded.Winner, recorded.Rounds)
	}
}

// checkTurn compares who is to act, and where it can go.
func checkTurn(t *testing.T, referee *Referee, next *step) {
	t.Helper()
	b, err := referee.Rules.NewBattle(referee.World())
	if err != nil || b.Over() || b.Fighters[b.Active].ID != next.Stack || referee.round != next.Round {
		t.Fatalf("%+v: not the stack to act in round %d (%v)", next, referee.round, err)
	}
	var reach []int32
	for spot := range b.Reach(&b.Fighters[b.Active]).All {
		if spot != b.Stacks[b.Active].At {
			reach = append(reach, int32(b.Cell(spot)))
		}
	}
	if !slices.Equal(reach, next.Reach) {
		t.Fatalf("%+v: the reach is %v", next, reach)
	}
}
