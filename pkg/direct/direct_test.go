package direct_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// A wall with one gap, and a pen in the far corner for an enemy that is to stay out of things.
const yard = `
rules:
  topology: {shape: SHAPE_SQUARES}
  unit_types:
    - {name: foot, cost: 2, %[1]s}
    - {name: horse, cost: 3, tags: [beast], %[1]s}
    - {name: keep, immobile: true, health: 50, %[2]s}
  site_types: [name: flag]
  phases: [%[3]s]
board:
  rows:
    - "......#.........#."
    - "......#.........##"
    - "......#..........."
    - "......#..........."
    - "......#..........."
    - "......#..........."
    - ".................."
start:
  units: [{id: 99, side: 1, type: keep, x: 17}, UNITS]
  sides: [{SIDE}]
`

// kind is a way of taking turns on a grid.
type kind struct {
	name, traits, builder, phases string
	strikes                       bool
}

const (
	armed   = "health: 12, weapon: {damage: 2}"
	builder = "builder: {types: [foot, horse], range: {steps: 2}}"
)

var kinds = []kind{
	{"by numbers", "", "", "move: {collision: COLLISION_KILLS}, outnumber: {range: {steps: 1}}, capture: {}", false},
	{"strike or move", armed, builder, "strike: {instead_of_move: true}, move: {collision: COLLISION_BLOCKS}, build: {}, capture: {}", true},
	{"one by one", armed, builder, "one_by_one: {move: true, build: true, strike: {}}, capture: {}", true},
	{"by sides", "steps: 3, " + armed, builder, "side_turn: {build: true, strike: {}}, capture: {}", true},
	{"by speed", "speed: 3, " + armed, "", "initiative: {}", true},
}

func (k kind) file(t testing.TB, units, side string, changes ...string) *games.File {
	t.Helper()
	text := fmt.Sprintf(yard, k.traits, k.builder, k.phases)
	if k.name == "by speed" { // its boards are at most 16 cells wide
		text = strings.NewReplacer(`#.........#`, `#.......#`, `..........."`, `........."`, "x: 17", "x: 15").Replace(text)
	}
	return stage.Vary(t, text, append([]string{"UNITS", units, "SIDE", side}, changes...)...)
}

// inEachKind runs a test for every kind of turn, with search off and on.
func inEachKind(t *testing.T, test func(t *testing.T, k kind, play func(units, side string, changes ...string) *stage.Stage)) {
	t.Helper()
	for _, k := range kinds {
		for _, iterations := range []int64{0, 16} {
			t.Run(fmt.Sprint(k.name, "/", iterations), func(t *testing.T) {
				t.Parallel()
				test(t, k, func(units, side string, changes ...string) *stage.Stage {
					return stage.Open(t, k.file(t, units, side, changes...)).Seat(0, "auto", iterations)
				})
			})
		}
	}
}

type player = func(units, side string, changes ...string) *stage.Stage

// patience is enough turns for anything here, even where one unit acts in each.
const patience = 90

func steps(s *stage.Stage, id int32, x, y int32) int32 {
	b := s.World().Board
	return b.Steps(s.Unit(id).Cell, b.At(x, y))
}

func TestAUnitGoesWhereItIsToldByAShortestWayAndStays(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s, walked := play("{id: 1, type: foot, x: 9, y: 0, directive: {go_to: {x: 3, y: 0}}}", ""), int32(0)
		for range patience {
			from := s.At(1)
			s.Turn()
			walked += steps(s, 1, from[0], from[1])
		}
		stage.Equal(t, "where it ends", s.At(1), [2]int32{3, 0})
		if walked > 18 { // a move of several cells round a corner spans fewer
			t.Errorf("it walked %d cells, but the way is 18", walked)
		}
	})
}

func TestAMarchKeepsStraightWhereThereAreDiagonals(t *testing.T) {
	const sent = "{id: 1, type: foot, x: 7, y: 3, directive: {go_to: {x: 15, y: 3}}}"
	for _, cooldown := range []string{"", ", diagonal_cooldown: 2"} {
		for _, units := range []string{sent, sent + ", {id: 2, type: foot, x: 0, y: 0, directive: {go_to: {x: 15, y: 3}}}"} {
			s := stage.Open(t, kinds[1].file(t, units, "", "SQUARES", "SQUARES, diagonals: true", "cost: 2", "cost: 2"+cooldown)).Seat(0, "auto", 0)
			for x := int32(8); x <= 15; x++ {
				stage.Equal(t, "where it is", s.Play(1).At(1), [2]int32{x, 3})
			}
		}
	}
}

func TestAWideUnitGoesRoundAHoleThatItDoesNotFit(t *testing.T) {
	units := "{id: 1, type: foot, x: 10, y: 1, directive: {go_to: {x: 10, y: 5}}}"
	for _, x := range []int{7, 8, 9, 11, 12, 13} {
		units += fmt.Sprintf(", {id: %d, type: keep, x: %[1]d, y: 3}", x)
	}
	s := stage.Open(t, kinds[4].file(t, units, "", "cost: 2", "cost: 2, wide: true")).Seat(0, "auto", 0).Play(patience)
	stage.Equal(t, "where it ends", s.At(1), [2]int32{10, 5})
}

func TestAMarchGoesRoundAUnitThatIsHandsOff(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 8, y: 3, directive: {go_to: {x: 14, y: 3}}}, {id: 2, type: foot, x: 11, y: 3, directive: {hands_off: true}}", "")
		for range patience {
			if order := stage.OrderOf(s.Turn(), 2); order != nil {
				t.Fatalf("the unit that is hands off was ordered: %v", order)
			}
		}
		stage.Equal(t, "where it ends", s.At(1), [2]int32{14, 3})
	})
}

func TestACrowdGathersRoundOnePlace(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		var units []string
		for id := range 5 {
			units = append(units, fmt.Sprintf("{id: %d, type: foot, x: %d, y: 6, directive: {go_to: {x: 2, y: 2}}}", id, 8+id))
		}
		s := play(strings.Join(units, ", "), "").Play(2 * patience)
		for id := range int32(len(units)) {
			if s.Unit(id).Health == 0 || steps(s, id, 2, 2) > 2 {
				t.Errorf("unit %d is at %v with health %d", id, s.At(id), s.Unit(id).Health)
			}
		}
	})
}

func TestAUnitGetsAsNearAsItCanToAPlaceOutOfReach(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 1, y: 1, directive: {go_to: {x: 6, y: 1}}}", "").Play(patience)
		stage.Equal(t, "steps from the wall", steps(s, 1, 6, 1), 1)
	})
}

func TestAUnitGoesRoundWallsToGetNearAPlaceThatIsSealedOff(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 9, y: 0, directive: {go_to: {x: 0, y: 0}}}", "",
			"rows:\n    - \"..", "rows:\n    - \".#", "#.\"\n    - \".", "#.\"\n    - \"#").Play(patience)
		stage.Equal(t, "where it ends", s.At(1), [2]int32{1, 1})
	})
}

func TestAUnitComesBackToItsRangeAndKeepsToIt(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 9, y: 6, directive: {stay_near: {x: 2, y: 4, range: {steps: 2}}}}, {id: 2, side: 1, type: foot, x: 12, y: 3}", "")
		back := false
		for range patience {
			s.Turn()
			if within := steps(s, 1, 2, 4) <= 2; back && !within {
				t.Fatalf("it strayed to %v", s.At(1))
			} else {
				back = within
			}
		}
		stage.Equal(t, "it came back", back, true)
	})
}

func TestAUnitTakesTheSitesInItsRangeAndLeavesTheRestToOthers(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		if k.name == "by speed" {
			t.Skip("sites never change hands")
		}
		s := play("{id: 1, type: foot, x: 11, y: 3, directive: {stay_near: {x: 13, y: 3, range: {steps: 2}}}}, {id: 2, type: foot, x: 0, y: 0}", "",
			"  sides:", "  sites: [{x: 10, y: 3}, {x: 15, y: 3}]\n  sides:", "x: 17}", "x: 17}, {id: 3, type: keep, x: 14, y: 6}").Play(patience)
		for _, site := range s.World().Sites {
			stage.Equal(t, "the owner of a site", site.Side, 0)
		}
	})
}

func TestAGuardKeepsUpWithItsWard(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		s := play("{id: 1, type: foot, x: 12, y: 1, directive: {go_to: {x: 1, y: 1}}}, {id: 2, type: foot, x: 11, y: 1, directive: {guard: {unit: 1}}}", "")
		allowed := map[bool]int32{true: 2, false: 5}[k.name == "by sides"] // there it moves after its ward
		for range patience {
			if s.Turn(); steps(s, 2, s.At(1)[0], s.At(1)[1]) > allowed {
				t.Fatalf("the ward is at %v, but its guard at %v", s.At(1), s.At(2))
			}
		}
		stage.Equal(t, "where the ward ends", s.At(1), [2]int32{1, 1})
	})
}

func TestAnEscortThatHasFallenBehindStillMovesAfterItsWard(t *testing.T) {
	const units = "{id: 1, type: foot, x: 3, y: 6}, {id: 2, type: horse, x: 0, y: 6, directive: {guard: {unit: 1}}}, {id: 3, side: 1, type: keep, x: 17, y: 6}"
	s := stage.Open(t, kinds[3].file(t, units, "", "tags: [beast], steps: 3", "steps: 6")).Seat(0, "auto", 0).Play(1)
	stage.Equal(t, "where the ward is", s.At(1), [2]int32{6, 6})
	stage.Equal(t, "where its escort is", s.At(2), [2]int32{5, 6})
}

func TestGuardsMeetAnIntruderAndLeaveOthersAlone(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		const guard = "type: foot, directive: {guard: {x: 9, y: 3, range: {steps: 4}}}"
		s := play("{id: 1, x: 8, y: 2, "+guard+"}, {id: 2, x: 8, y: 4, "+guard+"}, {id: 3, side: 1, type: foot, x: 12, y: 3}, {id: 4, side: 1, type: foot}", "").Play(patience)
		stage.Equal(t, "the intruder's health", s.Unit(3).Health, 0)
		stage.Equal(t, "the far enemy's health", s.Unit(4).Health, s.Rules.Units[0].Health)
		for _, id := range []int32{1, 2} {
			if s.Unit(id).Health == 0 || steps(s, id, 9, 3) > 2 {
				t.Errorf("guard %d did not go back to its post, but is at %v", id, s.At(id))
			}
		}
	})
}

func TestThePreferredTargetIsStruckFirst(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		if !k.strikes {
			t.Skip("nobody strikes")
		}
		const enemies = "{id: 2, side: 1, type: horse, x: 11, y: 3, health: 2}, {id: 3, side: 1, type: foot, x: 9, y: 3}"
		for _, want := range []int32{2, 3} {
			s := play(fmt.Sprintf("{id: 1, type: foot, x: 10, y: 3, count: 3, directive: {prefer_target: %d}}, %s", want, enemies), "", "{id: 99, side: 1, type: keep, ", "{id: 99, type: keep, ")
			actions := stage.OrderOf(s.Turn(), 1).GetActions()
			i := slices.IndexFunc(actions, func(a *api.Action) bool { return a.GetStrike() != nil })
			if i < 0 || actions[i].GetStrike().GetTarget() != want {
				t.Errorf("the actions are %v, want a strike at %d", actions, want)
			}
		}
	})
}

func TestAUnitSentAfterAnEnemyHuntsItDown(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		if !k.strikes {
			t.Skip("a lone unit would die with it")
		}
		s := play("{id: 1, type: foot, x: 10, y: 3, directive: {go_to: {unit: 3}}}, {id: 2, side: 1, type: foot, x: 13, y: 3}, {id: 3, side: 1, type: foot, health: 4}", "")
		for turn := 0; turn < patience && s.Unit(3).Health > 0; turn++ {
			s.Turn()
		}
		stage.Equal(t, "the quarry's health", s.Unit(3).Health, 0)
		stage.Equal(t, "the nearer enemy's health", s.Unit(2).Health, 12)
	})
}

func TestAHunterStrikesItsQuarryFirstFromWhereItsWeaponReaches(t *testing.T) {
	const units = "{id: 1, type: foot, x: 8, y: 3, directive: {go_to: {unit: 3}}}, {id: 2, side: 1, type: horse, x: 13, y: 4, health: 2}, {id: 3, side: 1, type: foot, x: 14, y: 3}"
	for i, weapon := range []string{"", ", min_range: 2, stands: true"} {
		s := stage.Open(t, kinds[1+2*i].file(t, units, "", "{damage: 2}", "{damage: 2, range: {steps: 3}"+weapon+"}")).Seat(0, "auto", 0).Play(4)
		stage.Equal(t, "where it is", s.At(1), [2]int32{11, 3})
		stage.Equal(t, "the quarry's health", s.Unit(3).Health, 10)
	}
}

func TestAGuardDoesNotGoLookingForItsPreferredTarget(t *testing.T) {
	const units = "{id: 1, type: foot, x: 11, y: 3, directive: {guard: {x: 11, y: 3}, prefer_target: 3}}, {id: 2, side: 1, type: foot, x: 14, y: 3}, {id: 3, side: 1, type: foot, y: 6}"
	s := stage.Open(t, kinds[3].file(t, units, "")).Seat(0, "auto", 0).Play(12)
	stage.Equal(t, "the intruder's health", s.Unit(2).Health, 0)
}

func TestAMarchGoesRoundBannedCells(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 8, y: 3, directive: {go_to: {x: 14, y: 3}}}", "")
		for range 20 {
			if s.ToAct()[0] != 0 {
				s.Step(nil)
				continue
			}
			seen := s.Observe(0)
			seen.GetUnits()[1].Ban = &api.Ban{Cells: []*api.Position{{X: 9, Y: 3}, {X: 10, Y: 3}, {X: 11, Y: 3}}}
			s.Step([][]*api.Order{s.Ask(0, seen).GetOrders()})
			if at := s.At(1); at[1] == 3 && at[0] >= 9 && at[0] <= 11 {
				t.Fatalf("it stopped on the banned cell %v", at)
			}
		}
		stage.Equal(t, "where it ends", s.At(1), [2]int32{14, 3})
	})
}

func TestAMarcherStrikesInPassingWhereItCanDoBoth(t *testing.T) {
	s := stage.Open(t, kinds[2].file(t, "{id: 1, type: foot, x: 10, y: 3, directive: {go_to: {x: 10, y: 6}}}, {id: 2, side: 1, type: foot, x: 11, y: 3}", "")).Seat(0, "auto", 0)
	order := stage.OrderOf(s.Turn(), 1)
	stage.Equal(t, "where it is", s.At(1), [2]int32{10, 4})
	stage.Equal(t, "the enemy's health", s.Unit(2).Health, 10)
	stage.Equal(t, "the reason", order.GetEngine()+": "+order.GetReason(), "gateway: go where it was directed")
}

func TestReservedMoneyIsKeptAndBannedTypesAreNotBuilt(t *testing.T) {
	inEachKind(t, func(t *testing.T, k kind, play player) {
		if k.builder == "" {
			t.Skip("nobody builds")
		}
		for banned, want := range map[string]int32{"foot": 1, "beast": 0} {
			s := play("{id: 1, type: keep, x: 2, y: 2}", "money: 23, reserved_money: 11, banned_builds: ["+banned+"]").Play(12)
			stage.Equal(t, "the money left", s.World().Sides[0].Money, 11)
			if slices.ContainsFunc(s.World().Units, func(u world.Unit) bool { return u.ID > 99 && u.Type != want }) {
				t.Errorf("%s is banned, but there are %v", banned, s.World().Units)
			}
		}
	})
}

func TestOffersGiveWayToDirectives(t *testing.T) {
	s := stage.Open(t, kinds[2].file(t, "{id: 1, type: foot, directive: {hands_off: true}}, {id: 2, type: foot, x: 2, directive: {go_to: {x: 4}}}", "money: 5, reserved_money: 3")).Seat(0, "auto", 0)
	seen := s.Observe(0)
	seen.Offers = []*api.Offer{{Name: "dear", Value: 900, Cost: 3}, {Name: "cheap", Value: 1, Cost: 2}}
	for _, unit := range seen.GetUnits()[1:] {
		unit.Offers = []*api.Offer{{Name: "rest", Value: 900}}
	}
	var taken []string
	for _, order := range s.Ask(0, seen).GetOrders() {
		taken = append(taken, order.GetOffer())
	}
	stage.Equal(t, "the offers of the orders", strings.Join(taken, ","), "cheap,")
}

func TestDirectivesHoldWithEveryEngineOff(t *testing.T) {
	off := &api.Policy{Off: true}
	for _, k := range kinds {
		s := stage.Open(t, k.file(t, "{id: 1, type: foot, x: 9, y: 0, directive: {go_to: {x: 3, y: 0}}}", ""))
		s.SeatDoctrine(0, &api.Doctrine{Planner: off, Pathing: off, Battle: off}, 0).Play(patience)
		stage.Equal(t, "where it ends, "+k.name, s.At(1), [2]int32{3, 0})
	}
}

func TestWithNoTimeToFindWaysUnitsHeadStraightAndTheAnswerIsDegraded(t *testing.T) {
	file := kinds[0].file(t, "{id: 1, type: foot, x: 8, y: 0, directive: {go_to: {x: 3, y: 0}}}", "")
	conn := api.NewGatewayServiceClient(testmesh.Start(t).Conn())
	off := &api.Policy{Off: true}
	for deadline, want := range map[time.Duration]string{time.Minute: "8 1 false", time.Nanosecond: "7 0 true"} {
		out, err := conn.Decide(t.Context(), &api.DecideRequest{
			Match: &api.Match{Rules: file.Spec.GetRules(), Board: file.Spec.GetBoard(), Doctrine: &api.Doctrine{Planner: off, Pathing: off, Battle: off}},
			Turn:  &api.Turn{Observation: file.Spec.GetStart(), Budget: &api.Budget{Deadline: durationpb.New(deadline)}},
		})
		stage.Must(t, err)
		to := out.GetAnswer().GetOrders()[0].GetActions()[0].GetMove()
		stage.Equal(t, "the step, and whether it is degraded", fmt.Sprint(to.GetX(), to.GetY(), out.GetAnswer().GetDegraded()), want)
	}
}

func TestAUnitIsLedToTheOpenSideOfAPlaceThatItCannotEnter(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		s := play("{id: 1, type: foot, x: 1, y: 1, directive: {go_to: {x: 4, y: 1, range: {steps: 1}}}}, "+
			"{id: 2, type: keep, x: 4, y: 1}, {id: 3, type: keep, x: 2, y: 1}, {id: 4, type: keep, x: 3, y: 0}, {id: 5, type: keep, x: 3, y: 2}", "")
		s.Play(patience)
		stage.Equal(t, "its steps from the place", steps(s, 1, 4, 1), 1)
	})
}

// banning is a referee that shows the unit with id 1 a ban in every turn.
type banning struct {
	games.Referee
	ban *api.Ban
}

func (b banning) Observe(side int) *api.Observation {
	seen := b.Referee.Observe(side)
	for _, u := range seen.GetUnits() {
		if u.GetId() == 1 {
			u.Ban = b.ban
		}
	}
	return seen
}

func TestAUnitGoesRoundOthersToAPlaceThatItCannotReach(t *testing.T) {
	const units = "{id: 1, type: foot, x: 8, y: 3, directive: {go_to: {x: 14, y: 3}}}, {id: 2, type: foot, x: 11, y: 3, directive: {hands_off: true}}"
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		for want, cells := range map[int32][]*api.Position{
			1: {{X: 14, Y: 3}},
			2: {{X: 13, Y: 3}, {X: 15, Y: 3}, {X: 14, Y: 2}, {X: 14, Y: 4}},
		} {
			s := play(units, "")
			s.Referee = banning{s.Referee, &api.Ban{Cells: cells}}
			if got := steps(s.Play(patience), 1, 14, 3); got > want {
				t.Errorf("banned from %v, it ends at %v", cells, s.At(1))
			}
		}
	})
}

func TestADirectiveLapsesWithTheUnitThatItNames(t *testing.T) {
	inEachKind(t, func(t *testing.T, _ kind, play player) {
		const units = "{id: 1, type: foot, x: 8, y: 3, DIRECTIVE}, {id: 2, side: 1, type: foot, x: 13, y: 3}"
		free, lapsed := play(units, "", "DIRECTIVE", "").Play(3), play(units, "", "DIRECTIVE", "directive: {guard: {unit: 44}, prefer_target: 45}").Play(3)
		stage.Equal(t, "where it is", lapsed.At(1), free.At(1))
	})
}

func TestMistakesAreNamed(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"go_to: {x: 40}"}:               "directive.go_to.x: 40 is off the board",
		{"guard: {unit: 1}"}:             "directive.guard.unit: 1 is the unit itself",
		{"guard: {unit: 2, x: 1}"}:       "give a unit or a place, not both",
		{"stay_near: {x: 1}"}:            "directive.stay_near.range: say how far",
		{"go_to: {range: {steps: 500}}"}: "directive.go_to.range.steps",
		{"prefer_target: 2"}:             "unit 2 is not an enemy",
		{"", "reserved_money: -1"}:       "sides[0].reserved_money",
		{"", "banned_builds: [dragon]"}:  `sides[0].banned_builds: "dragon"`,
	} {
		_, err := kinds[1].file(t, "{id: 1, type: foot, directive: {"+given[0]+"}}, {id: 2, type: foot, x: 1}", given[1]).NewReferee(games.Setup{})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", given, err, want)
		}
	}
}
