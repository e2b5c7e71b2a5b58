package atlas

import (
	"context"
	"math"
	"runtime"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
)

// Limits on a call.
const (
	MaxQueries = 100_000
	// MaxAnswer bounds the values in an answer, so that it is within the mesh's limits on a message.
	MaxAnswer = 2_500_000
)

// A cell of a grid or of a field counts as one value. These take more room.
const (
	nodeValues     = 4
	distanceValues = 2
	resultValues   = 12 // a query's result, or a target found
)

// yieldEvery is how long a batch holds a core before it lets turns through.
const yieldEvery = time.Millisecond

// batch is one call's queries on one board.
type batch struct {
	*path.Finder
	board   *board.Board
	packed  bool
	room    int          // values that the answer may still take
	scratch []board.Cell // for cells on their way in or out
	numbers []int32      // the rest of a block that the answer's lists are cut from
}

type blocking interface{ GetBlocked() []*api.Position }

type batchRequest[Q any] interface {
	boardRequest
	blocking
	GetQueries() []Q
}

// answer puts each query of a request to ask, with its cells blocked.
func answer[Q blocking, A any](ctx context.Context, a *Atlas, in batchRequest[Q], packed bool, ask func(*batch, Q, *A) error) (id string, answers []*A, err error) {
	queries := in.GetQueries()
	if err := fault.AtMost("queries", len(queries), MaxQueries); err != nil {
		return "", nil, err
	}
	err = a.work(ctx, in, func(ctx context.Context, s *sheet) error {
		b := &batch{Finder: s.paths.Finder(), board: s.layout.Board, packed: packed, room: MaxAnswer - resultValues*len(queries)}
		defer b.Release()
		if _, err := b.block(in); err != nil {
			return err
		}
		id, answers = s.id, make([]*A, len(queries))
		block, yielded := make([]A, len(queries)), time.Now()
		for i, query := range queries {
			answers[i] = &block[i]
			mark, err := b.block(query)
			if err == nil {
				err = ask(b, query, answers[i])
			}
			if err != nil {
				return fault.InItem("queries", i, err)
			}
			b.Unblock(mark)
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			// While a core is free of batches, yielding would only move this one away from its cache.
			if len(a.slots) >= cap(a.slots)/callsPerCore && time.Since(yielded) > yieldEvery {
				runtime.Gosched()
				yielded = time.Now()
			}
		}
		return nil
	})
	return id, answers, err
}

func (b *batch) block(in blocking) (mark int, err error) {
	cells, err := b.locate("blocked", in.GetBlocked())
	return b.Block(cells...), err
}

// locate reads a list of positions. The result lasts until b.scratch is used again.
func (b *batch) locate(field string, positions []*api.Position) ([]board.Cell, error) {
	b.scratch = b.scratch[:0]
	for i, p := range positions {
		c, err := b.board.Find(p)
		if err != nil {
			return nil, fault.InItem(field, i, err)
		}
		b.scratch = append(b.scratch, c)
	}
	return b.scratch, nil
}

func readLimit(limit *float64) (float64, error) {
	if limit == nil {
		return math.Inf(1), nil
	}
	return *limit, fault.Range("limit", *limit, 0, math.Inf(1))
}

// spend takes room in the answer.
func (b *batch) spend(values int) error {
	if b.room -= values; b.room < 0 {
		return fault.At("answer", "this query takes the call's answer past the limit of %d values; ask for less in each call", MaxAnswer)
	}
	return nil
}

// list writes cells in the form that the caller asked for.
func (b *batch) list(cells []board.Cell) (*api.Cells, error) {
	out, values := new(api.Cells), len(cells)
	switch {
	case b.packed:
		out.Packed = b.cut(len(cells))
		for i, c := range cells {
			out.Packed[i] = int32(c)
		}
	case b.board.IsGraph():
		out.Nodes, values = make([]string, len(cells)), nodeValues*len(cells)
		for i, c := range cells {
			_, _, out.Nodes[i] = b.board.Place(c)
		}
	default:
		out.X, out.Y = b.cut(len(cells)), b.cut(len(cells))
		for i, c := range cells {
			out.X[i], out.Y[i] = b.board.XY(c)
		}
	}
	return out, b.spend(values)
}

func (b *batch) cut(n int) (list []int32) {
	const longestBlock = 8 << 10
	if n > len(b.numbers) { // blocks grow with the answer
		b.numbers = make([]int32, max(n, min(MaxAnswer-b.room, longestBlock)))
	}
	list, b.numbers = b.numbers[:n:n], b.numbers[n:]
	return list
}

// trace writes the way that was last found.
func (b *batch) trace(out *api.Path, length float64, detail api.PathDetail) (err error) {
	out.Found, out.Length = true, length
	switch detail {
	case api.PathDetail_PATH_DETAIL_LENGTH:
		return nil
	case api.PathDetail_PATH_DETAIL_STEPS:
		b.scratch = b.AppendSteps(b.scratch[:0])
	default:
		b.scratch = b.AppendWaypoints(b.scratch[:0])
	}
	out.Cells, err = b.list(b.scratch)
	return err
}

func checkDetail(detail api.PathDetail) error {
	if _, known := api.PathDetail_name[int32(detail)]; !known {
		return fault.At("detail", "%d is not a level of detail; use one of the PATH_DETAIL_ names", detail)
	}
	return nil
}
