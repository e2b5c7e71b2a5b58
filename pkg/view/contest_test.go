package view_test

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/view"
)

const smallContest = `{"challenge": "ants", "playernames": ["Zoë", "b"], "rank": [0, 1], "replaydata": {
"players": 2, "cutoff": "lone survivor", "map": {"data": ["..%..", ".....", "....."]},
"hills": [[0, 0, 0, 3], [2, 4, 1, 3]], "food": [[1, 2, 0, 1, 0]], "scores": [[1, 1, 1], [1, 1]], "bonus": [2, -1],
"ants": [[0, 0, 0, 3, 0, "nw"], [2, 4, 0, 2, 1, "-n"]]}}`

func TestAContestReplayOpensHoweverItWasSaved(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(smallContest)
	for _, text := range []string{smallContest, "\ufeff\r\n" + strings.ReplaceAll(smallContest, "\n", " \r\n"), wide} {
		r, err := view.Load(fixture.Temp(t, "file", text))
		if err != nil || len(r.Moments) != 3 || r.Players[0] != "Zoë" {
			t.Fatalf("got %+v, %v", r, err)
		}
		w, _, err := r.Position(&r.Moments[2])
		if err != nil || len(w.Units) != 1 || w.Units[0].Cell != 14 || w.Fallen[0].Cell != 9 || len(w.Sites) != 2 || w.Sides[0].Score != 3 {
			t.Errorf("the last position is %+v (%v)", w, err)
		}
	}
}

func TestOtherFilesAreRefusedWithTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                "not a replay",
		"rows 3":          "not a replay",
		`{"match": {}}`:   `needs "challenge"`,
		smallContest[:90]: "unexpected end",
		header:            "no whole turn",
		strings.Replace(smallContest, "[2, 4, 0, 2, 1,", "[2, 9, 0, 2, 1,", 1):                            "ants[1].x",
		strings.Replace(smallContest, "[0, 0, 0, 3]", "[0, 0, 0, 2000000000]", 1):                         "hills[0].end",
		strings.Replace(smallContest, `"food": [`, `"food": [`+strings.Repeat("[1,1,0,20000],", 1001), 1): "too many",
	} {
		if _, err := view.Load(fixture.Temp(t, "file", text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestTheContestsOwnReplaysEndAsTheySay(t *testing.T) {
	const folder = "games/ants/replays/"
	paths, _ := filepath.Glob(filepath.Join(fixture.Path(t, folder), "*.json.gz"))
	for _, path := range paths {
		var want struct {
			Length int `json:"game_length"`
			Score  []int32
			Data   struct{ Map struct{ Data []string } } `json:"replaydata"`
		}
		r, err := view.Load(path)
		if err != nil || json.Unmarshal(fixture.Read(t, folder+filepath.Base(path)), &want) != nil || len(r.Moments) != want.Length+1 {
			t.Fatalf("%s: %v", path, err)
		}
		w, _, _ := r.Position(&r.Moments[want.Length])
		final := strings.Join(want.Data.Map.Data, "") // the file's map shows the last position
		for _, u := range w.Units {
			if final[u.Cell]|' ' != 'a'+byte(u.Side) {
				t.Errorf("%s: an ant of side %d ends on %q", path, u.Side, final[u.Cell])
			}
		}
		for side, score := range want.Score {
			if w.Sides[side].Score != score {
				t.Errorf("%s: side %d ends on %d, not %d", path, side, w.Sides[side].Score, score)
			}
		}
	}
	if len(paths) == 0 {
		t.Error("there are no replays")
	}
}

func FuzzContestReplay(f *testing.F) {
	f.Add(smallContest)
	f.Fuzz(func(t *testing.T, text string) {
		match, err := ants.ReadContestReplay(text)
		if err != nil {
			return
		}
		for w := range match.Positions() {
			for _, u := range w.Units {
				if u.Cell < 0 || int(u.Cell) >= match.Start.Board.Size || int(u.Side) >= len(w.Sides) {
					t.Fatalf("turn %d has the ant %+v", w.Turn, u)
				}
			}
		}
	})
}
