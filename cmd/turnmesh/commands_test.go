package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
)

const (
	antsFile    = "../../pkg/games/ants/game.yaml"
	antsRequest = "../../examples/requests/ants.json"
	// repeatable keeps a slow machine from changing a result.
	repeatable = " --iterations 10 --deadline 1m"
)

func runLine(t *testing.T, line, input string) (string, error) {
	t.Helper()
	var out, log strings.Builder
	err := run(t.Context(), strings.Fields(line), &streams{strings.NewReader(input), &out, &log})
	return out.String(), err
}

func output(t *testing.T, line string) string {
	t.Helper()
	out, err := runLine(t, line, "")
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return out
}

// lastLine gives some keys of the object that a command prints last.
func lastLine(t *testing.T, line string, keys ...string) (values []any) {
	t.Helper()
	lines := strings.Split(strings.TrimSpace(output(t, line+" --json")), "\n")
	var object map[string]any
	if err := json.Unmarshal([]byte(lines[len(lines)-1]), &object); err != nil {
		t.Fatal(err)
	}
	for _, key := range keys {
		value, present := object[key]
		if !present {
			t.Errorf("%s: there is no %q", line, key)
		}
		values = append(values, value)
	}
	return values
}

func TestEveryBuiltInGameChecksAndPlays(t *testing.T) {
	for _, name := range builtin.Names() {
		for _, game := range []string{name, filepath.Join("../../pkg/games", name, "game.yaml")} {
			output(t, "check "+game)
			if got := lastLine(t, "play "+game+" --turns 4"+repeatable, "turns", "late", "illegal", "winner"); !reflect.DeepEqual(got[:3], []any{4.0, 0.0, 0.0}) {
				t.Errorf("%s: turns, late and illegal are %v", game, got)
			}
		}
	}
}

func TestPlayPrintsEachEnginesLatency(t *testing.T) {
	out := output(t, "play --turns 3 --sides 3"+repeatable)
	for _, want := range []string{"A draw after 3 turns", "Seat 2,", "planner survey", "pathing survey", "battle survey"} {
		if !strings.Contains(out, want) {
			t.Errorf("there is no %q in\n%s", want, out)
		}
	}
}

func TestArenaFindsTheBetterPlayerOnAnyNumberOfJobs(t *testing.T) {
	idle := fixture.Temp(t, "idle.yaml", "{planner: {off: true}, pathing: {off: true}}")
	line := "arena " + antsFile + " auto " + idle + " --games 2 --turns 100 --adjudicate 3 --adjudicate-turns 5" + repeatable
	keys := []string{"wins", "draws", "losses", "score", "late", "illegal", "low", "high", "mean_turns"}
	one, two := lastLine(t, line, keys...), lastLine(t, line+" --jobs 2", keys...)
	if !reflect.DeepEqual(one[:6], []any{2.0, 0.0, 0.0, 1.0, 0.0, 0.0}) || !reflect.DeepEqual(one, two) {
		t.Errorf("%q are %v, and on two jobs %v", keys, one, two)
	}
}

func TestArenaTakesManyMapsAfterOneFlag(t *testing.T) {
	const tiny = "rows 3\ncols 12\nplayers 2\nm 0.....1.....\nm ............\nm ............\n"
	first, second := fixture.Temp(t, "first.map", tiny), fixture.Temp(t, "second.map", tiny)
	out := output(t, "arena ants auto auto --map "+first+" "+second+" --games 4 --turns 1 --each"+repeatable)
	if strings.Count(out, "first.map") != 2 || strings.Count(out, "second.map") != 2 {
		t.Errorf("got\n%s", out)
	}
}

func TestTuneWritesADoctrineThatPlays(t *testing.T) {
	out := filepath.Join(t.TempDir(), "tuned.yaml")
	got := lastLine(t, "tune "+antsFile+" --out "+out+" --params pathing.* --games 4 --verify 2 --turns 30"+repeatable, "games", "verified")
	text, _ := os.ReadFile(out)
	if got[0] != 4.0 || !strings.Contains(string(text), "pathing:\n") || strings.Contains(string(text), "battle:") {
		t.Errorf("after %v games it wrote\n%s", got[0], text)
	}
	output(t, "play ants "+out+" --turns 2"+repeatable)
}

func TestBotStepsTowardsFood(t *testing.T) {
	out, err := runLine(t, "bot ants"+repeatable, "turn 0\nrows 30\ncols 30\nready\nturn 1\nh 5 5 0\na 5 5 0\nf 5 8\ngo\nend\n")
	if out != "go\no 5 5 e\ngo\n" || err != nil {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestDecideAnswersTheExample(t *testing.T) {
	request, _ := os.ReadFile(antsRequest)
	piped, err := runLine(t, "decide - --json"+repeatable, "\ufeff"+strings.ReplaceAll(string(request), "\n", "\r\n"))
	if err != nil || strings.Count(piped, "\n") != 1 {
		t.Fatalf("got %q, %v", piped, err)
	}
	for _, text := range []string{piped, output(t, "decide "+antsRequest+repeatable)} {
		var response api.DecideResponse
		if err := protojson.Unmarshal([]byte(text), &response); err != nil {
			t.Fatal(err)
		}
		gathers := false
		for _, order := range response.GetAnswer().GetOrders() {
			gathers = gathers || order.GetX() == 3 && order.GetActions()[0].GetMove().GetY() == 3
		}
		if !gathers || len(response.GetMemory()) == 0 {
			t.Errorf("the ant by the food should step to it: %v", response.GetAnswer())
		}
	}
}

func TestDocumentedFilesAreSound(t *testing.T) {
	if out := output(t, "check ants ../../examples/transitions/ants.jsonl"); !strings.Contains(out, "agree with 2") {
		t.Errorf("got %s", out)
	}
	page, _ := os.ReadFile("../../docs/game-files.md")
	examples := regexp.MustCompile("(?s)```yaml\n(rules:.*?)```").FindAllSubmatch(page, -1)
	if len(examples) < 2 {
		t.Fatalf("found %d whole games", len(examples))
	}
	for _, example := range examples {
		game := fixture.Temp(t, "game.yaml", string(example[1]))
		output(t, "play "+game+" --turns 10"+repeatable)
		if out := output(t, "check "+game); strings.Contains(out, "never ends") {
			t.Errorf("got %s", out)
		}
	}
}

func TestMistakesOnTheCommandLine(t *testing.T) {
	for line, want := range map[string]string{
		"play antz":                               `did you mean "ants"?`,
		"play ants auto nobody":                   "neither a file nor a built-in doctrine",
		"play ants --map missing.map":             "missing.map",
		"play ants --sides 11":                    "use 2 to 10",
		"play " + antsFile + " auto auto auto":    "for 2 players, not 3",
		"play " + antsFile + " exec:true":         "no protocol for outside bots",
		"play ants http://127.0.0.1:1":            "exec:COMMAND",
		"play --iterations=-1":                    "cannot be negative",
		"play --adjudicate 1":                     "above 1",
		"arena ants auto":                         "<second>",
		"arena ants auto auto --games 0":          "1 or more",
		"arena ants auto auto --sprt 0.6,0.5":     "two rising scores",
		"tune ants --out unused --params nothing": `no parameter matches "nothing"`,
		"bench --filter nothing":                  "matches no row",
		"bench --filter (":                        "--filter: ",
		"bot " + antsFile:                         "no protocol of its own",
		"bot ants --listen :0":                    "leave out --listen",
		"decide " + antsFile:                      "game.yaml: ",
	} {
		if _, err := runLine(t, line, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}
