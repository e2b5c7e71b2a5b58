package heroes

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/textfile"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const maxLine = 1 << 20

// Bot plays any number of battles, for whichever stacks it is asked about, until the input ends.
func (Game) Bot(ctx context.Context, in io.Reader, out io.Writer, open games.Opener) error {
	b := &bot{open: open}
	defer b.leave()
	lines, answers := bufio.NewScanner(textfile.NewReader(in)), json.NewEncoder(out)
	lines.Buffer(nil, maxLine)
	for number := 1; lines.Scan(); number++ {
		answer, err := b.hear(ctx, lines.Bytes())
		if answer != nil {
			err = answers.Encode(answer)
		}
		if err != nil {
			return fmt.Errorf("line %d: %w", number, err)
		}
	}
	return lines.Err()
}

// bot follows one battle at a time.
type bot struct {
	open    games.Opener
	players [2]games.Player // opened when a side is first asked
	opening

	counts    map[int32]int32 // by id, as last seen
	lastDeath int32           // the round
	last      question
}

func (b *bot) leave() {
	for _, player := range b.players {
		if player != nil {
			_ = player.Close() // its battle is over
		}
	}
	*b = bot{open: b.open}
}

// hear takes one line, and answers it if it is a question.
func (b *bot) hear(ctx context.Context, text []byte) (*action, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil, nil
	}
	var line struct {
		opening
		question
	}
	if err := json.Unmarshal(text, &line); err != nil {
		return nil, err
	}
	if line.Stacks != nil {
		if err := b.begin(line.opening); err != nil {
			return nil, err
		}
	}
	if line.Ask == nil {
		return nil, nil
	}
	return b.answer(ctx, line.question)
}

func (b *bot) begin(o opening) error {
	b.leave()
	if err := fault.AtMost("stacks", len(o.Stacks), rules.MaxFighters); err != nil {
		return err
	}
	b.opening, b.counts = o, map[int32]int32{}
	for i, s := range o.Stacks {
		_, err := (&Troop{s.Creature, s.Count}).check()
		if err := cmp.Or(err, fault.Range("side", s.Side, 0, 1)); err != nil {
			return fault.InItem("stacks", i, err)
		}
		b.counts[s.ID] = s.Count
	}
	return checkObstacles(o.Obstacles, 0, width-1)
}

func (b *bot) answer(ctx context.Context, q question) (*action, error) {
	if b.Stacks == nil {
		return nil, errors.New(`a stack is asked to act before any line with "stacks" has begun a battle`)
	}
	seen, side, err := b.observe(q)
	if err != nil {
		return nil, err
	}
	if b.players[side] == nil {
		match := &api.Match{Rules: File().Rules.Spec, Board: terrainOf(b.Obstacles), Side: side}
		player, err := b.open(ctx, match, 0)
		if err != nil {
			return nil, err
		}
		b.players[side] = player
	}
	answer, err := b.players[side].Turn(ctx, seen)
	if err != nil {
		return nil, err
	}
	if orders := answer.GetOrders(); len(orders) > 0 {
		return new(actionOf(orders[0])), nil
	}
	return &action{Act: skip}, nil
}

// observe turns a question into an observation for the side that it asks. What the state leaves
// out, an extra turn and the rounds since a death, follows from the questions before.
func (b *bot) observe(q question) (seen *api.Observation, side int32, err error) {
	seen, side = &api.Observation{Active: q.Ask}, world.Nobody
	counts := map[int32]int32{}
	for i, row := range q.State {
		unit, err := b.unitOf(row)
		if err != nil {
			return nil, 0, fault.InItem("state", i, err)
		}
		if unit.GetId() == *q.Ask {
			side, unit.ExtraTurn = unit.GetSide(), b.last.Ask != nil && *b.last.Ask == *q.Ask && b.last.Round == q.Round
		}
		seen.Units, counts[unit.GetId()] = append(seen.Units, unit), unit.GetCount()
	}
	if side == world.Nobody {
		return nil, 0, fault.At("ask", "stack %d is not in the state", *q.Ask)
	}
	for id, before := range b.counts {
		if counts[id] < before {
			b.lastDeath = q.Round
		}
	}
	// A game that asks has not been given up, whatever its own count of rounds.
	seen.Units[0].Lull = min(max(q.Round-b.lastDeath, 0), rules.Find[*rules.Initiative](File().Rules).StallRounds)
	b.counts, b.last = counts, q
	return seen, side, nil
}

func (b *bot) unitOf(row []int32) (*api.Unit, error) {
	if len(row) < columns {
		return nil, fault.At("length", "give id, count, hit points, head, shots left, acted and retaliated")
	}
	i := slices.IndexFunc(b.Stacks, func(s stack) bool { return s.ID == row[idColumn] })
	if i < 0 {
		return nil, fault.At("id", "the battle began with no stack %d", row[idColumn])
	}
	s, r, head := &b.Stacks[i], File().Rules, positionOf(&row[headColumn])
	shots := r.Traits[slices.Index(r.UnitNames, s.Creature)].Shots
	return &api.Unit{
		Id: new(s.ID), Side: s.Side, Type: s.Creature, Morale: s.Morale, FullCount: s.Count,
		X: head.GetX(), Y: head.GetY(), Count: row[countColumn], Health: row[healthColumn],
		ShotsUsed: max(shots-row[shotsColumn], 0), Acted: row[actedColumn] != 0, Retaliated: row[retaliatedColumn],
	}, cmp.Or(fault.Range("count", row[countColumn], 1, world.MaxCount), fault.Range("head", row[headColumn], 0, width*height-1))
}
