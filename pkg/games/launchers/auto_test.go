package launchers

import (
	"fmt"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/games"
)

func TestFirstStrike(t *testing.T) {
	s := lane(t, "auto", "l....L", "l")
	stage.Equal(t, "reason", stage.OrderOf(s.Turn(), 0).GetReason(), "step in for the first strike")
	stage.Equal(t, "the enemy's health", s.Unit(1).Health, 180)
}

func TestHoldsBackWhenOutnumbered(t *testing.T) {
	for _, iterations := range []int64{0, 100} {
		s := lane(t, "auto", "...............LL", "........l......LL", "........l......L").Seat(0, "auto", iterations).Play(12)
		for _, unit := range s.World().UnitsOf(0) {
			if u := s.World().Units[unit]; u.Health < 200 {
				t.Errorf("with %d iterations, unit %d went in and has %d health", iterations, u.ID, u.Health)
			}
		}
		stage.Equal(t, "units", len(s.World().UnitsOf(0)), 2)
	}
}

func TestWinsAnEvenFight(t *testing.T) {
	rows := strings.Repeat("..........l......L.......... ", 5)
	margin := strings.Repeat(strings.Repeat(".", 28)+" ", 4)
	s := stage.Draw(t, File().Rules, margin+rows+margin).Seat(0, "auto", 100).Seat(1, "lone", 0).Play(60)
	if sides := s.World().Sides; sides[0].Kills < sides[1].Kills+2 {
		t.Errorf("kills are %d to %d, want a clear lead", sides[0].Kills, sides[1].Kills)
	}
}

func TestABesetBuilderSavesUp(t *testing.T) {
	for mana, want := range map[int32]int{90: 0, 225: 5} {
		s := stage.Draw(t, File().Rules, "....L h...L ....L").Seat(0, "auto", 0)
		s.Unit(1).Money = mana
		stage.Equal(t, fmt.Sprint("builds with ", mana, " mana"), len(s.Turn().GetOrders()), want)
	}
}

func TestAutoBeatsBuddy(t *testing.T) {
	for seat := range 2 {
		referee, err := Game{}.NewReferee(games.Setup{Seed: 3})
		stage.Must(t, err)
		s := stage.New(t, File().Rules, referee).Seat(seat, "auto", 0).Seat(1-seat, "buddy", 0).Play(200)
		stage.Equal(t, "buddy's rank", s.Result().Ranks[1-seat], 1)
	}
}
