package bench

import (
	"math"
	"math/rand/v2"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/path"
)

// The boards' sides: each has ten times the cells of the last.
var sides = map[string]int32{small: 80, usual: 256, tenfold: 810}

// The queries in a batch.
const (
	pathQueries, dearQueries, nearQueries = 1000, 20, 100
	reachLimit, nearTargets               = 8, 20
)

// ground is a generated board of squares with eight ways.
type ground struct {
	given *api.PathBoard
	board *board.Board
	m     *path.Map
	open  []board.Cell // at random
}

// newGround draws patches of wall, and of ground that costs 2 and 5 if it is to have costs.
func (l *lab) newGround(size string, costs bool) (*ground, error) {
	const patch = 6
	side, dice := sides[size], rand.New(rand.NewPCG(l.seed, 2))
	terrain := make([]uint8, side*side)
	for range len(terrain) / 44 {
		corner, kind := dice.Int32N(side*(side-patch)), uint8(1+dice.IntN(3))
		for i := range int32(patch * patch) {
			terrain[corner+i/patch*side+i%patch] = kind
		}
	}
	g := &ground{given: &api.PathBoard{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES, Diagonals: true}, Prepare: true,
		Terrain: []*api.TerrainType{
			{Name: "grass", Symbol: "."}, {Name: "wall", Symbol: "#", Blocks: true}, {Name: "wood", Symbol: "w"}, {Name: "swamp", Symbol: "~"},
		},
		Board: &api.Board{Width: side, Height: side, Cells: terrain},
	}}
	if costs {
		g.given.Costs = map[string]int32{"wood": 2, "swamp": 5}
	}
	for len(g.open) < nearQueries*(1+nearTargets) {
		if c := dice.IntN(len(terrain)); terrain[c] != 1 {
			g.open = append(g.open, board.Cell(c))
		}
	}
	layout, err := path.NewLayout(g.given)
	if err != nil {
		return nil, err
	}
	g.board = layout.Board
	g.m, err = path.NewMap(layout.Board, layout.Terrain, layout.Movement).Prepared(l.ctx)
	return g, err
}

func (g *ground) positions(cells []board.Cell) (all []*api.Position) {
	for _, c := range cells {
		all = append(all, g.board.Position(c))
	}
	return all
}

// question is a batch of queries, each about a few of a ground's open cells.
type question struct {
	name           string
	queries, cells int
	method         string
	ask            func(f *path.Finder, cells, scratch []board.Cell) []board.Cell
	request        func(boardID string, queries [][]*api.Position) (in, out proto.Message)
}

func questions(costs bool) []question {
	count := pathQueries
	if costs {
		count = dearQueries
	}
	paths := func(detail api.PathDetail) func(string, [][]*api.Position) (proto.Message, proto.Message) {
		return func(id string, queries [][]*api.Position) (proto.Message, proto.Message) {
			in := &api.FindPathsRequest{BoardId: id, Detail: detail}
			for _, at := range queries {
				in.Queries = append(in.Queries, &api.PathQuery{From: at[0], To: at[1]})
			}
			return in, new(api.FindPathsResponse)
		}
	}
	return []question{
		{"paths", count, 2, api.PathingService_FindPaths_FullMethodName, func(f *path.Finder, cells, scratch []board.Cell) []board.Cell {
			f.Path(cells[0], cells[1])
			return f.AppendWaypoints(scratch[:0])
		}, paths(api.PathDetail_PATH_DETAIL_WAYPOINTS)},
		{"distances", count, 2, api.PathingService_FindPaths_FullMethodName, func(f *path.Finder, cells, scratch []board.Cell) []board.Cell {
			f.Path(cells[0], cells[1])
			return scratch
		}, paths(api.PathDetail_PATH_DETAIL_LENGTH)},
		{"field", 1, nearTargets, api.PathingService_FindFields_FullMethodName, func(f *path.Finder, cells, scratch []board.Cell) []board.Cell {
			f.Spread(cells, math.Inf(1))
			return scratch
		}, func(id string, queries [][]*api.Position) (proto.Message, proto.Message) {
			return &api.FindFieldsRequest{BoardId: id, Queries: []*api.SpreadQuery{{Sources: queries[0]}}}, new(api.FindFieldsResponse)
		}},
		{"reachable", nearQueries, 1, api.PathingService_FindReachable_FullMethodName, func(f *path.Finder, cells, scratch []board.Cell) []board.Cell {
			f.SortByDistance(f.Spread(cells, reachLimit))
			return scratch
		}, func(id string, queries [][]*api.Position) (proto.Message, proto.Message) {
			in := &api.FindReachableRequest{BoardId: id}
			for _, at := range queries {
				in.Queries = append(in.Queries, &api.SpreadQuery{Sources: at, Limit: new(float64(reachLimit))})
			}
			return in, new(api.FindReachableResponse)
		}},
		{"nearest", dearQueries, 1 + nearTargets, api.PathingService_FindNearest_FullMethodName, func(f *path.Finder, cells, scratch []board.Cell) []board.Cell {
			for _, target := range f.Nearest(cells[0], cells[1:], 1, math.Inf(1)) {
				f.Choose(target)
				scratch = f.AppendWaypoints(scratch[:0])
			}
			return scratch
		}, func(id string, queries [][]*api.Position) (proto.Message, proto.Message) {
			in := &api.FindNearestRequest{BoardId: id}
			for _, at := range queries {
				in.Queries = append(in.Queries, &api.NearestQuery{From: at[0], Targets: at[1:], Count: 1})
			}
			return in, new(api.FindNearestResponse)
		}},
	}
}

// batch is one question on one ground.
type batch struct {
	*lab
	question
	input, size string
}

func pathTasks(l *lab) (tasks []task) {
	for _, input := range []string{"flat", "costs"} {
		for _, q := range questions(input == "costs") {
			for _, size := range sizes {
				b := batch{l, q, input, size}
				tasks = append(tasks, task{Name{q.name, input, size, library}, b.byLibrary})
				tasks = append(tasks, l.callTasks(Name{q.name, input, size, ""}, q.method, b.messages)...)
			}
		}
	}
	return tasks
}

func (b batch) ground(w *stopwatch) (*ground, error) {
	w.cells = int(sides[b.size] * sides[b.size])
	return shared(b.lab, b.input+" ground "+b.size, func() (*ground, error) { return b.newGround(b.size, b.input == "costs") })
}

func (b batch) byLibrary(w *stopwatch) error {
	g, err := b.ground(w)
	if err != nil {
		return err
	}
	return w.time(here, 1, func(int) error {
		finder := g.m.Finder()
		defer finder.Release()
		var scratch []board.Cell
		for cells := range slices.Chunk(g.open[:b.queries*b.cells], b.cells) {
			scratch = b.ask(finder, cells, scratch)
		}
		return nil
	})
}

func (b batch) messages(w *stopwatch, v *venue) (in, out proto.Message, err error) {
	g, err := b.ground(w)
	if err != nil {
		return nil, nil, err
	}
	id, err := shared(b.lab, b.input+" board "+b.size+v.address, func() (string, error) {
		loaded, err := api.NewPathingServiceClient(v.Conn()).LoadBoard(b.ctx, &api.LoadBoardRequest{Board: g.given})
		return loaded.GetBoardId(), err
	})
	in, out = b.request(id, slices.Collect(slices.Chunk(g.positions(g.open[:b.queries*b.cells]), b.cells)))
	return in, out, err
}
