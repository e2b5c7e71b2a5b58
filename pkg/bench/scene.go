package bench

import (
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// A scene has this many turns. The first, in which a whole position is news, is never timed.
const sceneTurns, hugeTurns = 17, 4

// The deadlines are long, so that no work is cut short.
var (
	noSearch     = &api.Budget{Deadline: durationpb.New(time.Minute), Iterations: new(int64(0))}
	usualThought = &api.Budget{Deadline: durationpb.New(time.Minute)}
)

// scene is some turns of side 0, played on from a position and kept to be asked again.
type scene struct {
	rules  *rules.Rules
	match  *api.Match
	seen   []*api.Observation
	orders [][][]*api.Order // of every side, after each of seen
	truth  []*world.World   // as it stood at each of seen
}

func (g *game) scene(l *lab, size string) (*scene, error) {
	return shared(l, g.name+" scene "+size, func() (*scene, error) {
		position, err := g.position(l, size)
		if err != nil {
			return nil, err
		}
		s := new(scene)
		if s.rules, err = rules.New(position.GetRules()); err != nil {
			return nil, err
		}
		referee, err := games.NewFileReferee(s.rules, position.GetBoard(), position.GetStart(), l.seed)
		if err != nil {
			return nil, err
		}
		s.match = referee.Match(0)
		return s, g.record(l, s, referee, size)
	})
}

func (g *game) record(l *lab, s *scene, referee games.Referee, size string) error {
	v, err := inside(l)
	if err != nil {
		return err
	}
	if g.anonymous {
		referee = nameless{referee}
	}
	turns := sceneTurns
	if size == huge {
		turns = hugeTurns
	}
	err = l.selfPlay(v, referee, func(seen []*api.Observation, orders [][]*api.Order) bool {
		if seen[0] != nil {
			s.seen, s.orders, s.truth = append(s.seen, seen[0]), append(s.orders, orders), append(s.truth, referee.World().Clone())
		}
		return len(s.seen) < turns
	})
	if err == nil && len(s.seen) < 2 {
		err = errors.New("the generated match ended at once; try another seed")
	}
	return err
}

// nameless is a referee that tells no ids, and takes orders by position.
type nameless struct{ games.Referee }

func (r nameless) Observe(seat int) *api.Observation {
	seen := r.Referee.Observe(seat)
	for _, units := range [][]*api.Unit{seen.GetUnits(), seen.GetFallen()} {
		for _, u := range units {
			u.Id = nil
		}
	}
	return seen
}

func (r nameless) Step(orders [][]*api.Order) []int {
	for _, given := range orders {
		for _, order := range given {
			order.Unit = nil
		}
	}
	return r.Referee.Step(orders)
}

// selfPlay has the mesh play every seat with search off. Before each step it asks whether to go on.
func (l *lab) selfPlay(v *venue, referee games.Referee, goOn func(seen []*api.Observation, orders [][]*api.Order) bool) (err error) {
	players, asked := make([]*client.Match, len(referee.World().Sides)), make([]int, len(referee.World().Sides))
	for seat := range players {
		if players[seat], err = v.Open(l.ctx, referee.Match(seat), client.Options{}); err != nil {
			return err
		}
		defer players[seat].Close()
	}
	for seats := referee.ToAct(); len(seats) > 0; seats = referee.ToAct() {
		seen, orders := make([]*api.Observation, len(players)), make([][]*api.Order, len(players))
		for _, seat := range seats {
			seen[seat] = referee.Observe(seat)
			answer, err := sound(players[seat].Play(l.ctx, l.turn(asked[seat], seen[seat], noSearch)))
			if err != nil {
				return err
			}
			orders[seat], asked[seat] = answer.GetOrders(), asked[seat]+1
		}
		if !goOn(seen, orders) {
			break
		}
		referee.Step(orders)
	}
	return nil
}

// turn is a seat's nth. Each has a seed of its own, by which a stand-in knows it.
func (l *lab) turn(n int, seen *api.Observation, budget *api.Budget) *api.Turn {
	return &api.Turn{Observation: seen, Budget: budget, Seed: l.seed + uint64(n)}
}

// sound refuses an answer that some engine had no part in, since its time would flatter.
func sound(answer *api.Answer, err error) (*api.Answer, error) {
	if err == nil && answer.GetDegraded() {
		err = fmt.Errorf("turn %d was degraded: %v", answer.GetTurn(), answer.GetCalls())
	}
	return answer, err
}

// describe notes the scene's cells, and its mean number of units.
func (s *scene) describe(w *stopwatch) {
	units := 0
	for _, truth := range s.truth[1:] {
		units += len(truth.Units)
	}
	w.cells, w.units = s.truth[0].Board.Size, float64(units)/float64(len(s.truth[1:]))
}
