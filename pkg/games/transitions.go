package games

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// luckyTries is how many rolls of the dice may be tried to get a recorded outcome.
const luckyTries = 5000

// CheckTransitions plays recorded turns, one api.Transition a line, by the rules of a new match. It
// counts those that agree, and stops with an error at the first that does not.
func CheckTransitions(referee Referee, name, text string) (agreed int, err error) {
	a, err := newAudit(referee)
	if err != nil {
		return 0, err
	}
	number := 0
	for line := range strings.Lines(text) {
		if number++; strings.TrimSpace(line) == "" {
			continue
		}
		var t api.Transition
		if err = protojson.Unmarshal([]byte(line), &t); err == nil {
			err = a.check(&t)
		}
		if err != nil {
			return agreed, fmt.Errorf("%s:%d: %w", name, number, err)
		}
		agreed++
	}
	if agreed == 0 {
		return 0, fmt.Errorf("%s: the file is empty", name)
	}
	return agreed, nil
}

// audit follows a recording.
type audit struct {
	rules     *rules.Rules
	stepper   *rules.Stepper
	world     *world.World
	scattered []string // site types that appear at random, and so are taken from the recording
}

func newAudit(referee Referee) (a *audit, err error) {
	a = &audit{world: referee.World().Clone()}
	spec := proto.CloneOf(referee.Match(0).GetRules())
	spec.Phases = slices.DeleteFunc(spec.Phases, func(p *api.Phase) bool {
		if p.GetScatter() != nil {
			a.scattered = append(a.scattered, cmp.Or(p.GetScatter().GetSite(), spec.GetSiteTypes()[0].GetName()))
		}
		return p.GetScatter() != nil
	})
	if a.rules, err = rules.New(spec); err != nil {
		return nil, err
	}
	a.stepper = a.rules.NewStepper()
	return a, nil
}

func (a *audit) check(t *api.Transition) error {
	if err := a.begin(t); err != nil {
		return err
	}
	if t.GetAfter() == nil {
		return fault.At("after", "give the position that the turn led to")
	}
	recorded, err := a.rules.Decode(a.world.Board, t.GetAfter())
	if err != nil {
		return fault.In("after", err)
	}
	orders, err := a.orders(t.GetPlayed())
	if err != nil {
		return err
	}
	var closest []string
	dice := countedDice{}
	for try := 0; try < luckyTries && (try < 2 || dice.rolls > 0); try++ {
		next := a.world.Clone()
		if try == 0 {
			a.stepper.Step(next, orders, nil)
		} else {
			a.stepper.Step(next, orders, &dice)
		}
		a.takeScatter(next, recorded)
		differences := a.reconcile(next, recorded, t.GetAfter())
		if len(differences) == 0 {
			a.world = next
			return nil
		}
		if closest == nil || len(differences) < len(closest) {
			closest = differences
		}
	}
	return fmt.Errorf("turn %d differs from the rules%s:\n  %s", a.world.Turn, dice.caveat(), strings.Join(closest[:min(len(closest), 2*maxMistakes)], "\n  "))
}

func (a *audit) begin(t *api.Transition) (err error) {
	if t.GetBefore() == nil && t.GetBoard() != nil {
		return fault.At("before", "a new board needs a position to start from")
	}
	if t.GetBefore() == nil {
		return nil
	}
	layout := t.GetBoard()
	if layout == nil {
		layout = a.world.Board.Layout()
		layout.Cells = a.world.Terrain
	}
	a.world, err = a.rules.NewPosition(layout, "before", t.GetBefore())
	return err
}

func (a *audit) orders(played []*api.SideOrders) (all []world.Order, err error) {
	for i, side := range played {
		reader := a.rules.OrderReader(a.world, side.GetSide())
		orders := make([]world.Order, len(side.GetOrders()))
		err = fault.Range("side", int(side.GetSide()), 0, len(a.world.Sides)-1)
		for j := 0; err == nil && j < len(orders); j++ {
			orders[j], err = reader.Read(side.GetOrders()[j])
			err = fault.InItem("orders", j, err)
		}
		if err != nil {
			return nil, fault.InItem("played", i, err)
		}
		for j, refusal := range a.rules.Screen(a.world, side.GetSide(), orders) {
			if refusal != nil {
				return nil, fmt.Errorf("turn %d: the rules refuse played[%d].orders[%d]: %w", a.world.Turn, i, j, refusal)
			}
		}
		all = append(all, orders...)
	}
	return all, nil
}

func (a *audit) takeScatter(next *world.World, recorded *world.Sighting) {
	for _, site := range recorded.Sites {
		if slices.Contains(a.scattered, a.rules.SiteNames[site.Type]) &&
			!slices.ContainsFunc(a.world.Sites, func(old world.Site) bool { return old.Cell == site.Cell }) {
			next.Sites = append(next.Sites, site)
		}
	}
}

// countedDice tells whether a turn involved chance.
type countedDice struct {
	random search.Rand
	rolls  int
}

func (d *countedDice) IntN(n int) int {
	d.rolls++
	return d.random.IntN(n)
}

func (d *countedDice) caveat() string {
	if d.rolls == 0 {
		return ""
	}
	return fmt.Sprintf(", in the closest of %d rolls of the dice", luckyTries)
}
