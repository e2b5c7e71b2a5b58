package client_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/path"
	"github.com/turnmesh/turnmesh/pkg/path/movingai"
	"github.com/turnmesh/turnmesh/services/pathing/atlas"
)

// pathingReplicas gives a client of a gateway, over loopback. With no replicas, pathing runs beside the gateway.
func pathingReplicas(t testing.TB, replicas int) *client.Client {
	t.Helper()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	serve := func(offer func(grpc.ServiceRegistrar)) string {
		server, err := mesh.Listen("127.0.0.1:0", mesh.Access{}, hclog.NewNullLogger())
		check(err)
		offer(server)
		go func() { _ = server.Serve() }()
		t.Cleanup(func() { server.Stop(0) })
		return server.Address()
	}
	dial := func(addresses ...string) *client.Client {
		c, err := client.Dial(strings.Join(addresses, ","))
		check(err)
		t.Cleanup(func() { check(c.Close()) })
		return c
	}
	var addresses []string
	var options []local.Option
	for range replicas {
		addresses = append(addresses, serve(func(s grpc.ServiceRegistrar) { check(local.OfferEngine(s, doctrine.Pathing)) }))
	}
	if replicas > 0 {
		options = append(options, local.WithEngine(doctrine.Pathing, dial(addresses...).Conn()))
	}
	return dial(serve(testmesh.Start(t, options...).Offer))
}

func TestABoardReachesEveryReplica(t *testing.T) {
	const replicas = 3
	c := pathingReplicas(t, replicas)
	from, to := []*api.Position{{}}, []*api.Position{{X: 2}}
	for name, distance := range map[string]func(*client.Board) (string, float64, error){
		"paths": func(b *client.Board) (string, float64, error) {
			out, err := b.FindPaths(t.Context(), &api.FindPathsRequest{Queries: []*api.PathQuery{{From: from[0], To: to[0]}}})
			return out.GetBoardId(), at(out.GetPaths(), 0).GetLength(), err
		},
		"fields": func(b *client.Board) (string, float64, error) {
			out, err := b.FindFields(t.Context(), &api.FindFieldsRequest{Queries: []*api.SpreadQuery{{Sources: from}}})
			return out.GetBoardId(), float64(at(at(out.GetFields(), 0).GetDistances(), 2)), err
		},
		"reachable": func(b *client.Board) (string, float64, error) {
			out, err := b.FindReachable(t.Context(), &api.FindReachableRequest{Queries: []*api.SpreadQuery{{Sources: from}}, Packed: true})
			first := at(out.GetReachable(), 0)
			return out.GetBoardId(), at(first.GetDistances(), slices.Index(first.GetCells().GetPacked(), 2)), err
		},
		"nearest": func(b *client.Board) (string, float64, error) {
			out, err := b.FindNearest(t.Context(), &api.FindNearestRequest{Queries: []*api.NearestQuery{{From: from[0], Targets: to}}})
			return out.GetBoardId(), at(at(out.GetNearest(), 0).GetTargets(), 0).GetPath().GetLength(), err
		},
	} {
		// Each kind of call gets boards of its own, which some replicas have not seen.
		open, err := c.LoadBoard(t.Context(), &api.PathBoard{
			Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES}, Board: &api.Board{Rows: []string{"...", "..."}}, Prepare: true,
			Terrain: []*api.TerrainType{{Name: name, Symbol: "."}, {Name: "wall", Symbol: "#", Blocks: true}},
		})
		if err != nil {
			t.Fatal(err)
		}
		walls := []*api.TerrainChange{{At: &api.Position{X: 1}, Terrain: "wall"}}
		walled, err := open.Change(t.Context(), &api.ChangeBoardRequest{Changes: walls, Prepare: len(name)%2 == 0})
		if err != nil {
			t.Fatal(err)
		}
		for b, want := range map[*client.Board]float64{open: 2, walled: 4} {
			for range replicas {
				if id, got, err := distance(b); err != nil || got != want || id != b.ID() {
					t.Errorf("%s: want %v on %s, got %v on %s (%v)", name, want, b.ID(), got, id, err)
				}
			}
		}
	}
}

func TestTheLargestAnswerArrives(t *testing.T) {
	const width, height = 1000, 100
	open, err := pathingReplicas(t, 0).LoadBoard(t.Context(), &api.PathBoard{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES}, Board: &api.Board{Width: width, Height: height},
	})
	if err != nil {
		t.Fatal(err)
	}
	queries := slices.Repeat([]*api.SpreadQuery{{Sources: []*api.Position{{}}, Limit: new(1.0)}}, atlas.MaxAnswer/(width*height))
	if _, err := open.FindFields(t.Context(), &api.FindFieldsRequest{Queries: queries}); status.Code(err) != codes.InvalidArgument {
		t.Errorf("an answer past the limit gave %v", err)
	}
	out, err := open.FindFields(t.Context(), &api.FindFieldsRequest{Queries: queries[1:]})
	if err != nil || len(out.GetFields()) != len(queries)-1 {
		t.Errorf("got %d fields (%v)", len(out.GetFields()), err)
	}
}

// at gives an item of a list, or nothing if the list is too short.
func at[T any](list []T, i int) (item T) {
	if i >= 0 && i < len(list) {
		return list[i]
	}
	return item
}

// BenchmarkBatch times 1,000 paths through the library and in one call over loopback, turn about.
// It reports the best time of each.
func BenchmarkBatch(b *testing.B) {
	for _, name := range fixture.GridMaps {
		grid, all, err := movingai.Read(fixture.GridMap(b, name))
		if err != nil {
			b.Fatal(err)
		}
		queries := make([]movingai.Query, 1000)
		for i := range queries {
			queries[i] = all[i*len(all)/len(queries)]
		}
		b.Run(name, func(b *testing.B) { benchmarkBatch(b, grid, queries) })
	}
}

func benchmarkBatch(b *testing.B, grid *movingai.Grid, queries []movingai.Query) {
	given := &api.PathBoard{Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}, Board: grid.Board.Layout(), Prepare: true}
	movement := movingai.Movement()
	for _, symbol := range grid.Terrain {
		given.Board.Cells = append(given.Board.Cells, 1-movement.Costs[symbol])
	}
	m, err := path.NewMap(grid.Board, grid.Terrain, movement).Prepared(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	var asked []*api.PathQuery
	for _, q := range queries {
		asked = append(asked, &api.PathQuery{From: grid.Board.Position(q.From), To: grid.Board.Position(q.To)})
	}
	finder, cells := m.Finder(), []board.Cell(nil)
	runs := map[string]func(){"library": func() {
		for _, q := range queries {
			finder.Path(q.From, q.To)
			cells = finder.AppendWaypoints(cells[:0])
		}
	}}
	for replicas, route := range []string{"call", "forwarded"} {
		loaded, err := pathingReplicas(b, replicas).LoadBoard(b.Context(), given)
		if err != nil {
			b.Fatal(err)
		}
		for form, packed := range map[string]bool{"": false, "-packed": true} {
			runs[route+form] = func() {
				if _, err := loaded.FindPaths(b.Context(), &api.FindPathsRequest{Queries: asked, Packed: packed}); err != nil {
					b.Fatal(err)
				}
			}
		}
	}
	times := map[string][]float64{}
	for b.Loop() {
		for name, run := range runs {
			start := time.Now()
			run()
			times[name] = append(times[name], 1e3*time.Since(start).Seconds())
		}
	}
	for name, taken := range times {
		b.ReportMetric(slices.Min(taken), name+"-ms")
	}
}
