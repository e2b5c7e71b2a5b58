package heroes

import (
	"flag"
	"math"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
)

var battles = flag.Int("battles", 0, "how many battles of auto against itself to check the odds on")

// fifths compares forecasts with results, in each fifth of the range.
type fifths [5]struct{ n, given, won float64 }

func (f *fifths) add(given float64, won bool) {
	fifth := &f[min(int(given*5), 4)]
	fifth.n++
	fifth.given += given
	if won {
		fifth.won++
	}
}

func (f *fifths) check(t *testing.T) {
	t.Helper()
	for _, fifth := range f {
		given, won := 100*fifth.given/fifth.n, 100*fifth.won/fifth.n
		if t.Logf("%4.0f forecasts: given %4.1f%%, won %4.1f%%", fifth.n, given, won); !(math.Abs(given-won) <= 10) {
			t.Error("that is more than 10 points out")
		}
	}
}

func oddsOf(t testing.TB, mesh *client.Client, layout *api.Board, seen *api.Observation, trials int32) *api.OddsResponse {
	t.Helper()
	request := &api.OddsRequest{Rules: File().Rules.Spec, Board: layout, Observation: seen, Trials: trials}
	odds, err := api.NewBattleServiceClient(mesh.Conn()).Odds(t.Context(), request)
	if err != nil {
		t.Fatal(err)
	}
	return odds
}

func TestOddsAreCalibratedOnRecordedBattles(t *testing.T) {
	var tally fifths
	mesh := testmesh.Client(t)
	for _, recorded := range recordings(t) {
		layout, start, _ := recorded.armies(t).Deploy()
		// Each battle counts for both sides, as there are few.
		odds := oddsOf(t, mesh, layout, start, 64)
		tally.add(odds.GetWin(), recorded.Winner == 0)
		tally.add(1-odds.GetWin()-odds.GetDraw(), recorded.Winner == 1)
	}
	tally.check(t)
}

// unevenArmies pits two different random armies of about the same price against each other.
func unevenArmies(seed uint64) *Armies {
	price := func(army []*Troop) (gold float64) {
		for _, troop := range army {
			if troop != nil {
				unitType, _ := troop.check()
				gold += float64(troop.Count * File().Rules.Units[unitType].Cost)
			}
		}
		return gold
	}
	armies, other := RandomArmies(seed), RandomArmies(^seed).Armies[1]
	scale := price(armies.Armies[0]) / price(other)
	for _, troop := range other {
		if troop != nil {
			troop.Count = int32(math.Ceil(float64(troop.Count) * scale))
		}
	}
	armies.Armies[1] = other
	return armies
}

func TestOddsAreCalibratedOnSelfPlay(t *testing.T) {
	if *battles == 0 {
		t.Skip("a measurement; ask for it with -battles 1000")
	}
	var tally fifths
	mesh := testmesh.Client(t)
	for seed, played := uint64(0), 0; played < *battles; seed++ {
		armies := unevenArmies(seed)
		layout, start, _ := armies.Deploy()
		odds := oddsOf(t, mesh, layout, start, 0)
		if sure := odds.GetWin() == 0 || odds.GetWin() == 1; sure && seed%8 != 0 {
			continue // most pairings are lopsided, and would leave the middle of the range empty
		}
		referee, err := NewReferee(armies, seed)
		if err != nil {
			t.Fatal(err)
		}
		auto := stage.Opener(t, mesh, "auto", 150, seed)
		stage.Finish(t, referee, nil, auto, auto)
		tally.add(odds.GetWin(), referee.Result().Ranks[1] > 0)
		played++
	}
	tally.check(t)
}
