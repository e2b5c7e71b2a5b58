package games_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

const bees = `rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types:
    - {name: abeillé, cost: 1, sight: {steps: 2}}
  site_types:
    - name: hive
    - {name: flower, blocks: true}
  fog: true
  phases:
    - move: {collision: COLLISION_KILLS}
    - outnumber: {range: {squared: 1}}
    - spawn: {site: hive}
    - gather: {site: flower, range: {steps: 1}}
  victory:
    turn_limit: 3
    defeats: [{no_units: true}]
board:
  rows:
    - "..#.....#."
    - ".........."
start:
  units:
    - {side: 0, x: 0, y: 0}
    - {side: 1, x: 9, y: 1}
  sites: [{type: flower, x: 1, y: 1}, {type: hive, side: 1, x: 9, y: 1}]
  sides: [{side: 1, money: 0, score: 4}]
`

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func start(text string) (games.Referee, error) {
	file, err := games.Parse("bees", text)
	if err != nil {
		return nil, err
	}
	return file.NewReferee(games.Setup{})
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v\nwant %s", err, want)
	}
}

func TestEveryWayOfSavingGivesTheSameGame(t *testing.T) {
	want := must(games.Parse("bees", bees)).Spec
	for name, text := range map[string]string{
		"Windows": "\ufeff" + strings.ReplaceAll(bees, "\n", "  \r\n\r\n"),
		"UTF-16":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(bees)),
		"JSON":    protojson.MarshalOptions{Indent: "\t"}.Format(want),
		"markers": "---\n" + bees + "---\n",
		"anchors": strings.NewReplacer("- {side: 0, x: 0", "- &first {side: 0, x: 0", "- {side: 1, x: 9", "- {<<: *first, side: 1, x: 9").Replace(bees),
	} {
		if got, err := games.Load(fixture.Temp(t, "game.yaml", text)); err != nil || !proto.Equal(got.Spec, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestMistakesAreReportedByLine(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"sight", "sihgt", `bees:4: rules.unit_types[0]: there is no field "sihgt"; did you mean "sight"?`},
		{"fog", "weather", `bees:8: rules: there is no field "weather"; use one of ["name"`},
		{"SHAPE_SQUARES", "squares", `bees:2: rules.topology.shape: "squares" does not fit; did you mean "SHAPE_SQUARES"?`},
		{"cost: 1", "cost: 1.5", `bees:4: rules.unit_types[0].cost: "1.5" does not fit; write a whole number`},
		{"fog: true", "fog: maybe", "bees:8: rules.fog: \"maybe\" does not fit; write true or false"},
		{"fog: true", "fog: true\n  fog: false", `bees:9: rules: "fog" cannot go with "fog" on line 8`},
		{"- outnumber", "  outnumber", `bees:11: rules.phases[0]: "outnumber" cannot go with "move" on line 10`},
		{"[{no_units: true}]", "{no_units: true}", "bees:16: rules.victory.defeats: write a list"},
		{"{steps: 2}", "2", "bees:4: rules.unit_types[0].sight: write fields here"},
		{`"..#.....#."`, "#.#.....#.", "bees:19: board.rows[0]: there is no value; put text in quotes"},
		{"  fog", "\tfog", "bees:8: this line is indented with a tab"},
		{"  fog", "\u00a0\u00a0fog", "bees:8: this line has a no-break space"},
		{"cost: 1", "cost:\u00a01", "bees:4: this line has a no-break space"},
		{bees, "```yaml\n" + bees + "```\n", "bees:1: this is a Markdown fence"},
		{bees, bees + "```\n", "bees:27: this is a Markdown fence"},
		{"start:", "---\nstart:", "bees:21: a second document"},
		{bees, "# nothing\n", "bees: the file is empty"},

		{"site: flower", "site: flour", `bees:13: rules.phases[3].gather.site: "flour" is not in the rules; use one of ["hive" "flower"]`},
		{", sight: {steps: 2}", "", "bees:4: rules.unit_types[0].sight.squared: under fog"},
		{`".........."`, `"........."`, "bees:20: board.rows[1]: this row has 9 cells"},
		{"x: 9, y: 1}\n", "x: 10, y: 1}\n", "bees:24: start.units[1].x: 10 is off the board"},
		{"x: 9, y: 1}\n", "x: 8, y: 0}\n", "bees:24: start.units[1].x: this cell is wall"},
		{"x: 9, y: 1}\n", "x: 0, y: 0}\n", "bees:24: start.units[1].x: units[0] stands on this cell too"},
		{bees[strings.Index(bees, "board:"):], "", "bees:1: board: a match needs one"},
		{"- {side: 1", "- {side: 0", "bees:21: start: side 1 has lost already"},
	} {
		_, err := start(strings.Replace(bees, c.old, c.new, 1))
		wantError(t, err, c.want)
	}
}

func TestOddSpacesAreNotBlamedWhereTheyAreAllowed(t *testing.T) {
	for _, text := range []string{"{\n\t\"rules\": {}\n}", "name: \"a\u00a0b\" # c\u00a0d\n"} {
		if line, advice := games.FindStray(text); line != 0 {
			t.Errorf("%q: line %d: %s", text, line, advice)
		}
	}
}

func TestAliasesCannotRunAway(t *testing.T) {
	_, err := games.Parse("loop", "rules: &a {<<: *a}")
	wantError(t, err, "nests over")
	text := "rules:\n  phases: [&p0 {move: {}}"
	for i := 1; i < 40; i++ {
		text += fmt.Sprintf(", &p%d {<<: [*p%d, *p%[2]d]}", i, i-1)
	}
	_, err = games.Parse("doubling", text+"]")
	wantError(t, err, "stands for over")
}

func TestMapsReplaceThePosition(t *testing.T) {
	file := must(games.Parse("bees", bees))
	three := fixture.Temp(t, "game.yaml", "board: {width: 5, height: 5}\nstart: {units: [{side: 0}, {side: 1, x: 2}, {side: 2, y: 2}]}")
	if w := must(file.NewReferee(games.Setup{Map: three})).World(); w.Board.Size != 25 || len(w.Sides) != 3 {
		t.Errorf("got %d cells and %d sides", w.Board.Size, len(w.Sides))
	}
	_, err := file.NewReferee(games.Setup{Map: three, Sides: 2})
	wantError(t, err, "is for 3 players, not 2")
	_, err = file.NewReferee(games.Setup{Map: fixture.Temp(t, "game.yaml", bees)})
	wantError(t, err, ":1: rules: a map has only")
}

func TestDoctrineFiles(t *testing.T) {
	want := &api.Doctrine{Base: "auto", Battle: &api.Policy{Params: map[string]float64{"tiny": 1e-9, "y": 3}}, Planner: &api.Policy{Off: true}}
	loaded := must(games.LoadDoctrine(fixture.Temp(t, "game.yaml", string(must(games.FormatDoctrine(want))))))
	if !proto.Equal(loaded.Spec, want) {
		t.Errorf("read back %v", loaded.Spec)
	}
	_, err := must(games.LoadDoctrine(fixture.Temp(t, "game.yaml", "base: auto\nbattle:\n  name: unheard-of"))).Resolve(must(games.Parse("bees", bees)).Spec.GetRules())
	wantError(t, err, `:3: battle.name: "unheard-of" is not a battle policy`)
	_, err = games.LoadDoctrine("atuo")
	wantError(t, err, `did you mean "auto"?`)
}

func FuzzParse(f *testing.F) {
	f.Add(bees)
	f.Add(`{"rules": {"phases": [null, {"move": null}]}, "board": {"cells": "AAE="}}`)
	f.Add("rules: &a {phases: [*a], <<: [*a]}\n? [x]\n: !!binary y")
	f.Fuzz(func(t *testing.T, text string) {
		if referee, err := start(text); err == nil {
			referee.Observe(0)
			referee.Step(nil)
		} else if !strings.HasPrefix(err.Error(), "bees") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
