package arena

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Venues is where a series is played. Each round takes the next map and a new seed, and has one match
// for each team. A seat with no allies is a team.
type Venues struct {
	Maps  []string // none, to have the game generate them
	Sides int      // 0 leaves it to the maps
	Seed  uint64
}

// roundsPerSeed keeps series with neighbouring seeds from sharing matches.
const roundsPerSeed = 1_000_000

// round is a set-up, and how its seats are allied.
type round struct {
	setup   games.Setup
	teams   []int // for each seat, the first of its team
	leaders []int // those seats, once each
}

func newRound(setup games.Setup, referee games.Referee) (round, error) {
	catalog, err := world.NewCatalog(referee.Match(0).GetRules())
	r := round{setup: setup}
	for seat := 0; err == nil && seat < len(referee.World().Sides); seat++ {
		if r.teams = append(r.teams, int(catalog.Team(int32(seat)))); r.teams[seat] == seat {
			r.leaders = append(r.leaders, seat)
		}
	}
	return r, err
}

// rounds checks every map, so that a bad one is found before play, and gives each round by its number.
func (a *Arena) rounds(v Venues) (func(n int) round, error) {
	maps := v.Maps
	if len(maps) == 0 {
		maps = []string{""}
	}
	var all []round
	for _, name := range maps {
		setup := games.Setup{Map: name, Sides: v.Sides, Seed: v.Seed * roundsPerSeed}
		referee, err := a.Game.NewReferee(setup)
		if err != nil {
			return nil, err
		}
		r, err := newRound(setup, referee)
		if err != nil {
			return nil, err
		}
		all = append(all, r)
	}
	return func(n int) round {
		r := all[n%len(all)]
		r.setup.Seed += uint64(n)
		return r
	}, nil
}

// pairing is a match to play: one player in the seats of a team, and copies of another in the rest.
type pairing struct {
	round
	seat          int
	first, second Entrant
}

func (r round) pairings(first, second Entrant) []pairing {
	all := make([]pairing, len(r.leaders))
	for i, seat := range r.leaders {
		all[i] = pairing{r, seat, first, second}
	}
	return all
}

func (p pairing) entrants() []Entrant {
	all := slices.Repeat([]Entrant{p.second}, len(p.teams))
	for seat, team := range p.teams {
		if team == p.seat {
			all[seat] = p.first
		}
	}
	return all
}

// Outcome is a match of a series.
type Outcome struct {
	*Record
	Seat    int  `json:"seat"`               // the first player's
	LeftOut bool `json:"left_out,omitempty"` // an outside opponent timed out

	roundLength int
}

// OpponentTimedOut reports whether the first player was handed the match.
func (o Outcome) OpponentTimedOut() bool {
	for seat, conduct := range o.Seats {
		if conduct.Timeouts > 0 && !o.Together(seat, o.Seat) {
			return true
		}
	}
	return false
}

// playAll plays Jobs matches at a time, and yields them in order so that Jobs changes no result.
func (a *Arena) playAll(ctx context.Context, pairings iter.Seq[pairing]) iter.Seq2[Outcome, error] {
	type ending struct {
		Outcome
		err error
	}
	const backlog = 256 // how far play may run ahead of a slow match
	return func(yield func(Outcome, error) bool) {
		var running sync.WaitGroup
		defer running.Wait()
		ctx, stop := context.WithCancel(ctx)
		defer stop()
		endings, slots := make(chan chan ending, backlog), make(chan struct{}, cmp.Or(a.Jobs, 1))
		running.Go(func() {
			defer close(endings)
			for p := range pairings {
				done := make(chan ending, 1)
				slots <- struct{}{}
				select {
				case endings <- done:
				case <-ctx.Done():
					return
				}
				running.Go(func() {
					record, err := a.Play(ctx, p.setup, p.entrants(), p.second)
					done <- ending{Outcome{Record: record, Seat: p.seat, roundLength: len(p.leaders)}, err}
					<-slots
				})
			}
		})
		for done := range endings {
			if e := <-done; !yield(e.Outcome, e.err) || e.err != nil {
				return
			}
		}
		if err := context.Cause(ctx); err != nil {
			yield(Outcome{}, err)
		}
	}
}

// Series is matches between two players.
type Series struct {
	Venues
	First, Second Entrant
	Games         int
	// KeepTimeouts counts the matches in which an outside opponent timed out.
	KeepTimeouts bool
	// Test ends the series as soon as it has a verdict. It may be nil.
	Test *SPRT
	// Progress is told of each match, with the standing after it. It may be nil.
	Progress func(Outcome, *Summary)
}

// Run plays a series. With an error, the summary still covers the matches that were finished.
func (a *Arena) Run(ctx context.Context, s Series) (*Summary, error) {
	summary := newSummary(s)
	roundAt, err := a.rounds(s.Venues)
	if err != nil {
		return summary, err
	}
	schedule := func(yield func(pairing) bool) {
		for n, left := 0, s.Games; ; n++ {
			for _, p := range roundAt(n).pairings(s.First, s.Second) {
				if left--; left < 0 || !yield(p) {
					return
				}
			}
		}
	}
	for outcome, err := range a.playAll(ctx, schedule) {
		if err != nil {
			return summary, err
		}
		outcome.LeftOut = !s.KeepTimeouts && outcome.OpponentTimedOut()
		summary.add(outcome)
		if s.Progress != nil {
			s.Progress(outcome, summary)
		}
		if s.Test != nil && s.Test.Verdict != Undecided {
			break
		}
	}
	return summary, nil
}
