package ants

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Limits on a contest's replay. The contest's own stayed far below them.
const (
	maxContestTurns = 20_000
	maxContestLives = 200_000    // ants, hills and food in all
	maxContestRows  = 20_000_000 // the turns that they last, added up
)

// ContestReplay is a match from a replay file of the contest's engine.
type ContestReplay struct {
	Rules   *rules.Rules
	Start   *world.World // the board and its water
	Players []string
	Ranks   []int // empty if the file does not give them
	Ending  string

	lives        []life // by the turn of their birth
	last         int32  // the last turn played
	scores, hive [][]int32
	bonus        []int32
}

// life is an ant, a hill or a piece of food. It is on the board after each turn from born until before end.
type life struct {
	site             int32 // or world.Nobody, for an ant
	owner, born, end int32
	cell             board.Cell
	moves            string
}

type contestFile struct {
	Challenge string       `json:"challenge"`
	Names     []string     `json:"playernames"`
	Ranks     []int        `json:"rank"`
	Data      *contestData `json:"replaydata"`
}

type contestData struct {
	Players int    `json:"players"`
	Turns   int64  `json:"turns"`
	View    int64  `json:"viewradius2"`
	Cutoff  string `json:"cutoff"`
	Map     struct {
		Data []string `json:"data"`
	} `json:"map"`
	Hills  lifeRows  `json:"hills"`
	Ants   lifeRows  `json:"ants"`
	Food   lifeRows  `json:"food"`
	Scores [][]int32 `json:"scores"`
	Hive   [][]int32 `json:"hive_history"`
	Bonus  []int32   `json:"bonus"`
}

// lifeRows is a list such as [[row, col, born, end, owner, "moves"], ...].
type lifeRows []lifeRow

type lifeRow struct {
	numbers [5]int32
	moves   string
}

func (r *lifeRow) UnmarshalJSON(data []byte) error {
	n := &r.numbers
	return json.Unmarshal(data, &[6]any{&n[0], &n[1], &n[2], &n[3], &n[4], &r.moves})
}

// ReadContestReplay reads the JSON of a contest's replay.
func ReadContestReplay(text string) (*ContestReplay, error) {
	// Counted first, since three bytes of JSON can make a list in memory.
	if strings.Count(text, "[") > maxContestLives || strings.Count(text, ",") > 20*maxContestLives {
		return nil, fmt.Errorf("it holds too much; the limit is %d ants, hills and food", maxContestLives)
	}
	var in contestFile
	if err := json.Unmarshal([]byte(text), &in); err != nil {
		return nil, fmt.Errorf("this is not a replay of the Ants contest: %w", err)
	}
	data := in.Data
	if in.Challenge != "ants" || data == nil {
		return nil, errors.New(`this is not a replay of the Ants contest: it needs "challenge": "ants" and "replaydata"`)
	}
	if err := fault.Range("replaydata.players", data.Players, 1, world.MaxSides); err != nil {
		return nil, err
	}
	c := &ContestReplay{Ranks: in.Ranks, Ending: data.Cutoff, scores: data.Scores, hive: data.Hive, bonus: data.Bonus}
	c.Players = append(in.Names, make([]string, data.Players)...)[:data.Players]
	if err := c.readMap(data); err != nil {
		return nil, fault.In("replaydata", err)
	}
	return c, fault.In("replaydata", c.readLives(data))
}

func (c *ContestReplay) readMap(data *contestData) (err error) {
	s, rows := contest, data.Map.Data
	if len(rows) == 0 {
		return fault.At("map", "it has no rows")
	}
	s.rows, s.cols, s.viewRadius2 = int64(len(rows)), int64(len(rows[0])), cmp.Or(data.View, s.viewRadius2)
	match := s.match()
	if c.Rules, err = rules.New(match.GetRules()); err != nil {
		return fault.In("viewradius2", err)
	}
	if c.Start, err = c.Rules.NewWorld(match.GetBoard()); err != nil {
		return fault.In("map", err)
	}
	for y, row := range rows {
		if len(row) != len(rows[0]) {
			return fault.At("map", "row %d has %d squares, but the first has %d", y, len(row), len(rows[0]))
		}
		for x := range len(row) {
			if row[x] == '%' { // the rest shows the last turn, not the first
				c.Start.Terrain[y*len(row)+x] = water
			}
		}
	}
	return nil
}

func (c *ContestReplay) readLives(data *contestData) error {
	rows := 0
	for _, list := range []struct {
		field string
		rows  lifeRows
		read  func(n [5]int32) life
	}{
		{"hills", data.Hills, func(n [5]int32) life { return life{site: hill, owner: n[2], end: n[3]} }},
		{"food", data.Food, func(n [5]int32) life { return life{site: food, owner: world.Nobody, born: n[2], end: n[3]} }},
		{"ants", data.Ants, func(n [5]int32) life { return life{site: world.Nobody, owner: n[4], born: n[2], end: n[3]} }},
	} {
		for i, row := range list.rows {
			l := list.read(row.numbers)
			cell, err := c.Start.Board.Locate(row.numbers[1], row.numbers[0], "")
			if l.site != food {
				err = cmp.Or(err, fault.Range("owner", int(l.owner), 0, data.Players-1))
			}
			if err := cmp.Or(err, fault.Range("born", l.born, 0, l.end), fault.Range("end", l.end, 0, maxContestTurns)); err != nil {
				return fault.InItem(list.field, i, err)
			}
			l.cell, l.moves = cell, row.moves
			c.lives, c.last, rows = append(c.lives, l), max(c.last, l.end-1, l.born+int32(min(len(l.moves), int(l.end-l.born)))), rows+int(l.end-l.born)
		}
	}
	slices.SortStableFunc(c.lives, func(a, b life) int { return cmp.Compare(a.born, b.born) })
	return fault.AtMost("ants", rows, maxContestRows)
}

// Positions gives the world before each turn, and after the last. Each is valid until the next.
func (c *ContestReplay) Positions() iter.Seq[*world.World] {
	return func(yield func(*world.World) bool) {
		w, lives, born := c.Start.Clone(), slices.Clone(c.lives), 0
		var present []int
		for turn := int32(0); turn <= c.last; turn++ {
			for ; born < len(lives) && lives[born].born == turn; born++ {
				present = append(present, born)
			}
			w.Turn, w.Units, w.Sites, w.Fallen, w.Sides = turn+1, w.Units[:0], w.Sites[:0], w.Fallen[:0], c.holdings(turn)
			present = slices.DeleteFunc(present, func(id int) bool { return !c.place(w, int32(id), &lives[id], turn) })
			if !yield(w) {
				return
			}
		}
	}
}

// place plays a turn of a life, and reports whether it is still on the board.
func (c *ContestReplay) place(w *world.World, id int32, l *life, turn int32) bool {
	if move := int(turn - l.born - 1); move >= 0 && move < len(l.moves) {
		if way := strings.IndexByte("nesw", l.moves[move]); way >= 0 {
			l.cell = w.Board.Toward(l.cell, way)
		}
	}
	lasts := turn < l.end
	switch {
	case l.site == world.Nobody && lasts:
		w.Units = append(w.Units, c.Rules.NewUnit(id, l.owner, 0, l.cell))
	case l.site == world.Nobody:
		w.Fallen = append(w.Fallen, c.Rules.NewUnit(id, l.owner, 0, l.cell))
	case lasts:
		w.Sites = append(w.Sites, world.Site{Type: l.site, Side: l.owner, Cell: l.cell})
	}
	return lasts
}

func (c *ContestReplay) holdings(turn int32) []world.Side {
	// A player's list stops growing once it is out of the game.
	at := func(lists [][]int32, player int) int32 {
		if player >= len(lists) || len(lists[player]) == 0 {
			return 0
		}
		return lists[player][min(int(turn), len(lists[player])-1)]
	}
	sides := make([]world.Side, len(c.Players))
	for player := range sides {
		sides[player] = world.Side{Score: at(c.scores, player), Money: at(c.hive, player)}
		if turn == c.last && player < len(c.bonus) {
			sides[player].Score += c.bonus[player]
		}
	}
	return sides
}
