package sortie_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
)

// puzzle is a position with one good turn for side 0. In its picture, a and b are side 0's units, A and B side 1's,
// and + is side 0's site. Units are numbered in reading order.
type puzzle struct{ a, b, wall, phases, rules, first, picture string }

func (p puzzle) request(t *testing.T, doctrine string) *api.DecideRequest {
	t.Helper()
	var rows, units, sites []string
	for y, row := range strings.Fields(p.picture) {
		for x, letter := range row {
			if side := strings.IndexRune("abAB", letter); side >= 0 {
				units = append(units, fmt.Sprintf("{id: %d, side: %d, type: %c, x: %d, y: %d}", len(units), side/2, "ab"[side%2], x, y))
			} else if letter == '+' {
				sites = append(sites, fmt.Sprintf("{side: 0, x: %d, y: %d}", x, y))
			}
		}
		rows = append(rows, `"`+strings.NewReplacer("a", ".", "b", ".", "A", ".", "B", ".", "+", ".").Replace(row)+`"`)
	}
	units[0] = strings.TrimSuffix(units[0], "}") + ", " + p.first + "}"
	file, err := games.Parse("puzzle.yaml", fmt.Sprintf(`
rules:
  topology: {shape: SHAPE_SQUARES}
  terrain: [{name: open, symbol: "."}, {name: wall, symbol: "#", %s}]
  unit_types: [{name: a, health: 10, %s}, {name: b, health: 10, %s}]
  site_types: [name: base]
  phases: [%s side_turn: {strike: {}}]
  %s
board: {rows: [%s]}
start: {units: [%s], sites: [%s]}`, p.wall, p.a, p.b, p.phases, p.rules, strings.Join(rows, ","), strings.Join(units, ","), strings.Join(sites, ",")))
	if err != nil {
		t.Fatal(err)
	}
	return &api.DecideRequest{
		Match: &api.Match{Rules: file.Spec.GetRules(), Board: file.Spec.GetBoard(), Doctrine: &api.Doctrine{Base: doctrine}},
		Turn:  &api.Turn{Observation: file.Spec.GetStart(), Budget: &api.Budget{Iterations: new(int64(60))}},
	}
}

// spelt writes orders as "unit>x,y" for a move and "unit*target/weapon@x,y" for a strike.
func spelt(answer *api.Answer) string {
	var words []string
	for _, o := range answer.GetOrders() {
		word := fmt.Sprint(o.GetUnit())
		for _, a := range o.GetActions() {
			if to := a.GetMove(); to != nil {
				word += fmt.Sprintf(">%d,%d", to.GetX(), to.GetY())
			} else if strike := a.GetStrike(); strike != nil {
				if word += fmt.Sprintf("*%d/%d", strike.GetTarget(), strike.GetWeapon()); strike.GetAt() != nil {
					word += fmt.Sprintf("@%d,%d", strike.GetAt().GetX(), strike.GetAt().GetY())
				}
			}
		}
		words = append(words, word)
	}
	return strings.Join(words, " ")
}

func TestThePoliciesUseEachMechanism(t *testing.T) {
	const (
		gun     = "weapon: {damage: 4, range: {steps: 4}}"
		grenade = "immobile: true, ammo: 1, " + gun + ", other_weapons: [{damage: 4, range: {steps: 4}, spends: 1, blast: {any_cell: true, friendly_fire: true}}]"
		both    = "auto greedy"
	)
	mesh := testmesh.Client(t)
	for name, c := range map[string]struct {
		puzzle
		doctrines, want string
	}{
		"steps out for a shot":   {puzzle{a: gun, wall: "blocks: true, opaque: true", picture: "a#B ..."}, both, "0>0,1*1/0"},
		"lobs between two":       {puzzle{a: grenade, picture: "a..B.B"}, both, "/1@4,0"},
		"saves its grenade":      {puzzle{a: grenade, picture: "a..B.."}, "auto", "0*1/0"},
		"spares a friend":        {puzzle{a: "immobile: true, weapon: {damage: 4, range: {steps: 4}, blast: {friendly_fire: true}}", b: "immobile: true", picture: "bB..a...B"}, both, "2*3/0"},
		"pushes into the pit":    {puzzle{a: "steps: 4, weapon: {damage: 1, push: {}}", wall: "costs: {b: 0}, swallows: true", picture: "a.... ..B.. ..#.."}, both, "0>2,0*1/0"},
		"heals":                  {puzzle{a: "steps: 2, weapon: {damage: 5, heals: true}", b: "immobile: true", first: "health: 2", picture: "b..a.......B"}, both, "1>1,0*0/0"},
		"healer follows":         {puzzle{a: "weapon: {damage: 5, heals: true}", b: "immobile: true", picture: "a.....b....B"}, both, "0>1,0"},
		"goes for ammunition":    {puzzle{a: "ammo: 1, weapon: {damage: 4, spends: 1}", phases: "regenerate: {ammo: 1, on_sites: [base]},", first: "shots_used: 1", picture: "+..a...B"}, both, "0>2,0"},
		"strikes and draws off":  {puzzle{a: "steps: 4, moves_on: true, weapon: {damage: 4}", b: "weapon: {damage: 9}", picture: "..a.B"}, "auto", "0>3,0*1/0 0>"},
		"moves on if asked anew": {puzzle{a: "steps: 4, moves_on: true, weapon: {damage: 4}", b: "weapon: {damage: 9}", first: "acted: true, steps_left: 2", picture: "...aB"}, "auto", "0>1,0"},
		"flanks":                 {puzzle{a: "steps: 3, " + gun, wall: "blocks: true, shelter: {share: 0.9}", picture: "a.... ..... ..#B."}, both, "0>3,0*1/0"},
		"leader goes first":      {puzzle{a: "immobile: true, weapon: {damage: 5}", b: "boosts: [{damage: 1}]", picture: "b.aA"}, "auto", "0>1,0 1*2/0"},
		"holds out":              {puzzle{a: gun, rules: "victory: {defeats: [{no_site: base, sides: [0]}, {after_turn: 9, sides: [1]}]}", picture: "+..a............A"}, "auto", "0>2,0"},
	} {
		for doctrine := range strings.FieldsSeq(c.doctrines) {
			response, err := mesh.Decide(t.Context(), c.request(t, doctrine))
			if got := spelt(response.GetAnswer()); err != nil || !strings.Contains(got, c.want) {
				t.Errorf("%s, under %s: got %q, %v; want %q", name, doctrine, got, err, c.want)
			}
		}
	}
}
