package arena

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/search"
)

// Tuning is a run that fits a doctrine's parameters by play.
type Tuning struct {
	Venues
	Start *games.Doctrine
	// Against is the opponent of both trials in a step. With none, they play each other.
	Against *Entrant
	// Only holds patterns such as "battle.*" that choose the parameters. With none, all are fitted.
	Only  []string
	Games int
	Rate  float64 // 1 is usual
	// WorthWeight, from 0 to 1, is how much the final share of worth counts beside the result.
	// It is the less noisy of the two.
	WorthWeight float64
	// Progress is told the fit after each step. An error from it ends the run.
	Progress func(*Fit) error
}

// Fit is how a tuning stands.
type Fit struct {
	Games int    `json:"games"`
	Knobs []Knob `json:"params"`

	start, resolved *api.Doctrine
}

// Doctrine is the starting doctrine with the fitted values.
func (f *Fit) Doctrine() *api.Doctrine {
	values := make([]float64, len(f.Knobs))
	for i, knob := range f.Knobs {
		scale := math.Pow10(2 - int(math.Floor(math.Log10(knob.nudge())))) // more digits would be noise
		values[i] = min(max(math.Round(knob.Value*scale)/scale, knob.low), knob.high)
	}
	return f.with(values)
}

func (f *Fit) with(values []float64) *api.Doctrine {
	policies := map[string]*api.Policy{}
	for i, knob := range f.Knobs {
		if policies[knob.Engine] == nil {
			policies[knob.Engine] = &api.Policy{Name: doctrine.Of(f.resolved, knob.Engine).GetName(), Params: map[string]float64{}}
		}
		policies[knob.Engine].Params[knob.Name] = values[i]
	}
	d := proto.CloneOf(f.start)
	proto.Merge(d, &api.Doctrine{Planner: policies[doctrine.Planner], Pathing: policies[doctrine.Pathing], Battle: policies[doctrine.Battle]})
	return d
}

// Tune fits parameters by SPSA. Each step plays one round.
func (a *Arena) Tune(ctx context.Context, t Tuning) (*Fit, error) {
	roundAt, err := a.rounds(t.Venues)
	if err != nil {
		return nil, err
	}
	fit, err := a.newFit(t, roundAt(0).setup)
	if err != nil {
		return nil, err
	}
	optimiser := &spsa{knobs: fit.Knobs, rate: t.Rate, random: search.NewRand(t.Seed, 0)}
	for games := 0; games < t.Games; optimiser.steps++ {
		games += len(t.pairings(roundAt(optimiser.steps), Entrant{}, Entrant{}))
	}
	trial := func(name string, values []float64) Entrant {
		return Entrant{name, &games.Doctrine{Spec: fit.with(values)}}
	}
	for step := range optimiser.steps {
		plus, minus := optimiser.trial()
		pairings := t.pairings(roundAt(step), trial("trial", plus), trial("opposite trial", minus))
		advantage, err := a.advantage(ctx, pairings, t.WorthWeight)
		if err != nil {
			return nil, err
		}
		optimiser.learn(advantage)
		fit.Games += len(pairings)
		if err := t.Progress(fit); err != nil {
			return nil, err
		}
	}
	return fit, nil
}

func (a *Arena) newFit(t Tuning, setup games.Setup) (*Fit, error) {
	referee, err := a.Game.NewReferee(setup)
	if err != nil {
		return nil, err
	}
	fit := &Fit{start: t.Start.Spec}
	if fit.resolved, err = t.Start.Resolve(referee.Match(0).GetRules()); err != nil {
		return nil, err
	}
	var names []string
	for _, engine := range doctrine.Engines {
		chosen := doctrine.Of(fit.resolved, engine)
		if chosen.GetOff() {
			continue
		}
		policy, err := doctrine.Lookup(engine, chosen.GetName())
		if err != nil {
			return nil, err
		}
		for _, param := range policy.Describe() {
			value, set := chosen.GetParams()[param.Name]
			if !set {
				value = param.Default
			}
			name := engine + "." + param.Name
			names = append(names, name)
			if len(t.Only) == 0 || slices.ContainsFunc(t.Only, func(pattern string) bool { return matches(pattern, name) }) {
				fit.Knobs = append(fit.Knobs, Knob{engine, param.Name, value, value, param.Low, param.High})
			}
		}
	}
	for _, pattern := range t.Only {
		if !slices.ContainsFunc(names, func(name string) bool { return matches(pattern, name) }) {
			return nil, fmt.Errorf("no parameter matches %q; %s", pattern, games.Advise(pattern, names))
		}
	}
	if len(fit.Knobs) == 0 {
		return nil, errors.New("this doctrine has no parameters in this game, so there is nothing to tune")
	}
	return fit, nil
}

func matches(pattern, name string) bool {
	matched, _ := path.Match(pattern, name) // a malformed pattern matches nothing, and is reported as such
	return matched
}

// pairings lists a step's matches. In any second half, minus stands in for plus.
func (t *Tuning) pairings(r round, plus, minus Entrant) []pairing {
	switch {
	case t.Against != nil:
		return append(r.pairings(plus, *t.Against), r.pairings(minus, *t.Against)...)
	case len(r.leaders) > 2:
		return append(r.pairings(plus, minus), r.pairings(minus, plus)...)
	}
	return r.pairings(plus, minus)
}

// advantage plays a step, and gives how much better plus did. A step with a timeout teaches nothing.
func (a *Arena) advantage(ctx context.Context, pairings []pairing, worthWeight float64) (float64, error) {
	var total float64
	played, teams := 0, len(pairings[0].leaders)
	for o, err := range a.playAll(ctx, slices.Values(pairings)) {
		if err != nil || o.OpponentTimedOut() {
			return 0, err
		}
		share := 0.5
		if own, rivals := o.Means(o.Worth, o.Seat); own+rivals > 0 {
			share = own / (own + rivals)
		}
		lead := (1-worthWeight)*o.Score(o.Seat) + worthWeight*share - 0.5
		if played++; played > teams {
			lead = -lead
		}
		total += lead
	}
	return total / float64(teams), nil
}
