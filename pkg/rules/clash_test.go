package rules_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/sketch"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

func TestOutnumberKillsTheMoreBeset(t *testing.T) {
	for picture, want := range map[string]string{
		"a.b.. ..... .....": "",
		"a..b. ..... .....": "ab",
		"a.b.. a.... .....": "aa",
		"a.b.. a.b.. .....": "",
		"a.b.a ..... .....": "aa",
		"b.a.c ..... .....": "bc",
	} {
		p := sketch.Draw(t, picture, sketch.NoWrap)
		p.Rules.NewStepper().Step(p.World, nil, nil)
		got := ""
		for _, u := range p.World.Units {
			got += "abc"[u.Side:][:1]
		}
		if got != want {
			t.Errorf("%s leaves %q, want %q", picture, got, want)
		}
	}
}

func TestClashAgreesWithThePlainRule(t *testing.T) {
	p := sketch.Draw(t, strings.Repeat("............ ", 12))
	b, random := p.World.Board, rand.New(rand.NewPCG(3, 4))
	for range 20 {
		// Options are cells drawn without repeats, so that nobody collides.
		cells, entrants := random.Perm(b.Size), make([]rules.Entrant, 4+random.IntN(24))
		var pairs [][2]int32
		for i := range entrants {
			entrants[i] = rules.Entrant{Stake: int64(random.IntN(9) - 4), Prize: 100, PrizeAt: random.IntN(5)}
			for _, c := range cells[5*i:][:5] {
				entrants[i].Cells = append(entrants[i].Cells, board.Cell(c))
			}
			for j := range i {
				if i%3 != j%3 {
					pairs = append(pairs, [2]int32{int32(i), int32(j)})
				}
			}
		}
		clash := rules.Find[*rules.Outnumber](p.Rules).NewClash(b, entrants, pairs)
		chosen := make([][64]int, len(entrants))
		for range 200 {
			i, lanes, option := random.IntN(len(entrants)), random.Uint64(), random.IntN(5)
			clash.Move(int32(i), lanes, option)
			for lane := range 64 {
				if lanes>>lane&1 != 0 {
					chosen[i][lane] = option
				}
			}
		}
		score := int64(0)
		for lane := range 64 {
			w := p.World.Clone()
			for i, e := range entrants {
				w.Units = append(w.Units, p.Rules.NewUnit(int32(i), int32(i%3), 0, e.Cells[chosen[i][lane]]))
			}
			p.Rules.NewStepper().Step(w, nil, nil)
			for i, e := range entrants {
				dead := slices.ContainsFunc(w.Fallen, func(u world.Unit) bool { return u.ID == int32(i) })
				if dead != (clash.Dead(int32(i))>>lane&1 != 0) {
					t.Fatalf("lane %d, fighter %d: the plain rule says dead is %v", lane, i, dead)
				}
				if !dead {
					score += e.Stake + e.Prize*int64(world.Flag(chosen[i][lane] == e.PrizeAt))
				}
			}
		}
		if clash.Score != score {
			t.Fatalf("score %d, want %d", clash.Score, score)
		}
	}
}
