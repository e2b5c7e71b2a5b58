package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/view"
)

var _ = command[extractCmd]("extract", "Print one turn of a replay as a request that decide answers with the same orders.")

type extractCmd struct {
	Replay string `arg:"" help:"A file that --replay wrote."`
	Turn   int32  `arg:"" help:"The turn's number."`
	Side   *int   `help:"Whose turn. Left out, the first side that the mesh played in it." placeholder:"N"`
}

func (c *extractCmd) Run(_ context.Context, std *streams) error {
	recorded, err := view.Load(c.Replay)
	if err != nil {
		return err
	}
	turn, err := c.find(recorded)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Replay, err)
	}
	request, err := turn.Request()
	if err != nil {
		return fmt.Errorf("%s: %w", c.Replay, err)
	}
	_, err = fmt.Fprintln(std.out, protojson.Format(request))
	return err
}

func (c *extractCmd) find(r *replay.Replay) (*replay.Turn, error) {
	var numbers []int32
	var sides []int
	var found *replay.Turn
	for _, moment := range r.Moments {
		for _, turn := range moment.Turns {
			if numbers = append(numbers, moment.Turn); moment.Turn != c.Turn {
				continue
			}
			if sides = append(sides, turn.Seat); c.Side == nil && (found == nil || turn.Seat < found.Seat) || c.Side != nil && turn.Seat == *c.Side {
				found = turn
			}
		}
	}
	switch {
	case found != nil:
		return found, nil
	case len(numbers) == 0:
		return nil, errors.New("the mesh played no side of this match, so it holds no requests")
	case len(sides) == 0:
		return nil, fmt.Errorf("the mesh did not play turn %d; its turns run from %d to %d", c.Turn, slices.Min(numbers), slices.Max(numbers))
	}
	return nil, fmt.Errorf("in turn %d the mesh did not play side %d, only %v", c.Turn, *c.Side, slices.Sorted(slices.Values(sides)))
}
