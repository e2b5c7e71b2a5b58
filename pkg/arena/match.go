package arena

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

// EndlessTurns stops a match whose rules set no turn limit.
const EndlessTurns = 5000

// Arena holds what its matches share.
type Arena struct {
	Game games.Game
	Mesh Mesh
	// Turns stops a match early, ranked as it stands. The players are not told. 0 leaves it to the rules.
	Turns        int
	Adjudication Adjudication
	// Jobs is how many matches run at once. 0 means 1.
	Jobs int
}

// match is one match under way.
type match struct {
	*Arena
	referee  games.Referee
	turnTime time.Duration
	players  []games.Player
	record   *Record
	replay   *tape.Writer // may be nil
}

// Play plays one match. The entrants take the seats in order, and the reserve takes any that remain.
func (a *Arena) Play(ctx context.Context, setup games.Setup, entrants []Entrant, reserve Entrant) (_ *Record, err error) {
	referee, err := a.Game.NewReferee(setup)
	if err != nil {
		return nil, err
	}
	seats := len(referee.World().Sides)
	if len(entrants) > seats {
		return nil, fmt.Errorf("there are %d players for %d seats", len(entrants), seats)
	}
	m := &match{Arena: a, referee: referee, record: &Record{Map: setup.Map, Seed: setup.Seed}}
	if timed, ok := referee.(games.Timed); ok {
		m.turnTime = timed.TurnTime()
	}
	entrants = slices.Concat(entrants, slices.Repeat([]Entrant{reserve}, seats-len(entrants)))
	if err := m.startReplay(entrants); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, m.replay.Close()) }()
	defer m.close()
	for _, entrant := range entrants {
		if err := m.seat(ctx, entrant); err != nil {
			return nil, err
		}
	}
	if err := m.run(ctx); err != nil {
		return nil, err
	}
	return m.record, nil
}

// seat gives the next seat to an entrant.
func (m *match) seat(ctx context.Context, entrant Entrant) (err error) {
	var player games.Player
	seat := len(m.players)
	if entrant.Doctrine != nil {
		seed := uint64(search.NewRand(m.record.Seed, uint64(seat)))
		player, err = m.meshFor(seat).Opener(entrant.Doctrine, seed)(ctx, m.referee.Match(seat), m.turnTime)
	} else if host, ok := m.referee.(games.Host); ok {
		player, err = host.Invite(ctx, seat, entrant.Name)
	} else {
		err = fmt.Errorf("%q cannot play: this game has no protocol for outside bots, so give a doctrine", entrant.Name)
	}
	if err != nil {
		return err
	}
	m.players = append(m.players, player)
	m.record.Seats = append(m.record.Seats, &Conduct{Player: entrant.Name, Outside: entrant.Doctrine == nil})
	return nil
}

func (m *match) close() {
	for seat, player := range m.players {
		_ = player.Close() // the result stands however a player leaves
		if metered, ok := player.(games.Metered); ok {
			m.record.Seats[seat].cpu = metered.CPU()
		}
	}
}

func (m *match) run(ctx context.Context) error {
	limit := m.Turns
	if limit == 0 && m.referee.Match(0).GetRules().GetVictory().GetTurnLimit() == 0 {
		limit = EndlessTurns
	}
	judge, err := newJudge(m.Adjudication, m.referee)
	if err != nil {
		return err
	}
	for turn := 0; ; turn++ {
		m.record.count(turn, m.referee.World())
		m.replay.Scene(m.referee.World())
		seats, leader := m.referee.ToAct(), judge.decided()
		if len(seats) == 0 || leader != undecided || limit > 0 && turn == limit {
			m.record.finish(m.referee.Result(), len(seats) == 0, leader, judge)
			m.replay.End(m.record.Ranks, m.record.Ending)
			return nil
		}
		if err := m.turn(ctx, seats); err != nil {
			return err
		}
	}
}

func (m *match) turn(ctx context.Context, seats []int) error {
	orders := make([][]*api.Order, len(m.players))
	failures := make([]error, len(m.players))
	views := make([]*api.Observation, len(m.players))
	for _, seat := range seats {
		views[seat] = m.referee.Observe(seat)
	}
	var thinking errgroup.Group
	thinking.SetLimit(max(runtime.GOMAXPROCS(0)/cmp.Or(m.Jobs, 1), 1)) // players never wait for a core on the clock
	for _, seat := range seats {
		thinking.Go(func() error {
			start := time.Now()
			answer, err := m.players[seat].Turn(ctx, views[seat])
			m.record.Seats[seat].note(answer, time.Since(start), m.Mesh.due(m.turnTime))
			if failures[seat] = err; err == nil {
				orders[seat] = answer.GetOrders()
			}
			return nil
		})
	}
	if err := cmp.Or(thinking.Wait(), context.Cause(ctx)); err != nil {
		return err
	}
	for seat, failure := range failures {
		if err := m.excuse(seat, failure); err != nil {
			return fmt.Errorf("turn %d, seat %d (%s): %w", m.referee.World().Turn, seat, m.record.Seats[seat].Player, err)
		}
	}
	for seat, count := range m.referee.Step(orders) {
		m.record.Seats[seat].Illegal += count
	}
	return nil
}

// excuse lets a match go on after an outside bot fails. A bot that never ran is an error, not a loser.
func (m *match) excuse(seat int, failure error) error {
	conduct, timeout := m.record.Seats[seat], errors.Is(failure, games.ErrTimeout)
	if failure == nil || !conduct.Outside || conduct.Turns == 1 && !timeout {
		return failure
	}
	if dropper, ok := m.referee.(games.Dropper); ok {
		dropper.Drop(seat, failure)
	}
	if conduct.Failure == "" {
		conduct.Failure = fmt.Sprintf("turn %d: %v", m.referee.World().Turn, failure)
		if timeout {
			conduct.Timeouts++
		} else {
			conduct.Crashes++
		}
	}
	return nil
}
