package ants

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// recording is a replay file of the contest. It supplies the moves and the luck, and nothing else.
type recording struct {
	Length      int `json:"game_length"`
	Status      []string
	PlayerTurns []int32
	Score       []int32
	Rank        []int
	Data        struct {
		Players    int
		Turns      int64
		PlayerSeed int64 `json:"player_seed"`
		Cutoff     string
		Map        struct{ Data []string }
		Hills      [][]int32
		Food       [][]int32
		Ants       []recordedAnt
		Scores     [][]int32
		Hives      [][]int32 `json:"hive_history"`
	} `json:"replaydata"`
}

type recordedAnt struct {
	row, col, born, end, owner int32
	moves                      string
	cell                       board.Cell
}

func (a *recordedAnt) UnmarshalJSON(text []byte) error {
	return json.Unmarshal(text, &[]any{&a.row, &a.col, &a.born, &a.end, &a.owner, &a.moves})
}

func (r *recording) placeFood(w *world.World) {
	for _, f := range r.Data.Food {
		if f[2] == w.Turn-1 {
			w.Sites = append(w.Sites, world.Site{Type: food, Side: world.Nobody, Cell: w.Board.At(f[1], f[0])})
		}
	}
}

func (r *recording) breakTies(w *world.World) {
	front := 0
	for i, site := range w.Sites {
		if site.Type == hill && slices.ContainsFunc(r.Data.Ants, func(a recordedAnt) bool { return a.born == w.Turn && a.cell == site.Cell }) {
			w.Sites[i], w.Sites[front] = w.Sites[front], w.Sites[i]
			front++
		}
	}
}

func (r *recording) start(t *testing.T) *referee {
	t.Helper()
	rows := r.Data.Map.Data
	m, err := newMap(int32(len(rows[0])), int32(len(rows)), r.Data.Players)
	if err != nil {
		t.Fatal(err)
	}
	for c, square := range strings.Join(rows, "") {
		if square == '%' {
			m.Terrain[c] = water
		}
	}
	for _, h := range r.Data.Hills {
		m.Hills = append(m.Hills, world.Site{Type: hill, Side: h[2], Cell: m.Board.At(h[1], h[0])})
	}
	for i, a := range r.Data.Ants {
		r.Data.Ants[i].cell = m.Board.At(a.col, a.row)
	}
	s := contestSettings(m, r.Data.PlayerSeed)
	s.turns = r.Data.Turns
	ref, err := newReferee(m, s, r)
	if err != nil {
		t.Fatal(err)
	}
	return ref
}

// orders moves the recorded ants through a turn.
func (r *recording) orders(w *world.World) [][]*api.Order {
	orders := make([][]*api.Order, r.Data.Players)
	for i := range r.Data.Ants {
		a := &r.Data.Ants[i]
		if a.born >= w.Turn || a.end < w.Turn {
			continue
		}
		if way := strings.IndexByte(directions, a.moves[w.Turn-a.born-1]); way >= 0 {
			x, y := w.Board.XY(a.cell)
			line := fmt.Appendf(nil, "o %d %d %c", y, x, directions[way])
			orders[a.owner] = append(orders[a.owner], parseOrder(w.Board, bytes.Fields(line)))
			a.cell = w.Board.Toward(a.cell, way)
		}
	}
	return orders
}

// compare checks everything on the board after a turn, and each hive and score.
func (r *recording) compare(t *testing.T, w *world.World, over bool) {
	t.Helper()
	type thing struct{ kind, cell, owner int32 }
	const ant = 2
	var got, want []thing
	turn := w.Turn - 1
	for _, u := range w.Units {
		got = append(got, thing{ant, int32(u.Cell), u.Side})
	}
	for _, site := range w.Sites {
		got = append(got, thing{site.Type, int32(site.Cell), site.Side})
	}
	for _, a := range r.Data.Ants {
		if a.born <= turn && turn < a.end {
			want = append(want, thing{ant, int32(a.cell), a.owner})
		}
	}
	for _, f := range r.Data.Food {
		if f[2] <= turn && turn < f[3] {
			want = append(want, thing{food, int32(w.Board.At(f[1], f[0])), world.Nobody})
		}
	}
	for _, h := range r.Data.Hills {
		if turn < h[3] {
			want = append(want, thing{hill, int32(w.Board.At(h[1], h[0])), h[2]})
		}
	}
	for _, things := range [][]thing{got, want} {
		slices.SortFunc(things, func(a, b thing) int { return int(cmp.Or(a.kind-b.kind, a.cell-b.cell)) })
	}
	if !slices.Equal(got, want) {
		t.Fatalf("after turn %d the board holds\n%v, want\n%v", turn, got, want)
	}
	at := func(history []int32) int32 { return history[min(int(turn), len(history)-1)] }
	for seat, side := range w.Sides {
		score := at(r.Data.Scores[seat])
		if over {
			score = r.Score[seat]
		}
		if hive := at(r.Data.Hives[seat]); side.Money != hive || side.Score != score {
			t.Fatalf("after turn %d seat %d has %+v, want hive %d and score %d", turn, seat, side, hive, score)
		}
	}
}

// replay referees a recorded game, and gives all that seat 0 was sent.
func replay(t *testing.T, name string) (transcript []byte) {
	t.Helper()
	var r recording
	if err := json.Unmarshal(fixture.Read(t, "games/ants/replays/"+name+".json.gz"), &r); err != nil {
		t.Fatal(err)
	}
	ref := r.start(t)
	w := ref.World()
	transcript = appendSetup(nil, &ref.settings)
	for len(ref.ToAct()) > 0 {
		for _, seat := range ref.ToAct() {
			if seen := ref.Observe(seat); seat == 0 {
				transcript = appendTurn(transcript, seen)
			}
			if r.Status[seat] == timedOut && r.PlayerTurns[seat] == w.Turn {
				ref.Drop(seat, games.ErrTimeout)
			}
		}
		if illegal := ref.Step(r.orders(w)); slices.Max(illegal) > 0 {
			t.Fatalf("turn %d: %v recorded moves were refused", w.Turn-1, illegal)
		}
		r.compare(t, w, len(ref.ToAct()) == 0)
	}
	if got := ref.Result(); got.Turns != r.Length || got.Ending != r.Data.Cutoff || !slices.Equal(got.Ranks, r.Rank) {
		t.Errorf("got %+v, want %d turns, ranks %v and %q", got, r.Length, r.Rank, r.Data.Cutoff)
	}
	for seat, p := range ref.players {
		if p.status != r.Status[seat] || p.lastTurn != r.PlayerTurns[seat] {
			t.Errorf("seat %d %s on turn %d, want %s on %d", seat, p.status, p.lastTurn, r.Status[seat], r.PlayerTurns[seat])
		}
	}
	return append(transcript, ref.players[0].farewell...)
}

var transcribed = []string{"big_cell_maze_p02_18", "fourplayer_maze_p04_53"}

func TestMatchesReplays(t *testing.T) {
	for _, name := range []string{"draw_cell_maze_p02_22", "foodcutoff_maze_p02_37", "raze_random_walk_p02_32", "timeout_random_walk_p02_54"} {
		t.Run(name, func(t *testing.T) { replay(t, name) })
	}
}

func TestMatchesReplaysAndTheirTranscripts(t *testing.T) {
	for _, name := range transcribed {
		t.Run(name, func(t *testing.T) {
			got, want := replay(t, name), fixture.Read(t, "games/ants/transcripts/"+name+".seat0.txt.gz")
			if !bytes.Equal(got, want) {
				same := 0
				for same < min(len(got), len(want)) && got[same] == want[same] {
					same++
				}
				t.Fatalf("at byte %d got %.80q, want %.80q", same, got[same:], want[same:])
			}
		})
	}
}
