package client

import (
	"context"
	"slices"

	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
)

// Board is a board that the pathing service was given. Its calls fill in the request's board and
// board_id, and send the board again to a replica that lacks it. It never changes, so goroutines may share one.
type Board struct {
	pathing api.PathingServiceClient
	id      string
	given   *api.PathBoard
	layout  *path.Layout
}

// LoadBoard gives the pathing service a board. The caller must not change the message afterwards.
func (c *Client) LoadBoard(ctx context.Context, board *api.PathBoard) (*Board, error) {
	layout, err := path.NewLayout(board)
	if err != nil {
		return nil, fault.In("board", err)
	}
	pathing := api.NewPathingServiceClient(c.conn)
	loaded, err := pathing.LoadBoard(ctx, &api.LoadBoardRequest{Board: board})
	if err != nil {
		return nil, err
	}
	return &Board{pathing, loaded.GetBoardId(), board, layout}, nil
}

// ID is the service's name for the board.
func (b *Board) ID() string { return b.id }

// Change gives a board that differs by some changes.
func (b *Board) Change(ctx context.Context, in *api.ChangeBoardRequest) (*Board, error) {
	layout, _, err := b.layout.With(in.GetChanges())
	if err != nil {
		return nil, err
	}
	out, err := callOn(ctx, b, b.pathing.ChangeBoard, func(id string, board *api.PathBoard) *api.ChangeBoardRequest {
		return &api.ChangeBoardRequest{BoardId: id, Board: board, Changes: in.GetChanges(), Prepare: in.GetPrepare()}
	})
	if err != nil {
		return nil, err
	}
	changed := &api.PathBoard{
		Topology: b.given.GetTopology(), Terrain: b.given.GetTerrain(), Board: layout.Board.Layout(), Costs: b.given.GetCosts(),
		CutCorners: b.given.GetCutCorners(), EqualDiagonals: b.given.GetEqualDiagonals(), Prepare: in.GetPrepare(),
	}
	changed.Board.Cells = layout.Terrain
	return &Board{b.pathing, out.GetBoardId(), changed, layout}, nil
}

// FindPaths finds shortest paths, or only their lengths.
func (b *Board) FindPaths(ctx context.Context, in *api.FindPathsRequest) (*api.FindPathsResponse, error) {
	return callOn(ctx, b, b.pathing.FindPaths, func(id string, board *api.PathBoard) *api.FindPathsRequest {
		return &api.FindPathsRequest{
			BoardId: id, Board: board, Queries: in.GetQueries(), Blocked: in.GetBlocked(), Detail: in.GetDetail(), Packed: in.GetPacked(),
		}
	})
}

// FindFields finds every cell's distance from the nearest of some sources.
func (b *Board) FindFields(ctx context.Context, in *api.FindFieldsRequest) (*api.FindFieldsResponse, error) {
	return callOn(ctx, b, b.pathing.FindFields, func(id string, board *api.PathBoard) *api.FindFieldsRequest {
		return &api.FindFieldsRequest{BoardId: id, Board: board, Queries: in.GetQueries(), Blocked: in.GetBlocked()}
	})
}

// FindReachable lists the cells within a distance of some sources.
func (b *Board) FindReachable(ctx context.Context, in *api.FindReachableRequest) (*api.FindReachableResponse, error) {
	return callOn(ctx, b, b.pathing.FindReachable, func(id string, board *api.PathBoard) *api.FindReachableRequest {
		return &api.FindReachableRequest{BoardId: id, Board: board, Queries: in.GetQueries(), Blocked: in.GetBlocked(), Packed: in.GetPacked()}
	})
}

// FindNearest finds the nearest of some targets, and the ways to them.
func (b *Board) FindNearest(ctx context.Context, in *api.FindNearestRequest) (*api.FindNearestResponse, error) {
	return callOn(ctx, b, b.pathing.FindNearest, func(id string, board *api.PathBoard) *api.FindNearestRequest {
		return &api.FindNearestRequest{
			BoardId: id, Board: board, Queries: in.GetQueries(), Blocked: in.GetBlocked(), Detail: in.GetDetail(), Packed: in.GetPacked(),
		}
	})
}

// callOn makes a call by the board's id, and again with the board itself if need be. The board
// goes inside the second call, because a separate one could reach another replica.
func callOn[In, Out any](
	ctx context.Context, b *Board, call func(context.Context, In, ...grpc.CallOption) (Out, error), request func(string, *api.PathBoard) In,
) (Out, error) {
	out, err := call(ctx, request(b.id, nil))
	if err != nil && slices.ContainsFunc(status.Convert(err).Details(), func(detail any) bool {
		info, ok := detail.(*errdetails.ErrorInfo)
		return ok && info.GetReason() == path.UnknownBoard
	}) {
		return call(ctx, request("", b.given))
	}
	return out, err
}
