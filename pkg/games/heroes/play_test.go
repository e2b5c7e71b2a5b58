package heroes

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
)

const (
	feedFirst   = "armies: [[null, [titan, 10], null, [peasant, 1000]], [null, null, [ghost, 50]]]"
	ignoreSnack = "armies: [[null, null, [ghost, 140]], [null, [titan, 8], null, [peasant, 10]]]"
	leaveKills  = "armies: [[[ranger, 20], null, [ghost, 12], null, [champion, 6]], [&p [peasant, 20], *p, *p, *p, *p]]"
	hopeless    = "armies: [[null, null, [ghost, 10]], [[peasant, 20], null, [mage, 20], null, [green_dragon, 1]]]"
)

func draw(t testing.TB, text string, seed uint64) *Referee {
	t.Helper()
	armies, err := ParseArmies(text)
	if err != nil {
		t.Fatal(err)
	}
	referee, err := NewReferee(armies, seed)
	if err != nil {
		t.Fatal(err)
	}
	return referee
}

// firstAnswer has every stack skip until the ghosts' turn, and asks a doctrine then.
func firstAnswer(t *testing.T, mesh *client.Client, armies, doctrine string, iterations int64) *api.Order {
	t.Helper()
	referee := draw(t, armies, 1)
	for {
		seat := referee.ToAct()[0]
		seen := referee.Observe(seat)
		if seen.GetUnits()[referee.World().IndexOf(seen.GetActive())].GetType() != "ghost" {
			referee.Step(nil)
			continue
		}
		player, err := stage.Opener(t, mesh, doctrine, iterations, 1)(t.Context(), referee.Match(seat), 0)
		if err != nil {
			t.Fatal(err)
		}
		defer player.Close()
		answer, err := player.Turn(t.Context(), seen)
		if err != nil || len(answer.GetOrders()) != 1 {
			t.Fatalf("%v, %v", answer, err)
		}
		return answer.GetOrders()[0]
	}
}

func TestGhostsChooseTheirFirstTarget(t *testing.T) {
	mesh := testmesh.Client(t)
	for _, c := range []struct {
		armies, doctrine string
		want             []string
	}{
		{feedFirst, "auto", []string{"strike peasant"}},
		{ignoreSnack, "auto", []string{"strike titan"}},
		{hopeless, "auto", []string{"strike peasant"}},
		{feedFirst, "ghost", []string{"strike peasant", "best victim", "selfish"}},
		{"armies: [[null, [wolf, 1], null, [peasant, 4]], [[ghost, 1]]]", "ghost", []string{"strike peasant", "grows from 1 to 5"}},
		{"armies: [[[ghost, 10]], [[peasant, 20], [orc, 20], [black_dragon, 9]]]", "ghost", []string{"strike orc", "most harmful", "kamikaze"}},
		{"armies: [[[ghost, 10], [titan, 9]], [[peasant, 4], [elf, 70]]]", "ghost", []string{"strike elf", "shots would kill", "selfish"}},
		{"armies: [[[ghost, 2]], [[titan, 3]]]", "ghost", []string{"advance", "gambles on the enemy losing a turn"}},
	} {
		reason := firstAnswer(t, mesh, c.armies, c.doctrine, 600).GetReason()
		for _, want := range c.want {
			if !strings.Contains(reason, want) {
				t.Errorf("%s, %s: %q lacks %q", c.doctrine, c.armies, reason, want)
			}
		}
	}
}

func TestExplainingAndRepeatingKeepTheOrders(t *testing.T) {
	mesh, referee := testmesh.Client(t), draw(t, hopeless, 1)
	decide := func(budget *api.Budget, explain *api.Question) *api.Answer {
		turn := &api.Turn{Observation: referee.Observe(0), Budget: budget, Explain: explain}
		response, err := mesh.Decide(t.Context(), &api.DecideRequest{Match: referee.Match(0), Turn: turn})
		if err != nil {
			t.Fatal(err)
		}
		return response.GetAnswer()
	}
	for _, lanes := range [][]int64{{400}, {200, 150, 180}} {
		budget := &api.Budget{Deadline: durationpb.New(time.Minute), Repeat: []*api.Call{{Engine: "battle", Iterations: lanes}}}
		plain, explained := decide(budget, nil), decide(budget, new(api.Question))
		unit := explained.GetExplanation().GetUnits()[0]
		if !proto.Equal(plain.GetOrders()[0], explained.GetOrders()[0]) || !strings.Contains(unit.GetChosen().GetReason(), "play-outs") || len(unit.GetRunnersUp()) < 3 {
			t.Errorf("%v lanes gave %v, and then %v", len(lanes), plain, explained)
		}
		for _, other := range unit.GetRunnersUp() {
			if other.GetValue() > unit.GetChosen().GetValue() {
				t.Errorf("%v is valued above %v", other, unit.GetChosen())
			}
		}
	}
}

func TestASureWinLeavesTheKillsToGhosts(t *testing.T) {
	mesh, referee := testmesh.Client(t), draw(t, leaveKills, 1)
	stage.Finish(t, referee, nil, stage.Opener(t, mesh, "auto", 500, 1), stage.Opener(t, mesh, "auto", 0, 1))
	if w := referee.World(); w.Units[w.IndexOf(2)].Count < 105 {
		t.Errorf("the battle left %+v", w.Units)
	}
}

func TestSearchBeatsTheQuickRuleAndNobodyStalls(t *testing.T) {
	const battles = 12
	mesh, wins := testmesh.Client(t), 0
	for n := range battles {
		referee, err := Game{}.NewReferee(games.Setup{Seed: uint64(2 + n/2)})
		if err != nil {
			t.Fatal(err)
		}
		var openers [2]games.Opener
		openers[n%2], openers[1-n%2] = stage.Opener(t, mesh, "auto", 100, 1), stage.Opener(t, mesh, "ghost", 0, 1)
		stage.Finish(t, referee, nil, openers[:]...)
		if result := referee.Result(); result.Ending != "one side left" {
			t.Errorf("battle %d: %+v", n, result)
		} else if result.Ranks[n%2] == 0 {
			wins++
		}
	}
	if wins <= battles/2 {
		t.Errorf("search won %d of %d", wins, battles)
	}
}

func TestOddsClassTheGhostsTargets(t *testing.T) {
	armies, _ := ParseArmies(hopeless)
	layout, start, _ := armies.Deploy()
	odds := oddsOf(t, testmesh.Client(t), layout, start, 200)
	if odds.GetHigh() > 0.2 || odds.GetUnits()[0].GetRoundsSurvived() > 3 || math.Abs(odds.GetUnits()[1].GetLost()-20) > 5 {
		t.Errorf("got %v", odds)
	}
	for i, want := range []struct {
		class api.TargetClass
		score float64
	}{{api.TargetClass_TARGET_CLASS_BEST_VICTIM, 30}, {api.TargetClass_TARGET_CLASS_MOST_HARMFUL, 1}, {api.TargetClass_TARGET_CLASS_DEADLY, 8}} {
		if got := odds.GetTargets()[i]; got.GetClass() != want.class || got.GetScore() != want.score {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

// TestMain lets this binary stand in for an outside bot, which answers with its argument.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "answer" {
		for lines := json.NewDecoder(os.Stdin); ; {
			var q question
			if lines.Decode(&q) != nil {
				return
			}
			if q.Ask != nil {
				os.Stdout.WriteString(os.Args[2] + "\n")
			}
		}
	}
	m.Run()
}

func TestAnOutsideBotIsHeard(t *testing.T) {
	referee := draw(t, hopeless, 1)
	guest, err := referee.Invite(t.Context(), 0, "exec:'"+os.Args[0]+`' answer '{"act": "melee", "to": 9, "from": 9, "cell": 10, "target": 2}'`)
	if err != nil {
		t.Fatal(err)
	}
	defer guest.Close()
	answer, err := guest.Turn(t.Context(), referee.Observe(0))
	if illegal := referee.Step([][]*api.Order{answer.GetOrders(), nil}); err != nil || illegal[0] > 0 || referee.World().Units[0].Count != 30 {
		t.Errorf("%v, %v: the units are %+v", answer, err, referee.World().Units)
	}
}

const (
	openingLine = `{"obstacles":[5],"stacks":[{"id":1,"side":0,"creature":"ghost","count":10,"head":44},{"id":2,"side":1,"creature":"peasant","count":20,"head":10}]}` + "\n"
	askLine     = `{"ask":1,"round":1,"mood":"calm","state":[[1,10,200,44,0,0,0],[2,20,20,10,0,0,0]]}` + "\n"
)

func TestBotAnswersAndNamesBadLines(t *testing.T) {
	open := stage.Opener(t, testmesh.Client(t), "auto", 0, 1)
	for input, want := range map[string]string{
		openingLine + askLine: `"cell":10,"target":2}`,
		"\ufeff" + strings.ReplaceAll(openingLine+" \n"+askLine+openingLine+askLine, "\n", "\r\n"): `"target":2}` + "\n" + `{"act":"melee"`,
		askLine: "line 1: a stack is asked to act before",
		strings.Replace(openingLine, "ghost", "gost", 1):         `did you mean`,
		openingLine + strings.Replace(askLine, ",44,", ",5,", 1): "line 2: ",
		openingLine + strings.Replace(askLine, ":1,", ":7,", 1):  "stack 7 is not in the state",
	} {
		var out bytes.Buffer
		if err := (Game{}).Bot(t.Context(), strings.NewReader(input), &out, open); err != nil {
			out.WriteString(err.Error())
		}
		if !strings.Contains(out.String(), want) {
			t.Errorf("%q: got %q, want %q", input, &out, want)
		}
	}
}

// listener is a player that keeps what it is shown.
type listener struct{ seen []*api.Observation }

func (l *listener) Turn(_ context.Context, seen *api.Observation) (*api.Answer, error) {
	l.seen = append(l.seen, seen)
	return new(api.Answer), nil
}

func (*listener) Close() error { return nil }

func (l *listener) open(context.Context, *api.Match, time.Duration) (games.Player, error) {
	return l, nil
}

func TestBotInfersExtraTurnsAndLulls(t *testing.T) {
	l := new(listener)
	input := openingLine + askLine + askLine + strings.Replace(askLine, `"round":1`, `"round":4`, 1)
	if err := (Game{}).Bot(t.Context(), strings.NewReader(input), io.Discard, l.open); err != nil {
		t.Fatal(err)
	}
	for i, lull := range []int32{1, 1, 4} {
		if u := l.seen[i].GetUnits()[0]; u.GetExtraTurn() != (i == 1) || u.GetLull() != lull {
			t.Errorf("question %d: %v", i, u)
		}
	}
}

func FuzzBot(f *testing.F) {
	f.Add(openingLine + askLine)
	f.Add(openingLine + `{"ask":1,"state":[[1]]}`)
	f.Fuzz(func(t *testing.T, input string) {
		var out bytes.Buffer
		_ = Game{}.Bot(t.Context(), strings.NewReader(input), &out, new(listener).open)
		for line := range bytes.Lines(out.Bytes()) {
			if !json.Valid(line) || !bytes.HasSuffix(line, []byte("\n")) {
				t.Errorf("an answer is not a whole line of JSON: %q", line)
			}
		}
	})
}

func FuzzParseArmies(f *testing.F) {
	for _, text := range []string{leaveKills, hopeless + "\nformations: [grouped]\nobstacles: [4, 15]", "armies: [[[elf, 1.5]], []]", ""} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		armies, err := ParseArmies(text)
		if err != nil {
			return
		}
		if referee, err := NewReferee(armies, 1); err == nil && len(referee.ToAct()) != 1 {
			t.Errorf("the battle opens with the seats %v to act", referee.ToAct())
		}
	})
}
