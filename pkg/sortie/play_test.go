package sortie_test

import (
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
)

const example = "../../examples/tactics/game.yaml"

func load(t testing.TB, path string) *games.File {
	t.Helper()
	file, err := games.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// play runs a match between two doctrines, and fails on an illegal order or a degraded answer.
func play(t *testing.T, mesh *client.Client, file *games.File, seed uint64, doctrines ...string) games.Result {
	t.Helper()
	referee, err := games.NewFileReferee(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart(), seed)
	if err != nil {
		t.Fatal(err)
	}
	players := make([]games.Player, len(doctrines))
	for seat, name := range doctrines {
		doctrine, err := games.LoadDoctrine(name)
		if err != nil {
			t.Fatal(err)
		}
		open := arena.Mesh{Client: mesh, Budget: &api.Budget{Iterations: new(int64(30))}}.Opener(doctrine, seed)
		if players[seat], err = open(t.Context(), referee.Match(seat), 0); err != nil {
			t.Fatal(err)
		}
		defer players[seat].Close()
	}
	for len(referee.ToAct()) > 0 {
		seat, orders := referee.ToAct()[0], make([][]*api.Order, len(players))
		seen := referee.Observe(seat)
		answer, err := players[seat].Turn(t.Context(), seen)
		if err != nil || answer.GetDegraded() {
			t.Fatalf("%v: %v", err, answer.GetCalls())
		}
		if orders[seat] = answer.GetOrders(); referee.Step(orders)[seat] > 0 {
			t.Fatalf("illegal orders for\n%v\n%v", seen, answer.GetOrders())
		}
	}
	return referee.Result()
}

func TestAutoPlaysEveryStyleLegallyAndBeatsGreedy(t *testing.T) {
	mesh := testmesh.Client(t)
	foggy := load(t, example).Spec
	foggy.Rules.Fog, foggy.Rules.KnownMap = true, true
	text, _ := protojson.Marshal(foggy)
	underFog, err := games.Parse("fog.json", string(text))
	if err != nil {
		t.Fatal(err)
	}
	for name, file := range map[string]*games.File{
		"example": load(t, example), "example under fog": underFog,
		"warbands": load(t, "testdata/warbands.yaml"), "tribes": load(t, "testdata/tribes.yaml"),
		"crowns": load(t, "testdata/crowns.yaml"), "squads": load(t, "testdata/squads.yaml"),
	} {
		t.Run(name, func(t *testing.T) {
			first, second := play(t, mesh, file, 1, "auto", "greedy"), play(t, mesh, file, 2, "greedy", "auto")
			if first.Ranks[0] != 0 && second.Ranks[1] != 0 {
				t.Errorf("auto lost in both seats: %+v, %+v", first, second)
			}
		})
	}
}

func TestAStandOffThatWouldEndInADrawIsBroken(t *testing.T) {
	file := load(t, "../../examples/duel/game.yaml")
	for seat := range 2 {
		result := stage.Open(t, file).Seat(seat, "hard", 200).Seat(1-seat, "normal", 0).Play(200).Result()
		stage.Equal(t, "the rank of the side that waits too", result.Ranks[1-seat], 1)
	}
}
