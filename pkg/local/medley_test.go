package local_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// medley writes game files that mix the mechanisms in ways that no built-in game does.
type medley struct{ *rand.Rand }

func (m medley) one(choices ...string) string { return choices[m.IntN(len(choices))] }

// some keeps each choice with even odds.
func (m medley) some(choices ...string) []string {
	return slices.DeleteFunc(choices, func(string) bool { return m.IntN(2) == 0 })
}

func (m medley) fields(choices ...string) string { return strings.Join(m.some(choices...), ", ") }

func (m medley) shuffled(items []string) string {
	m.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return strings.Join(items, ", ")
}

func (m medley) game() string {
	switch m.IntN(6) {
	case 0:
		return m.graph()
	case 1:
		return m.bySpeed()
	case 2:
		return m.bySides()
	}
	return m.atOnce()
}

func (m medley) atOnce() string {
	order := m.one("order: PRECEDENCE_OLDEST", "order: PRECEDENCE_ROTATING_SIDES")
	phases := m.some("raze: {site: camp, gain: 1}", "spawn: {site: "+m.one("camp", "camp", "ore")+", unit: foot}", "gather: {site: ore, range: {steps: 1}, amount: 3}",
		"scatter: {site: ore, rate: 0.5}", "capture: {"+m.fields("range: {steps: 1}", "points: 3")+"}", "income: {site: camp, amount: 2}",
		"income: {unit: keep, amount: 3}", "regenerate: {amount: 1}", "aura: {unit: keep, damage: 2}")
	move, strike := "move: {collision: "+m.one("COLLISION_KILLS", "COLLISION_BLOCKS, "+order)+"}", m.fields("instead_of_move: true", "unprompted: true")
	arms, stats := [3]string{}, []string{""}
	switch m.IntN(4) {
	case 0:
		phases = append(phases, move, m.one("outnumber: {range: {steps: 1}}", "outnumber: {range: {squared: 5}}", "outnumber: {range: {steps: 3}}", "capture: {}"))
		if m.IntN(2) == 0 {
			phases, arms[2] = append(phases, "build: {}"), "builder: {types: [foot, bow], "+m.fields("range: {steps: 2}", "fixed_cell: true")+"}"
		}
	case 1:
		phases = append(phases, "one_by_one: {move: true, build: true, strike: {"+strike+"}, "+order+"}")
	default:
		phases = append(phases, move, "build: {}", "strike: {"+m.one("at_once: true, ", "")+strike+"}")
	}
	if strings.Contains(phases[len(phases)-1], "strike") {
		arms = [3]string{
			"weapon: {damage: 3, " + m.fields("damage_max: 6", "cooldown: 2", "damage_to: {keep: 0}") + "}",
			m.one("weapon: {damage: 2, range: {squared: 10}}", "weapon: {damage: 9, range: {steps: 3}, damage_to: {foot: 0}}", "builder: {types: [foot]}", ""),
			m.one("", "weapon: {damage: 1, range: {steps: 2}}, ") + "builder: {types: [foot, bow], " + m.fields("range: {steps: 2}", "own_money: true", "fixed_cell: true", "cooldown: 2") + "}",
		}
		stats = []string{"", "", "", "count: 3", "health: 2", "stats: {damage: 0.5, health: 2}"}
	}
	sight := m.one("{steps: 1}", "{squared: 10}", "{steps: 6}")
	return fmt.Sprintf(`rules:
  topology: {%s}
  fog: %s
  unit_types:
    - {name: foot, cost: 2, health: 8, sight: %s, %s}
    - {name: bow, cost: 3, health: 5, sight: %[3]s, step_cooldown: %[5]s, %s}
    - {name: keep, health: 20, sight: {steps: 3}, immobile: true, %s}
  site_types: [{name: camp}, {name: ore, blocks: true}]
  phases: [%s]
  victory: {turn_limit: 12, defeats: [%s]}
%s`, m.one(m.grid(), "shape: SHAPE_SQUARES, wraps: true, "+m.fields("diagonals: true", "symmetric: true")), m.one("true", "false"), sight, arms[0], m.one("1", "2"), arms[1], arms[2],
		m.shuffled(phases), m.one("", "no_units: true", "no_unit: keep"), m.field(2+m.IntN(2)*m.IntN(5), stats))
}

func (m medley) grid() string {
	return m.one("shape: SHAPE_SQUARES", "shape: SHAPE_SQUARES, diagonals: true", "shape: SHAPE_HEXES", "shape: SHAPE_HEXES, stagger: STAGGER_ODD_COLUMNS_UP")
}

// field lays out walls and, for each side, a keep, a camp and a few more units.
func (m medley) field(sides int, extras []string) string {
	width, height := 7+m.IntN(8), 6+m.IntN(6)
	free, ground := m.Perm(width*height), []byte(strings.Repeat(".", width*height))
	place := func() string {
		c := free[0]
		free = free[1:]
		return fmt.Sprintf("x: %d, y: %d", c%width, c/width)
	}
	var units, sites, holdings, rows []string
	for side := range sides {
		units = append(units, fmt.Sprintf("{side: %d, type: keep, %s}", side, place()))
		for range m.IntN(5) {
			units = append(units, fmt.Sprintf("{side: %d, type: %s, %s, %s}", side, m.one("foot", "bow"), place(), m.one(extras...)))
		}
		sites = append(sites, fmt.Sprintf("{side: %d, type: %s, %s}", side, m.one("camp", "camp", "ore"), place()))
		holdings = append(holdings, fmt.Sprintf("{side: %d, money: %d}", side, m.IntN(9)))
	}
	for _, c := range free[:len(free)*m.IntN(3)/4] {
		ground[c] = '#'
	}
	for row := range slices.Chunk(ground, width) {
		rows = append(rows, fmt.Sprintf("%q", row))
	}
	return fmt.Sprintf("board: {rows: [%s]}\nstart:\n  units: [%s]\n  sites: [%s]\n  sides: [%s]\n",
		strings.Join(rows, ", "), m.shuffled(units), m.shuffled(sites), m.shuffled(holdings))
}

func (m medley) bySpeed() string {
	traits := func() string {
		return m.fields("damage_max: 5", "blows: 2", "retaliations: 1", "pierces: true", "sweeps: true", "drain: {own: 1, grows: true}",
			"cull: {chance: 0.3, share: 0.5}", "damage_to: {keep: 0}")
	}
	return fmt.Sprintf(`rules:
  topology: {%s}
  unit_types:
    - {name: foot, health: 8, speed: 3, weapon: {damage: 2, %s}, %s}
    - {name: bow, health: 5, speed: %s, weapon: {damage: 2, range: %s, missile: {%s}, %s}}
    - {name: keep, health: 20, immobile: true, %s}
  site_types: [{name: camp}, {name: ore, blocks: true}]
  phases: [initiative: {%s}]
  victory: {turn_limit: 24, defeats: [%s]}
%s`, m.grid(), traits(), m.fields("flies: true", "regenerates: true"), m.one("0", "3", "9"), m.one("{steps: 3}", "{squared: 5}", "{steps: 40}"),
		m.fields("shots: 2", "volley: 2", "splashes: true", "on_the_move: true"), traits(), m.one("", "weapon: {damage: 1, range: {steps: 4}}"),
		m.fields("waiting: true", "stall_rounds: 3", "morale: {unity: 2, extra_turn_in: 4}"), m.one("", "no_unit: keep"), m.field(2+m.IntN(3), []string{"", "count: 7", "count: 90000, morale: -2"}))
}

func (m medley) bySides() string {
	weapon := func(more string) string {
		return "weapon: {damage: 3, " + more + m.fields("damage_max: 6", "blows: 2", "accuracy: 0.7", "first_strike: true", "advances: true",
			"stands: true", "damage_to: {keep: 0}", m.one("retaliations: 1", "retaliations: 2, supports: true"),
			"push: {"+m.fields("cells: 2", "bump: 2")+"}", "blast: {"+m.fields("factor: 0.5", "friendly_fire: true", "any_cell: true")+"}") + "}"
	}
	turn := "side_turn: {build: true, strike: {" + m.fields("at_once: true", "by_health: 1", "flanking: 0.2", "instead_of_move: true") + "}, " +
		m.fields("zones: {stop: true}", "through_friends: true", "last_step: true", "new_units_act: true", "max_units: 4") + "}"
	phases := m.some("capture: {"+m.one("", "range: {steps: 1}", "ordered: true, points: 2")+"}", "income: {site: camp, amount: 2}", "regenerate: {amount: 1}",
		"aura: {unit: keep, damage: 2}", "regenerate: {ammo: 1, "+m.fields("on_sites: [camp]")+"}", "income: {site: camp, amount: 1, score: true}")
	foot := weapon("damage_type: fire, "+m.one("", "range: {steps: 2}, ")) + ", ammo: 2, other_weapons: [{spends: 1, damage: 4, " + m.one("retaliations: 1", "heals: true") + "}]"
	bow := m.one(weapon("range: {steps: 3}, min_range: 2, "), weapon("range: {squared: 17}, "), "weapon: {damage: 2, heals: true, "+m.fields("blast: {any_cell: true}")+"}", "worth: 3")
	wall := m.fields("opaque: true", "shelter: {evasion: 0.3, flat: 1}", m.one("blocks: true", "costs: {foot: 0}"))
	if strings.Contains(foot, "push") && m.IntN(2) == 0 {
		wall = "swallows: true, " + wall
	}
	return fmt.Sprintf(`rules:
  topology: {%s}
  %s
  terrain: [{name: open, symbol: "."}, {name: wall, symbol: "#", %s}]
  unit_types:
    - {name: foot, cost: 2, health: 8, steps: 3, sight: {steps: %s}, %s, %s}
    - {name: bow, cost: 3, health: 5, steps: 2, sight: {steps: 3}, %s, %s}
    - {name: keep, health: 20, sight: {steps: 2}, %s, builder: {types: [foot, bow], %s}}
  site_types: [{name: camp, %s}, {name: ore, blocks: true}]
  phases: [%s]
  victory: {turn_limit: 4, defeats: [%s]}
%s`, m.one(m.grid(), "shape: SHAPE_SQUARES, wraps: true"), m.one("fog: false", "fog: true", "fog: true\n  known_map: true"), wall,
		m.one("1", "4"), foot, m.fields("flies: true", m.one("hit_and_run: true", "moves_on: true")),
		bow, m.fields("resists: {fire: {share: 0.5}}", "boosts: [{range: {steps: 2}, damage: 0.5, "+m.fields("enemies: true", "cover: {flat: 1}")+"}]"),
		m.one("immobile: true", "steps: 1"), m.fields("range: {steps: 2}", "own_money: true", "fixed_cell: true"),
		m.one("", "builder: {types: [foot]}"), m.shuffled(append(phases, turn)),
		m.fields(m.one("no_units: true", "no_unit: keep", "{no_unit: keep, sides: [1]}"), "{after_turn: 3, sides: [0]}", "enemy_scores: 3"),
		m.field(2+m.IntN(2)*m.IntN(5), []string{"", "", "count: 3", "stats: {steps: 1, range: 1, health: 2}"}))
}

func (m medley) graph() string {
	var nodes, links, units, sites []string
	for node := range 2 + m.IntN(8) {
		nodes = append(nodes, fmt.Sprint("n", node))
		for other := range node {
			if m.IntN(3) == 0 {
				links = append(links, fmt.Sprintf("{from: n%d, to: n%d, length: %s, one_way: %s}", node, other, m.one("1", "1", "3", "70"), m.one("true", "false", "false")))
			}
		}
		sites = append(sites, m.some(fmt.Sprintf("{node: n%d, size: %s}", node, m.one("0", "1", "30", "1000000")))...)
	}
	for i := range 2 + m.IntN(8) {
		units = append(units, fmt.Sprintf("{side: %d, node: %s, count: %s}", i%6, m.one(nodes...), m.one("1", "12", "50", "1000000")))
	}
	phases := append(m.some("grow: {base: 1, "+m.fields("rate: 3")+"}", "starve: {rate: 0.2}", "attrit: {"+m.fields("kills: 2", "per: 5")+"}"), "send: {}", "transit: {}")
	return fmt.Sprintf(`rules:
  topology: {shape: SHAPE_GRAPH}
  unit_types: [name: ship]
  site_types: [name: star]
  phases: [%s]
  victory: {turn_limit: 8, defeats: [%s]}
board: {nodes: [%s], links: [%s]}
start: {units: [%s], sites: [%s]}
`, m.shuffled(phases), m.one("", "no_units: true"), m.shuffled(nodes), m.shuffled(links), m.shuffled(units), m.shuffled(sites))
}

// parse makes a game, and shows its text if the test fails.
func (m medley) parse(t *testing.T) *games.File {
	t.Helper()
	text := m.game()
	if strings.Contains(text, "side: 2") && (m.IntN(2) == 0 || strings.Contains(text, "initiative")) {
		text = strings.Replace(text, "rules:\n", "rules:\n  teams: [{sides: [2, 0], "+m.fields("separate_sight: true")+"}, sides: [1, 3]]\n", 1)
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(text)
		}
	})
	file, err := games.Parse("medley.yaml", text)
	stage.Must(t, err)
	return file
}

// doctrine picks one that fits a game, auto more often than the others.
func (m medley) doctrine(file *games.File) *api.Doctrine {
	fitting := slices.DeleteFunc(doctrine.Names(), func(name string) bool {
		_, err := doctrine.Resolve(&api.Doctrine{Base: name}, file.Rules)
		return err != nil
	})
	return &api.Doctrine{Base: m.one(append(fitting, doctrine.Auto)...)}
}

// FuzzAnySoundGameIsPlayedWell wants every answer whole, legal and true to its directives, and the same from Play as from Decide.
func FuzzAnySoundGameIsPlayedWell(f *testing.F) {
	for seed := range uint64(40) {
		f.Add(seed)
	}
	mesh := client.New(localConn(f))
	f.Fuzz(func(t *testing.T, seed uint64) {
		m := medley{rand.New(rand.NewPCG(seed, 0))}
		file := m.parse(t)
		referee, err := file.NewReferee(games.Setup{Seed: seed})
		stage.Must(t, err)
		_, err = api.NewBattleServiceClient(mesh.Conn()).Odds(t.Context(), &api.OddsRequest{Rules: file.Spec.GetRules(), Board: file.Spec.GetBoard(), Observation: file.Spec.GetStart(), Trials: 2})
		if status.Code(err) != codes.InvalidArgument { // there may be no combat
			stage.Must(t, err)
		}
		var seats []*twinSeat
		for side := range referee.World().Sides {
			match := referee.Match(side)
			match.Doctrine = m.doctrine(file)
			seats = append(seats, newTwinSeat(t, mesh, match))
		}
		for len(referee.ToAct()) > 0 {
			orders := make([][]*api.Order, len(seats))
			for _, side := range referee.ToAct() {
				seen := referee.Observe(side)
				if seed%2 == 1 {
					m.direct(file, seen, int32(side))
				}
				orders[side] = seats[side].turn(t, seen)
				checkDirected(t, file, seen, orders[side])
				w, reader := referee.World(), file.Rules.OrderReader(referee.World(), int32(side))
				var read []world.Order
				for _, in := range orders[side] {
					order, err := reader.Read(in)
					stage.Must(t, err)
					read = append(read, order)
				}
				for i, err := range file.Rules.Screen(w, int32(side), read) {
					if err != nil {
						t.Fatalf("turn %d, side %d: %v: %v", w.Turn, side, err, orders[side][i])
					}
				}
			}
			referee.Step(orders)
		}
	})
}

// FuzzAnyOddObservationIsAnswered sends what no referee of ours would: units on walls, on one another, or none at all.
func FuzzAnyOddObservationIsAnswered(f *testing.F) {
	for seed := range uint64(80) {
		f.Add(seed)
	}
	mesh := localGateway(f)
	f.Fuzz(func(t *testing.T, seed uint64) {
		m := medley{rand.New(rand.NewPCG(seed, 1))}
		file := m.parse(t)
		match := &api.Match{Rules: file.Spec.GetRules(), Board: file.Spec.GetBoard(), Side: int32(m.IntN(2) * m.IntN(7)), Doctrine: m.doctrine(file)}
		request := &api.DecideRequest{Match: match, Turn: &api.Turn{Budget: patience(), Explain: &api.Question{Picture: true}}}
		for range 3 {
			seen := proto.CloneOf(file.Spec.GetStart())
			seen.Turn = int32(10 * m.IntN(2)) // strategies are compared on such a turn
			seen.Units = seen.GetUnits()[:len(seen.GetUnits())>>(m.IntN(3)*m.IntN(3))]
			for _, u := range seen.GetUnits() {
				if u.GetNode() == "" && m.IntN(3) > 0 {
					u.X, u.Y = int32(m.IntN(3)), int32(m.IntN(3))
				}
			}
			request.Turn.Observation = seen
			response, err := mesh.Decide(t.Context(), request)
			if status.Code(err) == codes.InvalidArgument {
				continue
			}
			if stage.Must(t, err); response.GetAnswer().GetDegraded() {
				t.Fatalf("%v under %v gives %v", seen, match.GetDoctrine(), response.GetAnswer().GetCalls())
			}
			request.Memory = response.GetMemory()
		}
	})
}

// patience is a little search, with a deadline that no busy machine reaches.
func patience() *api.Budget { return stage.Budget(12) }

// twinSeat plays one side twice over: on a stream, and by Decide with an explanation.
type twinSeat struct {
	mesh    *client.Client
	stream  *client.Match
	request *api.DecideRequest
}

func newTwinSeat(t *testing.T, mesh *client.Client, match *api.Match) *twinSeat {
	t.Helper()
	stream, err := mesh.Open(t.Context(), match, client.Options{Budget: patience()})
	stage.Must(t, err)
	t.Cleanup(func() { _ = stream.Close() })
	turn := &api.Turn{Budget: patience(), Explain: &api.Question{Picture: true}}
	return &twinSeat{mesh, stream, &api.DecideRequest{Match: match, Turn: turn}}
}

func (s *twinSeat) turn(t *testing.T, seen *api.Observation) []*api.Order {
	t.Helper()
	played, err := s.stream.Turn(t.Context(), seen)
	stage.Must(t, err)
	s.request.Turn.Observation = seen
	decided, err := s.mesh.Decide(t.Context(), s.request)
	stage.Must(t, err)
	s.request.Memory = decided.GetMemory()
	switch answer := decided.GetAnswer(); {
	case played.GetDegraded() || answer.GetDegraded():
		t.Fatalf("turn %d is degraded under %v: %v", seen.GetTurn(), s.request.GetMatch().GetDoctrine(), answer.GetCalls())
	case !sameOrders(played, answer):
		t.Fatalf("turn %d under %v: Play gives %v, but Decide gives %v", seen.GetTurn(), s.request.GetMatch().GetDoctrine(), played.GetOrders(), answer.GetOrders())
	}
	return played.GetOrders()
}
