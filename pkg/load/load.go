// Package load plays many real matches against a gateway at once, and times each turn at the client.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

const (
	seatsPerGame = 2
	// retryAfter is how long a game that was turned away waits before it asks again.
	retryAfter = time.Second
)

// Test describes a load. A match is one side on one stream, so the mesh plays both seats of
// Matches/2 refereed games. A game that ends is replaced by a new one.
type Test struct {
	Client   *client.Client
	Game     games.Game
	Maps     []string // two-sided, used in turn; with none, maps are generated
	Doctrine *api.Doctrine
	Budget   *api.Budget // it must give a deadline
	Seed     uint64

	Matches  int
	Rate     float64       // turns a second in each game; 0 for no pause
	Duration time.Duration // 0 for no limit
	Turns    int           // answers in all; 0 for no limit

	// Watch, if set, is called for each match, and what it returns after each of that match's turns.
	Watch func(*api.Match, *client.Match) func(*api.Observation, *api.Answer)
}

type run struct {
	*Test
	tally *tally
	// going ends when no more turns are to start. Those in hand are still waited for, and counted.
	going context.Context
	stop  context.CancelFunc
}

// Run applies the load until its time or turns are up, or the context ends.
func (t *Test) Run(ctx context.Context) (*Report, error) {
	if t.Matches < seatsPerGame || t.Matches%seatsPerGame != 0 {
		return nil, errors.New("the number of matches must be even, and at least 2: each game has two seats")
	}
	tables, ctx := errgroup.WithContext(ctx)
	r := &run{Test: t, tally: newTally(t.Budget.GetDeadline().AsDuration())}
	r.going, r.stop = context.WithCancel(ctx)
	defer r.stop()
	referees := make([]games.Referee, t.Matches/seatsPerGame)
	for table := range referees {
		var err error
		if referees[table], err = r.setUp(table); cmp.Or(err, ctx.Err()) != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
	}
	start := time.Now()
	if t.Duration > 0 {
		defer time.AfterFunc(t.Duration, r.stop).Stop()
	}
	for table, referee := range referees {
		tables.Go(func() error {
			// Games are spread evenly over a period, as independent players would be.
			mesh.Sleep(r.going, r.period()*time.Duration(table)/time.Duration(len(referees)))
			return r.table(ctx, table, referee)
		})
	}
	if err := tables.Wait(); err != nil {
		return nil, err
	}
	return r.tally.report(time.Since(start)), nil
}

func (r *run) period() time.Duration {
	if r.Rate == 0 {
		return 0
	}
	return time.Duration(float64(time.Second) / r.Rate)
}

func (r *run) setUp(game int) (games.Referee, error) {
	setup := games.Setup{Sides: seatsPerGame, Seed: r.Seed + uint64(game)}
	if len(r.Maps) > 0 {
		setup.Map = r.Maps[game%len(r.Maps)]
	}
	return r.Game.NewReferee(setup)
}

// table plays one game after another.
func (r *run) table(ctx context.Context, game int, referee games.Referee) error {
	for r.going.Err() == nil {
		seats, err := r.sit(ctx, referee)
		switch code := status.Code(err); {
		case err == nil:
			r.play(ctx, referee, seats)
			game += r.Matches / seatsPerGame
			if referee, err = r.setUp(game); err != nil {
				return err
			}
		case ctx.Err() != nil:
		case code == codes.ResourceExhausted, code == codes.Unavailable && r.tally.anyOpened():
			r.tally.turnedAway(code == codes.ResourceExhausted)
			mesh.Sleep(r.going, retryAfter)
		default:
			return fmt.Errorf("opening a match: %w", err)
		}
	}
	return nil
}

type seat struct {
	*client.Match
	watch func(*api.Observation, *api.Answer)
}

// sit opens a match for every seat, or for none.
func (r *run) sit(ctx context.Context, referee games.Referee) (seats []seat, err error) {
	for side := range referee.World().Sides {
		match := proto.CloneOf(referee.Match(side))
		match.Doctrine = r.Doctrine
		player, err := r.Client.Open(ctx, match, client.Options{Budget: r.Budget, Seed: r.Seed + uint64(side)})
		if err != nil {
			leave(seats)
			return nil, err
		}
		seats = append(seats, seat{Match: player})
		if r.Watch != nil {
			seats[side].watch = r.Watch(match, player)
		}
	}
	return seats, nil
}

func leave(seats []seat) (resumes int) {
	for _, s := range seats {
		resumes += s.Resumes()
		_ = s.Close() // it cannot fail
	}
	return resumes
}

func (r *run) play(ctx context.Context, referee games.Referee, seats []seat) {
	r.tally.opened(len(seats))
	defer func() { r.tally.closed(len(seats), leave(seats)) }()
	for next := time.Now(); len(referee.ToAct()) > 0 && mesh.Sleep(r.going, time.Until(next)); {
		orders, errs := make([][]*api.Order, len(seats)), make([]error, len(seats))
		var thinking sync.WaitGroup
		views := make([]*api.Observation, len(seats))
		for _, side := range referee.ToAct() {
			views[side] = referee.Observe(side)
		}
		for _, side := range referee.ToAct() {
			thinking.Go(func() { orders[side], errs[side] = r.turn(ctx, seats[side], views[side]) })
		}
		thinking.Wait()
		if errs = slices.DeleteFunc(errs, func(err error) bool { return err == nil }); len(errs) > 0 {
			if ctx.Err() == nil {
				r.tally.lost(errs)
			}
			return
		}
		r.tally.stepped(referee.Step(orders))
		// A game that has fallen behind does not hurry to catch up.
		if next = next.Add(r.period()); time.Until(next) < 0 {
			next = time.Now()
		}
	}
}

func (r *run) turn(ctx context.Context, s seat, seen *api.Observation) ([]*api.Order, error) {
	start := time.Now()
	answer, err := s.Turn(ctx, seen)
	if err != nil {
		return nil, err
	}
	if turns := r.tally.answered(answer, time.Since(start)); turns == r.Turns {
		r.stop()
	}
	if s.watch != nil {
		s.watch(seen, answer)
	}
	return answer.GetOrders(), nil
}
