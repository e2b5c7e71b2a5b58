package launchers

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const lead = "lead the squad"

// lane draws rows on the left of a long, open map, with an enemy HQ known to be at the far end.
// It has the last id, and no mana.
func lane(t *testing.T, doctrine string, rows ...string) *stage.Stage {
	t.Helper()
	const width = 50
	for i := range rows {
		rows[i] += strings.Repeat(".", width-len(rows[i]))
	}
	rows[len(rows)-1] = rows[len(rows)-1][:width-1] + "H"
	clearDay := stage.Vary(t, text, "  fog: true\n", "", "    - income: {unit: hq, amount: 15, every: 5}\n", "")
	return stage.Draw(t, clearDay.Rules, strings.Join(rows, " ")).Seat(0, doctrine, 0)
}

// reasons plays some turns, and gives each unit's reasons for its orders, without repeats.
func reasons(s *stage.Stage, turns int) map[int32][]string {
	all := map[int32][]string{}
	for range turns {
		for _, order := range s.Turn().GetOrders() {
			if id := order.GetUnit(); !slices.Contains(all[id], order.GetReason()) {
				all[id] = append(all[id], order.GetReason())
			}
		}
	}
	return all
}

func leaders(all map[int32][]string) (ids []int32) {
	for id, given := range all {
		if slices.Contains(given, lead) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func apart(s *stage.Stage, a, b int32) int32 {
	return s.World().Board.Steps(s.Unit(a).Cell, s.Unit(b).Cell)
}

func TestHandshake(t *testing.T) {
	s := lane(t, "buddy", "", "l..l", "")
	stage.Equal(t, "they approach", fmt.Sprint(reasons(s, 1)), "map[0:[join the buddy] 1:[join the buddy]]")
	stage.Equal(t, "steps apart", apart(s, 0, 1), 1)
	stage.Equal(t, "orders while each waits to see the other stand", len(reasons(s, 2)), 0)
	stage.Equal(t, "then the older leads", fmt.Sprint(reasons(s, 1)), "map[0:[lead the squad]]")
	stage.Equal(t, "and the other follows, for good", fmt.Sprint(reasons(s, 60)), "map[0:[lead the squad] 1:[join the buddy]]")
	if s.At(0)[0] < 30 || apart(s, 0, 1) > 2 {
		t.Errorf("they are at %v and %v, want both 30 steps on", s.At(0), s.At(1))
	}
}

func TestEveryStartGivesOneLeader(t *testing.T) {
	for _, rows := range [][]string{
		{"ll", ""}, {"l.l", ""}, {"l...l", ""}, {"l", "", "....l"}, {"lll", ""}, {"l.l", ".l"}, {"l..l", "", "..l"},
	} {
		s := lane(t, "buddy", slices.Clone(rows)...)
		stage.Equal(t, fmt.Sprint("leaders from ", rows), len(leaders(reasons(s, 50))), 1)
		for _, unit := range s.World().UnitsOf(0) {
			if x := s.At(unit)[0]; x < 15 {
				t.Errorf("%v: unit %d got only to column %d", rows, unit, x)
			}
		}
	}
}

func TestOwnSightAndNearestFriend(t *testing.T) {
	stage.Equal(t, "out of each other's sight", fmt.Sprint(reasons(lane(t, "buddy", "l....l", ""), 9)), "map[0:[patrol alone] 1:[patrol alone]]")
	s := lane(t, "buddy", "l...l..l", "")
	s.Turn()
	stage.Equal(t, "the middle one's column", s.At(1)[0], 5)
	stage.Equal(t, "without pairing", fmt.Sprint(reasons(lane(t, "lone", "l..l", ""), 9)), "map[0:[patrol alone] 1:[patrol alone]]")
}

func TestALostBuddyIsDropped(t *testing.T) {
	for lost, left := range []int32{1, 0} {
		s := lane(t, "buddy", "ll", "").Play(10)
		s.World().Units[lost].Cell = s.World().Board.At(30, 0)
		stage.Equal(t, "the one left", fmt.Sprint(reasons(s, 4)[left]), "[patrol alone]")
	}
}

func TestALonerAttaches(t *testing.T) {
	s := lane(t, "buddy", "ll", "", "").Play(12)
	s.World().Units = append(s.World().Units, s.Rules.NewUnit(9, 0, 0, s.World().Board.At(s.At(0)[0]+3, 2)))
	all := reasons(s, 40)
	stage.Equal(t, "the newcomer", fmt.Sprint(all[9]), "[join the buddy]")
	stage.Equal(t, "leaders", fmt.Sprint(leaders(all)), "[0]")
	if apart(s, 0, 9) > 3 {
		t.Errorf("the leader is at %v and the newcomer at %v", s.At(0), s.At(9))
	}
}

func TestAGoalOverridesPairing(t *testing.T) {
	s := lane(t, "buddy", "l..l.....h....L", "")
	all := reasons(s, 4)
	stage.Equal(t, "within call of the HQ", fmt.Sprint(all[0], all[1]), "[answer a call for help] [answer a call for help]")
}

func TestThreatsComeFirst(t *testing.T) {
	s := lane(t, "buddy", "ll", "", ".....L")
	answer := s.Turn()
	stage.Equal(t, "the one that sees the enemy", stage.OrderOf(answer, 1).GetReason(), "step in for the first strike")
	stage.Equal(t, "the one that does not", stage.OrderOf(answer, 0), (*api.Order)(nil))
	stage.Equal(t, "the enemy's health", s.Unit(2).Health, 180)
}

func TestSiege(t *testing.T) {
	for size, besieges := range map[int]bool{7: false, 8: true} {
		margin := strings.Repeat(strings.Repeat(".", 22)+" ", 6)
		picture := margin + "..llll.......H........ .." + strings.Repeat("l", size-4) + strings.Repeat(".", 24-size) + " " + margin
		s := stage.Draw(t, stage.Vary(t, text, "  fog: true\n", "").Rules, picture).Seat(0, "buddy", 0)
		stage.Equal(t, fmt.Sprint("a siege by ", size), strings.Contains(fmt.Sprint(reasons(s, 70)), "besiege"), besieges)
		for _, unit := range s.World().UnitsOf(0) {
			u := s.World().Units[unit]
			if squared := s.World().Board.Squared(u.Cell, s.Unit(4).Cell); u.Health < 200 || besieges && (squared <= 9 || squared > 20) {
				t.Errorf("of %d, unit %d has %d health at a squared distance of %d", size, u.ID, u.Health, squared)
			}
		}
	}
}

func TestFollowersMakeWay(t *testing.T) {
	// The leader is at the closed end of a corridor, behind its followers.
	s := lane(t, "buddy", "########", "llll....", "########", "").Play(50)
	if x := s.At(0)[0]; x < 12 {
		t.Errorf("the leader got only to column %d", x)
	}
}

func TestTheSpawnStaysClear(t *testing.T) {
	s := lane(t, "buddy", "#####", "#..##", "h....", "#..##", "#####", "")
	s.Unit(0).Money = 20 * 45
	s.Play(90)
	stage.Equal(t, "mana unspent", s.Unit(0).Money, 0)
	inSpawn := func(u world.Unit) bool { return u.Type == 0 && s.World().Board.Squared(u.Cell, s.Unit(0).Cell) <= 9 }
	stage.Equal(t, "a launcher is still in the spawn", slices.ContainsFunc(s.World().Units, inSpawn), false)
}
