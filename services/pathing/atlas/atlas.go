// Package atlas keeps callers' boards, and answers the pathing service's stand-alone calls about them.
package atlas

import (
	"context"
	"runtime"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/path"
)

const (
	// callsPerCore bounds the calls at work, and so their memory. Others wait.
	callsPerCore = 4
	longestCall  = 30 * time.Second
)

var errTooLong = status.Errorf(codes.DeadlineExceeded, "a call may take %v at most; send fewer queries in each", longestCall)

// Atlas answers the stand-alone calls.
type Atlas struct {
	shelf *shelf
	slots chan struct{}
}

// New makes an atlas with no boards.
func New() *Atlas {
	return &Atlas{shelf: newShelf(keptBytes), slots: make(chan struct{}, callsPerCore*runtime.GOMAXPROCS(0))}
}

// boardRequest is a request that names a board or carries one.
type boardRequest interface {
	GetBoardId() string
	GetBoard() *api.PathBoard
}

// work waits for a slot, and runs a call on the board of its request.
func (a *Atlas) work(ctx context.Context, in boardRequest, call func(context.Context, *sheet) error) error {
	ctx, cancel := context.WithTimeoutCause(ctx, longestCall, errTooLong)
	defer cancel()
	select {
	case a.slots <- struct{}{}:
		defer func() { <-a.slots }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	s, err := a.open(ctx, in.GetBoardId(), in.GetBoard())
	if err != nil {
		return err
	}
	return call(ctx, s)
}

func (a *Atlas) open(ctx context.Context, id string, in *api.PathBoard) (*sheet, error) {
	switch {
	case id != "" && in != nil:
		return nil, fault.At("board", "give board or board_id, not both")
	case id != "":
		return a.shelf.named(id)
	case in == nil:
		return nil, fault.At("board", "it is missing; give a board, or the board_id of one that was loaded")
	}
	layout, err := path.NewLayout(in)
	if err != nil {
		return nil, fault.In("board", err)
	}
	frame, err := frameOf(in, layout)
	if err != nil {
		return nil, fault.In("board", err)
	}
	return a.shelf.keep(ctx, frame, layout, in.GetPrepare(), func() *path.Map {
		return path.NewMap(layout.Board, layout.Terrain, layout.Movement)
	})
}

// LoadBoard keeps a board.
func (a *Atlas) LoadBoard(ctx context.Context, in *api.LoadBoardRequest) (*api.LoadBoardResponse, error) {
	changed, err := a.ChangeBoard(ctx, &api.ChangeBoardRequest{Board: in.GetBoard(), Prepare: in.GetBoard().GetPrepare()})
	return &api.LoadBoardResponse{BoardId: changed.GetBoardId()}, err
}

// ChangeBoard keeps a board that differs from another in some cells.
func (a *Atlas) ChangeBoard(ctx context.Context, in *api.ChangeBoardRequest) (*api.ChangeBoardResponse, error) {
	out := new(api.ChangeBoardResponse)
	return out, a.work(ctx, in, func(ctx context.Context, s *sheet) error {
		if len(in.GetChanges()) > 0 || in.GetPrepare() != s.prepared {
			layout, changes, err := s.layout.With(in.GetChanges())
			if err != nil {
				return err
			}
			old := s.paths
			if s, err = a.shelf.keep(ctx, s.frame, layout, in.GetPrepare(), func() *path.Map { return old.With(changes...) }); err != nil {
				return err
			}
		}
		out.BoardId = s.id
		return nil
	})
}
