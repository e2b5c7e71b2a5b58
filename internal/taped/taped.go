// Package taped plays short recorded matches for tests.
package taped

import (
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/arena"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

// Mesh starts a mesh that lasts as long as the test.
func Mesh(t testing.TB, options ...local.Option) *client.Client {
	t.Helper()
	return testmesh.Client(t, append(options, local.WithLog(hclog.NewNullLogger()))...)
}

// Play has "auto" play itself for some turns, and gives the replay's path. A nil budget is a few iterations.
func Play(t testing.TB, mesh *client.Client, game string, budget *api.Budget, turns int) string {
	t.Helper()
	if budget == nil {
		budget = &api.Budget{Iterations: new(int64(8))}
	}
	a := arena.Arena{Mesh: arena.Mesh{Client: mesh, Budget: budget}, Turns: turns}
	auto, err := arena.NewEntrant("auto")
	if err == nil {
		a.Game, err = builtin.Find(game)
	}
	if err == nil {
		a.Mesh.Replays, err = tape.InFolder(t.TempDir())
	}
	if err != nil {
		t.Fatal(err)
	}
	record, err := a.Play(t.Context(), games.Setup{Seed: 1}, nil, auto)
	if err != nil {
		t.Fatal(err)
	}
	return record.Replay
}
