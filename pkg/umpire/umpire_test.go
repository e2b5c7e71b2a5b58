package umpire

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/turnmesh/turnmesh/pkg/games"
)

const lane = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types: [{name: pike, health: 10, steps: 2, weapon: {damage: 6, retaliations: -1}}]
  phases: [{side_turn: {strike: {}}}]
  victory: {defeats: [{no_units: true}]}
board: {rows: ["...."]}
start: {units: [{id: 1, side: 0, x: 0}, {id: 2, side: 1, x: 3}]}
`

const (
	advance = `{"orders": [{"unit": 1, "actions": [{"move": {"x": 2}}]}]}`
	strike  = `{"orders": [{"unit": 1, "actions": [{"strike": {"target": 2}}]}], "end": true}`
	riposte = `{"orders": [{"unit": 2, "actions": [{"strike": {"target": 1}}]}], "end": true}`
)

func ask(t testing.TB, url, body string, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	game, err := games.Parse("lane", lane)
	if err != nil {
		t.Fatal(err)
	}
	request, response := httptest.NewRequest(http.MethodPost, url, strings.NewReader(body)), httptest.NewRecorder()
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	(&Umpire{Game: game, Doctrine: new(games.Doctrine)}).Handler(fstest.MapFS{}, "http://127.0.0.1:1/decide").ServeHTTP(response, request)
	return response
}

func TestChoicesAreTheLegalOrders(t *testing.T) {
	for body, want := range map[string][]string{
		`{"select": {"x": 0}}`:                             {"Move", "Move"},
		`{"select": {"x": 3}}`:                             nil,
		`{"select": {"x": 9}}`:                             nil,
		`{"select": {"x": 2}, "moves": [` + advance + `]}`: {"Strike pike: deal about 6, take 6"},
	} {
		var got struct{ Choices []struct{ Text string } }
		var texts []string
		err := json.Unmarshal(ask(t, "http://localhost/state", body).Body.Bytes(), &got)
		for _, c := range got.Choices {
			texts = append(texts, c.Text)
		}
		if err != nil || !slices.Equal(texts, want) {
			t.Errorf("%s: got %q, %v; want %q", body, texts, err, want)
		}
	}
}

func TestChoicesForecastBlastsPushesAndHealing(t *testing.T) {
	game, err := games.Parse("blast", `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types:
    - {name: pike, health: 10}
    - name: mage
      immobile: true
      ammo: 3
      weapon: {damage: 2, heals: true}
      other_weapons: [{damage: 4, range: {steps: 3}, spends: 2, push: {}, blast: {any_cell: true}}]
  phases: [{side_turn: {strike: {}}}]
board: {rows: ["......."]}
start: {units: [{type: mage, x: 1}, {type: pike, health: 9}, {type: pike, side: 1, x: 3}, {type: pike, side: 1, x: 5}]}`)
	if err != nil {
		t.Fatal(err)
	}
	f, err := (&Umpire{Game: game}).start(0)
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, c := range choicesAt(f.Rules, f.World(), 0, 1) {
		texts = append(texts, c.Text)
	}
	if want := []string{
		"Heal pike by about 1",
		"Strike pike: deal about 4, take 0, and push it (uses 2 of 3 ammo)",
		"Strike pike by a blast at 2,0: deal about 4, take 0, and push it (uses 2 of 3 ammo)",
		"Strike pike by a blast at 4,0: deal about 4, take 0, and push it; enemy pike -4 (uses 2 of 3 ammo)",
	}; !slices.Equal(texts, want) {
		t.Errorf("got %q", texts)
	}
}

func TestMovesArePlayedAgain(t *testing.T) {
	for says, moves := range map[string][]string{
		`"ask":{"url":"http://127.0.0.1:1/decide","side":1`: {advance, strike},
		`"outcome":"lost"`:                       {advance, strike, riposte},
		"moves[3]: the match is over":            {advance, strike, riposte, strike},
		"moves[0].orders: 1 of them are illegal": {strike},
	} {
		if got := ask(t, "http://localhost/state", `{"moves": [`+strings.Join(moves, ",")+`]}`).Body.String(); !strings.Contains(got, says) {
			t.Errorf("want %s in %s", says, got)
		}
	}
}

func TestThePageChoosesTheLevel(t *testing.T) {
	for level, says := range map[string]string{"easy": `"base":"easy"`, "greedy": `level: \"greedy\" is not a level`} {
		got := ask(t, "http://localhost/state", `{"level": "`+level+`", "moves": [{"end": true}]}`).Body.String()
		if !strings.Contains(got, says) {
			t.Errorf("want %s in %s", says, got)
		}
	}
}

func TestOtherSitesAreRefused(t *testing.T) {
	for _, response := range []*httptest.ResponseRecorder{
		ask(t, "http://other.example/state", "{}"),
		ask(t, "http://localhost/state", "{}", "Origin", "https://other.example"),
	} {
		if response.Code != http.StatusForbidden {
			t.Errorf("got %d %s", response.Code, response.Body)
		}
	}
}

func FuzzState(f *testing.F) {
	f.Add(`{"game": 2, "select": {"x": 2}, "moves": [` + advance + `,{"orders": [null]}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		if response := ask(t, "http://localhost/state", body); !json.Valid(response.Body.Bytes()) {
			t.Errorf("got %d %s", response.Code, response.Body)
		}
	})
}
