package initiative

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// inventGame makes up a game of turns by speed: any board, and any mix of traits.
func inventGame(t *testing.T, dice *rand.Rand) *games.FileReferee {
	t.Helper()
	sometimes := func() bool { return dice.IntN(4) == 0 }
	spec := &api.Rules{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: dice.IntN(2) == 0},
		Phases: []*api.Phase{{Mechanism: &api.Phase_Initiative{Initiative: &api.Initiative{
			Waiting: sometimes(), Morale: &api.Morale{ExtraTurnIn: 8, LostTurnIn: 8},
		}}}},
	}
	if dice.IntN(2) == 0 {
		spec.Topology = &api.Topology{Shape: api.Shape_SHAPE_HEXES, Stagger: api.Stagger(dice.IntN(5))}
	}
	layout := &api.Board{Width: 6 + dice.Int32N(11), Height: 4 + dice.Int32N(13)}
	layout.Cells = make([]byte, layout.GetWidth()*layout.GetHeight())
	start := new(api.Observation)
	for i := range 2 + dice.Int32N(7) {
		weapon := &api.Weapon{
			Damage: 2, DamageMax: 2 + dice.Int32N(9), Blows: dice.Int32N(3), Retaliations: dice.Int32N(4) - 1,
			Unanswered: sometimes(), Pierces: sometimes(), Sweeps: sometimes(),
		}
		if sometimes() {
			weapon.Drain = &api.Drain{Own: 0.5, Grows: sometimes()}
		}
		if dice.IntN(3) == 0 {
			weapon.Range = [...]*api.Radius{{Steps: 3}, {Squared: 18}, {Steps: 40}}[dice.IntN(3)]
			weapon.Falloff = &api.Falloff{Beyond: &api.Radius{Steps: 2}, Factor: 0.5}
			weapon.Missile = &api.Missile{Shots: dice.Int32N(4), Volley: dice.Int32N(3), Splashes: sometimes(), OnTheMove: dice.IntN(2) == 0, CloseFactor: 0.5}
		}
		kind := &api.UnitType{
			Name: strconv.Itoa(int(i)), Health: 5 + dice.Int32N(20), Speed: 1 + dice.Int32N(5), Steps: dice.Int32N(4), Weapon: weapon,
			Flies: sometimes(), Wide: sometimes() && spec.GetTopology().GetStagger() < api.Stagger_STAGGER_ODD_COLUMNS_DOWN,
		}
		spec.UnitTypes = append(spec.UnitTypes, kind)
		start.Units = append(start.Units, &api.Unit{
			Type: kind.GetName(), Side: i % 2, X: 1 + i%2*(layout.GetWidth()-3), Y: i / 2, Count: 1 + dice.Int32N(20), Morale: dice.Int32N(3) - 1,
		})
		layout.Cells[(1+dice.Int32N(layout.GetHeight()-1))*layout.GetWidth()+layout.GetWidth()/2-1] = 1
	}
	r, err := rules.New(spec)
	if err != nil {
		t.Fatal(err)
	}
	referee, err := games.NewFileReferee(r, layout, start, dice.Uint64())
	if err != nil {
		t.Fatal(err)
	}
	return referee
}

func searchOf(r *rules.Rules, b *rules.Battle, seed uint64) *lane {
	p := doctrine.Tree.Params.(doctrine.TreeParams)
	return newLane(b, newTactics(b, tuned), newStakes(r, b, b.Fighters[b.Active].Side, &p), &p, false, seed)
}

func TestEveryOptionIsLegalAndForecastInAnyGame(t *testing.T) {
	for seed := range uint64(150) {
		dice := rand.New(rand.NewPCG(seed, 0))
		referee := inventGame(t, dice)
		r, w := referee.Rules, referee.World()
		for turn := 0; turn < 40 && !r.Over(w); turn++ {
			b, err := r.NewBattle(w)
			if err != nil {
				t.Fatalf("game %d: %v", seed, err)
			}
			options := (&lister{tactics: newTactics(b, tuned)}).list(b, 0, false)
			for _, o := range options {
				checkAct(t, seed, b, o.Act)
			}
			referee.Stepper.Step(w, []world.Order{b.Order(options[dice.IntN(min(len(options), 3))].Act)}, referee.Dice)
		}
	}
}

func checkAct(t *testing.T, seed uint64, b *rules.Battle, a rules.Act) {
	t.Helper()
	order := b.Order(a)
	if read, err := b.Read(&order); err != nil || read != a && a.Deed != rules.Skip {
		t.Fatalf("game %d: %+v was read as %+v (%v)", seed, a, read, err)
	}
	f := &b.Fighters[b.Active]
	if !a.Attacks() || f.Pierces || f.Sweeps || f.Splashes || a.Deed == rules.Shoot && a.To != b.Stacks[f.Index].At {
		return
	}
	target, after := &b.Fighters[a.Target], *b
	trade := b.Exchange(f, target, a.Deed)
	after.Play(a, rules.Average{})
	if !target.Pierces && !target.Sweeps && (after.Stacks[f.Index].Health != trade.Own.Health || after.Stacks[a.Target].Health != trade.Other.Health) {
		t.Fatalf("game %d: %+v was forecast as %+v, but left %+v and %+v", seed, a, trade, after.Stacks[f.Index], after.Stacks[a.Target])
	}
}

// A node's acts are listed under one roll of the dice and played under others.
func TestTheTreeNeverPlaysOntoAnotherUnit(t *testing.T) {
	for seed := range uint64(40) {
		referee := inventGame(t, rand.New(rand.NewPCG(seed, 1)))
		b, _ := referee.Rules.NewBattle(referee.World())
		s := searchOf(referee.Rules, b, seed)
		s.expand = 1
		for range 150 {
			s.step()
			cells := 0
			for i := range s.battle.Alive.All {
				cells += s.battle.BodyOf(&b.Fighters[i]).Len()
			}
			if held := s.battle.Held[0].Or(s.battle.Held[1]); held.And(b.Open).Len() != cells {
				t.Fatalf("game %d: %d cells' worth of units stand on %d", seed, cells, held.Len())
			}
		}
		s.release()
	}
}

func TestSearchRepeatsAndDoesNotAllocate(t *testing.T) {
	r := referee(t, "armies: [[[ghost, 9], [elf, 9], [wolf, 9]], [[lich, 5], [hydra, 3], [peasant, 50]]]", 1)
	var totals [2]float64
	for run := range totals {
		s := searchOf(r.Rules, battleOf(t, r), 7)
		if allocs := testing.AllocsPerRun(1, func() {
			for range 300 {
				s.step()
			}
		}); allocs > 0 {
			t.Errorf("300 iterations made %v allocations", allocs)
		}
		totals[run] = s.leader.total
		s.release()
	}
	if totals[0] != totals[1] {
		t.Errorf("one seed gave %v and then %v", totals[0], totals[1])
	}
}

func TestRareEventsComeUpAsOftenAsTheyShould(t *testing.T) {
	var l luck
	lost := 0
	for n := range 10 * block {
		if l.deal(3, n); l.Happens(rules.LostTurn, new(rules.Fighter), 1.0/block) {
			lost++
		}
	}
	if lost != 10 {
		t.Errorf("it came up %d times in 10 blocks", lost)
	}
}
