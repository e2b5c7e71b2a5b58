package ants

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// directions are the protocol's letters for a board's ways.
const directions = "nesw"

type setting struct {
	name  string
	value *int64
}

// list names the settings, in the order that they are sent.
func (s *settings) list() []setting {
	return []setting{
		{"loadtime", &s.loadTime},
		{"turntime", &s.turnTime},
		{"rows", &s.rows},
		{"cols", &s.cols},
		{"turns", &s.turns},
		{"viewradius2", &s.viewRadius2},
		{"attackradius2", &s.attackRadius2},
		{"spawnradius2", &s.spawnRadius2},
		{"player_seed", &s.playerSeed},
	}
}

func appendSetup(text []byte, s *settings) []byte {
	text = append(text, "turn 0\n"...)
	for _, setting := range s.list() {
		text = fmt.Appendf(text, "%s %d\n", setting.name, *setting.value)
	}
	return append(text, "ready\n"...)
}

func appendTurn(text []byte, seen *api.Observation) []byte {
	return appendView(appendLine(text, "turn", seen.GetTurn()), seen)
}

func appendView(text []byte, seen *api.Observation) []byte {
	for _, g := range seen.GetGround() {
		text = appendLine(text, "w", g.GetY(), g.GetX())
	}
	for _, site := range seen.GetSites() {
		if site.GetType() == hillName {
			text = appendLine(text, "h", site.GetY(), site.GetX(), site.GetSide())
		}
	}
	for _, u := range seen.GetUnits() {
		text = appendLine(text, "a", u.GetY(), u.GetX(), u.GetSide())
	}
	for _, site := range seen.GetSites() {
		if site.GetType() == foodName {
			text = appendLine(text, "f", site.GetY(), site.GetX())
		}
	}
	for _, u := range seen.GetFallen() {
		text = appendLine(text, "d", u.GetY(), u.GetX(), u.GetSide())
	}
	return append(text, "go\n"...)
}

func appendLine(text []byte, key string, numbers ...int32) []byte {
	return append(appendWords(text, key, numbers...), '\n')
}

func appendWords(text []byte, key string, numbers ...int32) []byte {
	text = append(text, key...)
	for _, n := range numbers {
		text = strconv.AppendInt(append(text, ' '), int64(n), 10)
	}
	return text
}

// splitWords fills a slice with a line's words, without allocating once it has room.
func splitWords(words [][]byte, line []byte) [][]byte {
	words = words[:0]
	for word := range bytes.FieldsSeq(line) {
		words = append(words, word)
	}
	return words
}

// listener reads what the contest's engine sends to a bot.
type listener struct {
	lines *bufio.Scanner
	line  int
	words [][]byte

	// Messages are cut from blocks, which saves an allocation a line.
	units  []api.Unit
	sites  []api.Site
	ground []api.Ground
}

func newListener(in io.Reader) *listener { return &listener{lines: bufio.NewScanner(in)} }

// next moves to the next line that has words.
func (l *listener) next() bool {
	for l.lines.Scan() {
		l.line++
		if l.words = splitWords(l.words, l.lines.Bytes()); len(l.words) > 0 {
			return true
		}
	}
	return false
}

func (l *listener) malformed() error {
	return fmt.Errorf("line %d of the input, %.60q, does not follow the Ants protocol", l.line, l.lines.Text())
}

// setup reads up to "ready". A setting that is left out keeps the contest's value.
func (l *listener) setup() (*settings, error) {
	s := contest
	for l.next() {
		if string(l.words[0]) == "ready" {
			return &s, nil
		}
		for _, setting := range s.list() {
			if setting.name != string(l.words[0]) {
				continue
			}
			value, err := strconv.ParseInt(string(l.words[len(l.words)-1]), 10, 64)
			if err != nil || len(l.words) != 2 || setting.value != &s.playerSeed && (value < 0 || value > math.MaxInt32) {
				return nil, l.malformed()
			}
			*setting.value = value
		}
	}
	return nil, errors.Join(l.lines.Err(), errors.New(`the input ended before "ready"; it should be an Ants engine's, in ASCII`))
}

// turn reads up to "go". It gives nil once the game or the input has ended.
func (l *listener) turn() (*api.Observation, error) {
	seen := new(api.Observation)
	for l.next() {
		switch key := string(l.words[0]); key {
		case "go":
			return seen, nil
		case "end":
			return nil, nil
		case "turn", "w", "f", "h", "a", "d":
			if !l.fact(seen, key[0]) {
				return nil, l.malformed()
			}
		}
	}
	return nil, l.lines.Err()
}

var numbersAfter = [...]int{'t': 1, 'w': 2, 'f': 2, 'h': 3, 'a': 3, 'd': 3}

// fact adds the current line to an observation, if it is well formed.
func (l *listener) fact(seen *api.Observation, key byte) bool {
	var numbers [3]int32
	if len(l.words)-1 != numbersAfter[key] {
		return false
	}
	for i, word := range l.words[1:] {
		n, err := strconv.ParseInt(string(word), 10, 32)
		if err != nil {
			return false
		}
		numbers[i] = int32(n)
	}
	y, x, owner := numbers[0], numbers[1], numbers[2]
	switch key {
	case 't':
		seen.Turn = numbers[0]
	case 'w':
		g := cut(&l.ground)
		g.Terrain, g.X, g.Y = waterName, x, y
		seen.Ground = append(seen.Ground, g)
	case 'h':
		seen.Sites = append(seen.Sites, &api.Site{Type: hillName, X: x, Y: y, Side: new(owner)})
	case 'f':
		site := cut(&l.sites)
		site.Type, site.X, site.Y = foodName, x, y
		seen.Sites = append(seen.Sites, site)
	case 'a':
		u := cut(&l.units)
		u.Side, u.X, u.Y = owner, x, y
		seen.Units = append(seen.Units, u)
	case 'd':
		seen.Fallen = append(seen.Fallen, &api.Unit{Side: owner, X: x, Y: y})
	}
	return true
}

func cut[T any](block *[]T) *T {
	if len(*block) == 0 {
		*block = make([]T, 64)
	}
	item := &(*block)[0]
	*block = (*block)[1:]
	return item
}

// ReadTranscript turns all that the contest's engine sent to a bot into a match and its turns.
func ReadTranscript(in io.Reader) (*api.Match, []*api.Observation, error) {
	l := newListener(in)
	s, err := l.setup()
	if err != nil {
		return nil, nil, err
	}
	var turns []*api.Observation
	for {
		seen, err := l.turn()
		if seen == nil {
			return s.match(), turns, err
		}
		turns = append(turns, seen)
	}
}
