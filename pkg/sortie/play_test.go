package sortie_test

import (
	"testing"

	"google.golang.org/protobuf/encoding/protojson"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/internal/testmesh"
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

// play runs a match between two doctrines.
func play(t *testing.T, mesh *client.Client, file *games.File, seed uint64, doctrines ...string) games.Result {
	t.Helper()
	referee, err := games.NewFileReferee(file.Rules, file.Spec.GetBoard(), file.Spec.GetStart(), seed)
	if err != nil {
		t.Fatal(err)
	}
	var openers []games.Opener
	for _, name := range doctrines {
		openers = append(openers, stage.Opener(t, mesh, name, 30, seed))
	}
	return stage.Finish(t, referee, nil, openers...)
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
