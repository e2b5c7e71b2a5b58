package launchers

import (
	"cmp"
	"fmt"
	"slices"
	"testing"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// brawl has everyone fire at the weakest enemy, oldest first, until one side is left. It gives the survivors' health.
func brawl(s *stage.Stage) (left []int32) {
	w := s.World()
	for len(w.UnitsOf(0)) > 0 && len(w.UnitsOf(1)) > 0 {
		health := map[int32]int32{}
		for _, u := range w.Units {
			health[u.ID] = u.Health
		}
		var orders []world.Order
		for _, u := range w.Units {
			enemies := slices.DeleteFunc(slices.Clone(w.Units), func(e world.Unit) bool { return e.Side == u.Side || health[e.ID] <= 0 })
			if len(enemies) > 0 && health[u.ID] > 0 {
				weakest := slices.MinFunc(enemies, func(a, b world.Unit) int { return cmp.Compare(health[a.ID], health[b.ID]) })
				health[weakest.ID] -= s.Rules.Damage(&u, &weakest)
				orders = append(orders, s.Strike(u.ID, weakest.ID))
			}
		}
		s.Turn(orders...)
	}
	for _, u := range w.Units {
		left = append(left, u.Health)
	}
	return left
}

func TestWorkedFights(t *testing.T) {
	for _, c := range []struct{ health, damage, want string }{
		{"20", "6", "[8 20] [14] [14] [2]"},
		{"200", "30", "[80 200] [140] [50] [20]"},
		{"200", "20", "[100 200] [180] [60] [20]"},
	} {
		r := stage.Vary(t, text, "health: 200", "health: "+c.health, "damage: 20", "damage: "+c.damage).Rules
		pair := brawl(stage.Draw(t, r, "lLL"))
		second := stage.Draw(t, r, "lLL")
		second.Unit(1).Health, second.Unit(2).Health = pair[0], pair[1]
		got := fmt.Sprint(pair, brawl(second), brawl(stage.Draw(t, r, "llLL")), brawl(stage.Draw(t, r, "lL")))
		stage.Equal(t, c.health+" health and "+c.damage+" damage", got, c.want)
	}
}

func TestEachActionTakesEffectAtOnce(t *testing.T) {
	s := stage.Draw(t, File().Rules, ".l...L.")
	s.Turn(stage.Then(s.Strike(0, 1), s.Move(0, 0, 0)), s.Strike(1, 0))
	stage.Equal(t, "the older fires and leaves", [2]int32{s.Unit(0).Health, s.Unit(1).Health}, [2]int32{200, 180})
	stage.Equal(t, "it can step again at once", s.Rules.CanStep(s.Unit(0)), false)
	s.Turn(stage.Then(s.Move(1, 4, 0), s.Strike(1, 0)))
	stage.Equal(t, "the younger steps in and fires", s.Unit(0).Health, 180)

	s.Unit(1).Health = 20
	s.Turn(s.Strike(0, 1), s.Strike(1, 0))
	stage.Equal(t, "the dead lose their turn", s.Unit(0).Health, 180)
	stage.Equal(t, "kills", s.World().Sides[0].Kills, 1)

	s = stage.Draw(t, File().Rules, "L....l")
	s.Turn(s.Move(0, 1, 0), s.Strike(1, 0))
	stage.Equal(t, "a shot waiting for one that steps into range", s.Unit(0).Health, 180)
}

func TestHQ(t *testing.T) {
	s := stage.Draw(t, File().Rules, "h..LL ..... .....")
	s.Unit(0).Money = 300
	var orders []world.Order
	for _, cell := range []board.Cell{1, 2, 5, 6, 7, 10} {
		orders = append(orders, rules.BuildOrder(0, 0, cell))
	}
	legal, refused := s.Rules.Legal(s.World(), 0, orders)
	stage.Equal(t, "builds refused, of six", refused, 1)
	s.Turn(legal...)
	s.Play(4)
	stage.Equal(t, "mana after five builds and five rounds", s.Unit(0).Money, 300-5*45+15)
	stage.Equal(t, "health inside and outside the aura", [2]int32{s.Unit(1).Health, s.Unit(2).Health}, [2]int32{180, 200})
}

func TestScreen(t *testing.T) {
	s := stage.Draw(t, File().Rules, "hll..L..L ..#.H....")
	s.Unit(0).Money, s.Unit(3).Health = 45, 20
	s.Refuses(map[string][]world.Order{
		"":            {s.Move(1, 1, 1), stage.Then(s.Move(2, 1, 0), s.Strike(2, 3))},
		"cannot hurt": {s.Strike(2, 5)},
		"dead":        {s.Strike(1, 3), s.Strike(2, 3)},
		"range":       {s.Strike(2, 4)},
		"blocked":     {s.Move(1, 2, 1)},
		"on the cell": {rules.BuildOrder(0, 0, 10), s.Move(1, 1, 1)},
		"cooling":     {stage.Then(s.Move(2, 3, 0), s.Move(2, 4, 0))},
		"builder's":   {rules.BuildOrder(0, 0, 4)},
	})
}

// Whatever Screen passes must happen, when the enemy is not in the way.
func TestLegalOrdersSucceed(t *testing.T) {
	dice := search.NewRand(1, 0)
	for range 500 {
		s := stage.Draw(t, File().Rules, "lll.# l.lll ll#l. ..... L....")
		w := s.World()
		var orders []world.Order
		for _, unit := range w.UnitsOf(0) {
			move := world.MoveTo(unit, w.Board.Around(w.Units[unit].Cell)[dice.IntN(w.Board.Ways)])
			orders = append(orders, [...]world.Order{move, stage.Then(move, s.Strike(unit, 10)), s.Strike(unit, 10)}[dice.IntN(3)])
		}
		legal, _ := s.Rules.Legal(w, 0, orders)
		s.Turn(legal...)
		health := int32(200)
		for _, o := range legal {
			if move := o.Find(world.Move); move != nil && s.Unit(o.Unit).Cell != move.Cell {
				t.Fatalf("unit %d did not move, among %v", o.Unit, legal)
			}
			if o.Find(world.Strike) != nil {
				health -= 20
			}
		}
		stage.Equal(t, "the target's health", s.Unit(10).Health, health)
	}
}

func TestFogAndRanking(t *testing.T) {
	s := stage.Draw(t, File().Rules, "l...L....L")
	s.Turn(s.Strike(1, 0))
	seen := s.Observe(0).GetUnits()
	if len(seen) != 2 || !proto.Equal(seen[1], &api.Unit{Id: new(int32(1)), Side: 1, Type: "launcher", X: 4}) {
		t.Errorf("side 0 sees %v, want only the near enemy, without its counters", seen)
	}
	stage.Equal(t, "by health", fmt.Sprint(s.Result().Ranks), "[1 0]")
	s.World().Sides[0].Kills = 1
	stage.Equal(t, "by kills", fmt.Sprint(s.Play(600).Result().Turns, s.Result().Ranks), "500 [0 1]")
}
