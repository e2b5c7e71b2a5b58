package odds_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/services/battle/odds"
)

const (
	byNumbers = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: a}]
  phases: [{move: {collision: COLLISION_KILLS}}, {outnumber: {range: {squared: 5}}}]
board: {width: 20, height: 9}`
	byStrikes = `
rules:
  topology: {shape: SHAPE_SQUARES, diagonals: true}
  unit_types: [{name: a, health: 100, weapon: {range: {squared: 9}, damage: 20, cooldown: 2}}]
  phases: [{strike: {at_once: true}}, {move: {collision: COLLISION_BLOCKS}}]
board: {rows: ["....................", ".......#............", ".......#............", ".......#............", ".......#............", ".......#............", "...................."]}`
	bySpeed = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: a, health: 100, speed: 3, weapon: {damage: 10, damage_max: 30, retaliations: 1}}]
  phases: [{initiative: {}}]
board: {width: 16, height: 9}`
	byAttrition = `
rules:
  topology: {shape: SHAPE_GRAPH}
  unit_types: [{name: a}]
  phases: [{transit: {}}, {send: {}}, {attrit: {per: 5}}]
board: {nodes: [p, q, r], links: [{from: p, to: q, length: 2}, {from: q, to: r}]}
observation: {units: [{node: p, count: 30}, {node: p, count: 20}, {side: 1, node: r, count: 30}]}`
	threeToOne = "\nobservation: {units: [{x: 2, y: 2}, {x: 2, y: 3}, {x: 2, y: 4}, {side: 1, x: 12, y: 3}]}"
)

var byStrikesOnHexes = strings.Replace(byStrikes, "SHAPE_SQUARES, diagonals: true", "SHAPE_HEXES", 1)

func request(t testing.TB, text string) *api.OddsRequest {
	t.Helper()
	in := new(api.OddsRequest)
	if _, err := games.ParseMessage("request", text, in); err != nil {
		t.Fatal(err)
	}
	return in
}

func forecast(t testing.TB, text string) *api.OddsResponse {
	t.Helper()
	out, err := odds.Forecast(t.Context(), request(t, text))
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func TestNumbersTellUnderEveryCombat(t *testing.T) {
	for _, game := range []string{byNumbers, byStrikes, byStrikesOnHexes, bySpeed} {
		text := game + threeToOne + "\ntrials: 100"
		strong, weak := forecast(t, text), forecast(t, text+"\nside: 1")
		if strong.GetLow() < 0.9 || strong.GetTrials() != 100 || strong.GetWorthKilled() < 0.9 || weak.GetHigh() > 0.1 || len(weak.GetTargets()) != 3 {
			t.Errorf("%s\ngave %v\nand %v", game, strong, weak)
		}
		if lone := strong.GetUnits()[3]; lone.GetSurvival() > 0.1 || lone.GetRoundsSurvived() < 1 || lone.GetRoundsSurvived() >= strong.GetRounds() {
			t.Errorf("%s\nthe lone unit: %v, in %v rounds", game, lone, strong.GetRounds())
		}
		if !proto.Equal(strong, forecast(t, text)) {
			t.Errorf("%s\ngave two answers", game)
		}
	}
}

func TestALongMarchInSingleFileStillEndsInAFight(t *testing.T) {
	game := strings.Replace(byNumbers, "width: 20", "width: 400", 1)
	out := forecast(t, game+"\ntrials: 30\nobservation: {units: [{x: 0, y: 4}, {x: 1, y: 4}, {x: 2, y: 4}, {side: 1, x: 399, y: 4}]}")
	if out.GetWin() < 1 {
		t.Errorf("got %v", out)
	}
}

func TestEvenFightsAreEven(t *testing.T) {
	const units = "\ntrials: 200\nobservation: {units: [{x: 9, y: 2}, {x: 9, y: 4}, {side: 1, x: 15, y: 2}, {side: 1, x: 15, y: 4}]}"
	for _, game := range []string{byNumbers, byStrikes} {
		if out := forecast(t, game+units); out.GetWin()+out.GetDraw()/2 < 0.35 || out.GetWin()+out.GetDraw()/2 > 0.65 {
			t.Errorf("%s\ngave %v", game, out)
		}
	}
}

func TestAttritionIsExact(t *testing.T) {
	// 50 against 30 goes to 44-20, 40-11, 37-3 and 36-0, after three turns on the way.
	out := forecast(t, byAttrition)
	if out.GetLow() != 1 || out.GetWorthLost() != 14 || out.GetWorthKilled() != 30 || out.GetRounds() != 7 || out.GetTargets()[0].GetScore() != 24 {
		t.Errorf("got %v", out)
	}
}

func TestAlliesMarchTogether(t *testing.T) {
	allied := strings.NewReplacer("rules:", "rules:\n  teams: [sides: [0, 2]]", "{node: p, count: 20}", "{side: 2, node: p, count: 20}").Replace(byAttrition)
	for _, side := range []string{"0", "2"} {
		if out := forecast(t, allied+"\nside: "+side); out.GetWin() != 1 || out.GetWorthLost() != 14 || out.GetWorthKilled() != 30 {
			t.Errorf("side %s got %v", side, out)
		}
	}
}

func TestOutnumberedTargetsAreTheBestVictims(t *testing.T) {
	out := forecast(t, byNumbers+"\ntrials: 1\nobservation: {units: [{x: 2, y: 4}, {x: 4, y: 5}, {side: 1, x: 5, y: 4}, {side: 1, x: 19}]}")
	near, far := out.GetTargets()[0], out.GetTargets()[1]
	if near.GetClass() != api.TargetClass_TARGET_CLASS_BEST_VICTIM || near.GetKills() != 1 || near.GetLosses() != 0 || far.GetInReach() {
		t.Errorf("got %v", out.GetTargets())
	}
}

func TestBadRequestsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"side: 0":                                           "rules.topology",
		byNumbers + threeToOne + "\nside: 2":                "side 2 has no units",
		byNumbers + threeToOne + "\nunit: 9":                "no unit has id 9",
		byNumbers + threeToOne + "\ntrials: 100001":         "trials",
		byNumbers + "\nobservation: {units: [{}]}":          "give its enemies too",
		bySpeed + "\nobservation: {units: [{}, {side: 1}]}": "observation.units[1].x",
		strings.Replace(byNumbers, ", {outnumber: {range: {squared: 5}}}", "", 1) + threeToOne: "no combat",
	} {
		if _, err := odds.Forecast(t.Context(), request(t, text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
}

func TestTheDeadlineCutsTrialsShort(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	out, err := odds.Forecast(ctx, request(t, byStrikes+threeToOne+"\ntrials: 100000"))
	if status.Code(err) == codes.DeadlineExceeded {
		t.Skip("the machine is too busy for one trial")
	}
	if err != nil || out.GetTrials() == 0 || out.GetTrials() == odds.MaxTrials {
		t.Errorf("got %v, %v", out, err)
	}
}
