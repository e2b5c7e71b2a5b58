package ants

import (
	"bytes"
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// northward stands in for the mesh: it keeps what it is told, and sends every ant north.
type northward struct {
	match    *api.Match
	turnTime time.Duration
	seen     *api.Observation
}

func (n *northward) open(_ context.Context, match *api.Match, turnTime time.Duration) (games.Player, error) {
	n.match, n.turnTime = match, turnTime
	return n, nil
}

func (n *northward) Turn(_ context.Context, seen *api.Observation) (*api.Answer, error) {
	n.seen = seen
	answer, rows := new(api.Answer), n.match.GetBoard().GetHeight()
	for _, u := range seen.GetUnits() {
		if u.GetSide() == 0 {
			move := &api.Action_Move{Move: &api.Position{X: u.GetX(), Y: (u.GetY() + rows - 1) % rows}}
			answer.Orders = append(answer.Orders, &api.Order{X: u.GetX(), Y: u.GetY(), Actions: []*api.Action{{Kind: move}}})
		}
	}
	return answer, nil
}

func (*northward) Close() error { return nil }

const dialogue = `turn 0
loadtime 3000
turntime 120
rows 20
cols 30
turns 60
viewradius2 55
attackradius2 4
spawnradius2 2
player_seed -9000000000000000000
ready
turn 1
w 1 2
h 3 4 0
a 0 7 0
a 3 4 0
a 5 6 1
f 7 8
d 9 10 2
go
end
players 3
go
`

func TestBotFollowsItsSettings(t *testing.T) {
	for _, input := range []string{dialogue, strings.ReplaceAll(dialogue, "\n", " \r\n\r\n")} {
		var mesh northward
		var out strings.Builder
		if err := (Game{}).Bot(t.Context(), strings.NewReader(input), &out, mesh.open); err != nil {
			t.Fatal(err)
		}
		if want := "go\no 0 7 n\no 3 4 n\ngo\n"; out.String() != want {
			t.Errorf("answered %q, want %q", out.String(), want)
		}
		r := mesh.match.GetRules()
		got := []int32{
			int32(mesh.turnTime.Milliseconds()), r.GetVictory().GetTurnLimit(), r.GetUnitTypes()[0].GetSight().GetSquared(),
			r.GetPhases()[1].GetOutnumber().GetRange().GetSquared(), r.GetPhases()[4].GetGather().GetRange().GetSquared(),
		}
		if want := []int32{120, 60, 55, 4, 2}; !slices.Equal(got, want) {
			t.Errorf("the time, limit and radii are %v, want %v", got, want)
		}
		if turn := appendTurn(nil, mesh.seen); !strings.Contains(dialogue, string(turn)) {
			t.Errorf("the mesh saw\n%s", turn)
		}
	}
}

func TestBotNamesBadInput(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"rows 20", "rows many", `line 4 of the input, "rows many"`},
		{"rows 20", "rows 4294967316", "line 4"},
		{"rows 20\n", "", "rows and cols"},
		{"a 5 6 1", "a 5 6", "line 17"},
		{"f 7 8", "f 7 4294967304", "line 18"},
		{dialogue, "", `before "ready"`},
	} {
		err := (Game{}).Bot(t.Context(), strings.NewReader(strings.Replace(dialogue, c.old, c.new, 1)), io.Discard, new(northward).open)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %q: got %v, want %q", c.new, err, c.want)
		}
	}
}

func TestReadTranscriptLosesNothing(t *testing.T) {
	for _, name := range transcribed {
		text := fixture.Read(t, "games/ants/transcripts/"+name+".seat0.txt.gz")
		_, turns, err := ReadTranscript(bytes.NewReader(text))
		var again []byte
		for _, seen := range turns {
			again = appendTurn(again, seen)
		}
		if err != nil || !bytes.Contains(text, slices.Concat([]byte("ready\n"), again, []byte("end\n"))) {
			t.Errorf("%s: its %d turns differ when written again (%v)", name, len(turns), err)
		}
	}
}

func TestGuestsBadOrdersCountAndChangeNothing(t *testing.T) {
	r := scene(t, 2, 0, 1)
	r.settings.loadTime, r.settings.turnTime = 60_000, 60_000
	const orders = `# a note\n\nnonsense\no 2 62 n\no 2 12 n\no 2 2 x\n O 2 2 S \no 2 2 e\ngo\n`
	player, err := r.Invite(t.Context(), 0, `exec:sh -c 'printf "go\n`+orders+`"; cat >/dev/null'`)
	if err != nil {
		t.Fatal(err)
	}
	defer player.Close()
	answer, err := player.Turn(t.Context(), r.Observe(0))
	if err != nil {
		t.Fatal(err)
	}
	w := r.World()
	if illegal := r.Step([][]*api.Order{answer.GetOrders(), nil}); illegal[0] != 5 || w.Units[0].Cell != w.Board.At(2, 3) || w.Units[1].Cell != w.Board.At(12, 2) {
		t.Errorf("%d illegal, ants %+v", illegal[0], w.Units)
	}
}

func FuzzBot(f *testing.F) {
	f.Add(dialogue)
	f.Add("rows 3\ncols 3\nready\na -1 9 0\ngo\n")
	f.Fuzz(func(t *testing.T, input string) {
		var out strings.Builder
		_ = (Game{}).Bot(t.Context(), strings.NewReader(input), &out, new(northward).open)
		if out.Len() > 0 && !strings.HasSuffix(out.String(), "go\n") {
			t.Errorf("an answer was left unfinished: %q", out.String())
		}
	})
}

func FuzzParseOrder(f *testing.F) {
	f.Add("o 2 2 s")
	f.Add("o -2147483648 99 w")
	m := mustParse(f, smallMap)
	f.Fuzz(func(t *testing.T, line string) {
		if order := parseOrder(m.Board, splitWords(nil, []byte(line))); len(order.GetActions()) == 0 && order.GetX() >= 0 {
			t.Errorf("%q would pass as a legal order to hold", line)
		}
	})
}
