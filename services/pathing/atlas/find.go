package atlas

import (
	"cmp"
	"context"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
)

// FindPaths finds shortest paths, or only their lengths.
func (a *Atlas) FindPaths(ctx context.Context, in *api.FindPathsRequest) (*api.FindPathsResponse, error) {
	if err := checkDetail(in.GetDetail()); err != nil {
		return nil, err
	}
	id, paths, err := answer(ctx, a, in, in.GetPacked(), func(b *batch, q *api.PathQuery, out *api.Path) error {
		from, fromErr := path.Locate(b.board, "from", q.GetFrom())
		to, toErr := path.Locate(b.board, "to", q.GetTo())
		if err := cmp.Or(fromErr, toErr); err != nil {
			return err
		}
		if length, found := b.Path(from, to); found {
			return b.trace(out, length, in.GetDetail())
		}
		return nil
	})
	return &api.FindPathsResponse{BoardId: id, Paths: paths}, err
}

// FindFields finds every cell's distance from the nearest of some sources.
func (a *Atlas) FindFields(ctx context.Context, in *api.FindFieldsRequest) (*api.FindFieldsResponse, error) {
	id, fields, err := answer(ctx, a, in, false, func(b *batch, q *api.SpreadQuery, out *api.DistanceField) error {
		if err := b.spend(b.board.Size); err != nil {
			return err
		}
		reached, err := b.spread(q)
		out.Distances = slices.Repeat([]float32{-1}, b.board.Size)
		for _, c := range reached {
			out.Distances[c] = float32(b.Distance(c))
		}
		return err
	})
	return &api.FindFieldsResponse{BoardId: id, Fields: fields}, err
}

// FindReachable lists the cells within a distance of some sources.
func (a *Atlas) FindReachable(ctx context.Context, in *api.FindReachableRequest) (*api.FindReachableResponse, error) {
	id, reachable, err := answer(ctx, a, in, in.GetPacked(), func(b *batch, q *api.SpreadQuery, out *api.Reachable) error {
		reached, err := b.spread(q)
		if err = cmp.Or(err, b.spend(distanceValues*len(reached))); err != nil {
			return err
		}
		b.SortByDistance(reached)
		out.Distances = make([]float64, len(reached))
		for i, c := range reached {
			out.Distances[i] = b.Distance(c)
		}
		out.Cells, err = b.list(reached)
		return err
	})
	return &api.FindReachableResponse{BoardId: id, Reachable: reachable}, err
}

func (b *batch) spread(q *api.SpreadQuery) ([]board.Cell, error) {
	sources, sourcesErr := b.locate("sources", q.GetSources())
	limit, limitErr := readLimit(q.Limit)
	switch err := cmp.Or(sourcesErr, limitErr); {
	case err != nil:
		return nil, err
	case len(sources) == 0:
		return nil, fault.At("sources", "there are none; give at least one")
	case q.GetInward():
		return b.Gather(sources, limit), nil
	}
	return b.Spread(sources, limit), nil
}

// FindNearest finds the nearest of some targets, and the ways to them.
func (a *Atlas) FindNearest(ctx context.Context, in *api.FindNearestRequest) (*api.FindNearestResponse, error) {
	if err := checkDetail(in.GetDetail()); err != nil {
		return nil, err
	}
	id, nearest, err := answer(ctx, a, in, in.GetPacked(), func(b *batch, q *api.NearestQuery, out *api.Nearest) error {
		return b.nearest(q, out, in.GetDetail())
	})
	return &api.FindNearestResponse{BoardId: id, Nearest: nearest}, err
}

func (b *batch) nearest(q *api.NearestQuery, out *api.Nearest, detail api.PathDetail) error {
	from, fromErr := path.Locate(b.board, "from", q.GetFrom())
	targets, targetsErr := b.locate("targets", q.GetTargets())
	limit, limitErr := readLimit(q.Limit)
	if err := cmp.Or(fromErr, targetsErr, limitErr, fault.Range("count", q.GetCount(), 0, MaxQueries)); err != nil {
		return err
	}
	found := b.Nearest(from, targets, int(max(q.GetCount(), 1)), limit)
	if err := b.spend(resultValues * len(found)); err != nil {
		return err
	}
	byCell := make(map[board.Cell]*api.NearTarget, len(found))
	for _, c := range found {
		byCell[c] = &api.NearTarget{Path: new(api.Path)}
		out.Targets = append(out.Targets, byCell[c])
	}
	for i, c := range slices.Backward(targets) {
		if near := byCell[c]; near != nil {
			near.Index = int32(i)
		}
	}
	for i, c := range found {
		b.Choose(c)
		if err := b.trace(out.Targets[i].GetPath(), b.Distance(c), detail); err != nil {
			return err
		}
	}
	return nil
}
