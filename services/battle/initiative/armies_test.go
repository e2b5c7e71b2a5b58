package initiative

import (
	"testing"

	"github.com/turnmesh/turnmesh/pkg/games/heroes"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

func referee(t testing.TB, text string, seed uint64) *heroes.Referee {
	t.Helper()
	armies, err := heroes.ParseArmies(text)
	if err != nil {
		t.Fatal(err)
	}
	r, err := heroes.NewReferee(armies, seed)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func battleOf(t testing.TB, r *heroes.Referee) *rules.Battle {
	t.Helper()
	b, err := r.Rules.NewBattle(r.World())
	if err != nil {
		t.Fatal(err)
	}
	return b
}

// randomBattles gives battles between two different random armies of at least so many stacks each.
func randomBattles(t testing.TB, n, stacks int, mirrored bool) (battles []*rules.Battle) {
	t.Helper()
	for seed := uint64(0); len(battles) < n; seed++ {
		armies := heroes.RandomArmies(seed)
		if !mirrored {
			armies.Armies[1] = heroes.RandomArmies(^seed).Armies[1]
		}
		r, err := heroes.NewReferee(armies, seed)
		if err != nil {
			t.Fatal(err)
		}
		if b := battleOf(t, r); min(b.Sides[0].Len(), b.Sides[1].Len()) >= stacks {
			battles = append(battles, b)
		}
	}
	return battles
}

// BenchmarkPlayout fights whole battles of five stacks against the same five, by the quick rule.
func BenchmarkPlayout(b *testing.B) {
	battles := randomBattles(b, 64, heroes.Slots, true)
	fitted := make([]*tactics, len(battles))
	for i, battle := range battles {
		fitted[i] = newTactics(battle, tuned)
	}
	battle, dice, turns := new(rules.Battle), new(luck), int32(0)
	b.ReportAllocs()
	for n := 0; b.Loop(); n++ {
		i := n / 256 % len(battles)
		*battle = *battles[i]
		dice.deal(1, n)
		fitted[i].playOut(battle, dice, &style{})
		turns += battle.Turn - 1
	}
	b.ReportMetric(float64(turns)/float64(b.N), "turns/op")
}
