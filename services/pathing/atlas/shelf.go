package atlas

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"
	"golang.org/x/sync/singleflight"
	"google.golang.org/genproto/googleapis/rpc/errdetails"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/path"
)

// keptBytes bounds the boards kept: three of the largest, prepared.
const keptBytes = 256 << 20

// sheet is a board that is kept.
type sheet struct {
	id       string
	frame    frame
	prepared bool
	layout   *path.Layout
	paths    *path.Map
}

func (s *sheet) bytes() int { return s.frame.bytes + len(s.layout.Terrain) + s.paths.Bytes() }

// frame stands for all of a board that changes leave alone.
type frame struct {
	hash  [sha256.Size]byte
	bytes int
}

func frameOf(in *api.PathBoard, layout *path.Layout) (frame, error) {
	encoded, err := proto.MarshalOptions{Deterministic: true}.Marshal(&api.PathBoard{
		Topology: in.GetTopology(), Terrain: layout.Legend, Board: layout.Board.Layout(),
		Costs: in.GetCosts(), CutCorners: in.GetCutCorners(), EqualDiagonals: in.GetEqualDiagonals(),
	})
	return frame{sha256.Sum256(encoded), len(encoded)}, err
}

// shelf holds the boards used most lately, up to a size.
type shelf struct {
	building singleflight.Group

	mu     sync.Mutex
	sheets *simplelru.LRU[string, *sheet]
	room   int // bytes to spare
}

func newShelf(bytes int) *shelf {
	s := &shelf{room: bytes}
	s.sheets, _ = simplelru.NewLRU(math.MaxInt, func(_ string, old *sheet) { s.room += old.bytes() }) // fails only for a size below 1
	return s
}

func (s *shelf) get(id string) (*sheet, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sheets.Get(id)
}

func (s *shelf) named(id string) (*sheet, error) {
	if known, ok := s.get(id); ok {
		return known, nil
	}
	lacking, err := status.Newf(codes.NotFound, "board_id: this replica has no board %.60q; make the call again with board in place of board_id", id).
		WithDetails(&errdetails.ErrorInfo{Reason: path.UnknownBoard, Domain: "turnmesh"})
	if err != nil {
		return nil, err
	}
	return nil, lacking.Err()
}

// keep gives the sheet for a layout. Calls that want the same new one share the work of building it.
func (s *shelf) keep(ctx context.Context, f frame, layout *path.Layout, prepare bool, build func() *path.Map) (*sheet, error) {
	// Preparing can change which of two equal paths is found, so it is part of the content.
	id := fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%x %x %t", f.hash, sha256.Sum256(layout.Terrain), prepare)))
	kept, err, _ := s.building.Do(id, func() (_ any, err error) {
		if known, ok := s.get(id); ok {
			return known, nil
		}
		made := &sheet{id: id, frame: f, prepared: prepare, layout: layout, paths: build()}
		if prepare {
			// It is finished even if the caller gives up, or one with short deadlines could never load it.
			if made.paths, err = made.paths.Prepared(context.WithoutCancel(ctx)); err != nil {
				return nil, err
			}
		}
		s.add(made)
		return made, nil
	})
	if err != nil {
		return nil, err
	}
	return kept.(*sheet), nil
}

func (s *shelf) add(made *sheet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.sheets.Add(made.id, made)
	for s.room -= made.bytes(); s.room < 0; {
		s.sheets.RemoveOldest()
	}
}
