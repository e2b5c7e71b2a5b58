package atlas

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// A swamp that is dearer to cross than to go round, and a cell walled off at the bottom right.
const marsh = `"board": {"topology": {"shape": "SHAPE_SQUARES"}, "costs": {"swamp": 5},
	"terrain": [{"name": "grass", "symbol": "."}, {"name": "swamp", "symbol": "~"}, {"name": "rock", "symbol": "#", "blocks": true}],
	"board": {"rows": [".~..", "...#", "..#."]}}`

const roads = `"board": {"topology": {"shape": "SHAPE_GRAPH"}, "board": {"nodes": ["a", "b", "c"],
	"links": [{"from": "a", "to": "b", "length": 2, "oneWay": true}, {"from": "b", "to": "c"}, {"from": "c", "to": "a", "length": 9}]}}`

func parse[M any, P interface {
	*M
	proto.Message
}](t testing.TB, fields string) P {
	t.Helper()
	m := P(new(M))
	if err := protojson.Unmarshal([]byte("{"+fields+"}"), m); err != nil {
		t.Fatal(err)
	}
	return m
}

// ask makes the call that a name stands for, and gives its answer without the board's id.
func ask(t *testing.T, call, fields string) (out proto.Message, err error) {
	t.Helper()
	switch a := New(); call {
	case "paths":
		out, err = a.FindPaths(t.Context(), parse[api.FindPathsRequest](t, fields))
	case "fields":
		out, err = a.FindFields(t.Context(), parse[api.FindFieldsRequest](t, fields))
	case "reachable":
		out, err = a.FindReachable(t.Context(), parse[api.FindReachableRequest](t, fields))
	case "nearest":
		out, err = a.FindNearest(t.Context(), parse[api.FindNearestRequest](t, fields))
	default:
		out, err = a.ChangeBoard(t.Context(), parse[api.ChangeBoardRequest](t, fields))
	}
	if err == nil {
		out.ProtoReflect().Clear(out.ProtoReflect().Descriptor().Fields().ByName("board_id"))
	}
	return out, err
}

func TestAnswers(t *testing.T) {
	for _, c := range [][3]string{
		{
			"paths", marsh + `, "queries": [{"from": {}, "to": {"x": 2}}, {"from": {}, "to": {"x": 3, "y": 2}}, {"from": {}, "to": {}}]`,
			`{"paths": [{"found": true, "length": 4, "cells": {"x": [0, 0, 2, 2], "y": [0, 1, 1, 0]}}, {}, {"found": true, "cells": {"x": [0], "y": [0]}}]}`,
		},
		{
			"paths", marsh + `, "detail": "PATH_DETAIL_STEPS", "packed": true, "blocked": [{}],
				"queries": [{"from": {}, "to": {"x": 2}, "blocked": [{"x": 1, "y": 1}]}, {"from": {}, "to": {"x": 2}}, {"from": {"x": 2}, "to": {}}]`,
			`{"paths": [{"found": true, "length": 6, "cells": {"packed": [0, 1, 2]}}, {"found": true, "length": 4, "cells": {"packed": [0, 4, 5, 6, 2]}}, {}]}`,
		},
		{"paths", marsh + `, "detail": "PATH_DETAIL_LENGTH", "queries": [{"from": {}, "to": {"x": 1}}]`, `{"paths": [{"found": true, "length": 5}]}`},
		{
			"fields", strings.Replace(marsh, `"symbol": "."`, `"symbol": ".", "cost": 2`, 1) + `, "queries": [{"sources": [{}], "limit": 5}]`,
			`{"fields": [{"distances": [0, 5, -1, -1, 2, 4, -1, -1, 4, -1, -1, -1]}]}`,
		},
		{
			"paths", roads + `, "queries": [{"from": {"node": "a"}, "to": {"node": "c"}}, {"from": {"node": "b"}, "to": {"node": "a"}}]`,
			`{"paths": [{"found": true, "length": 3, "cells": {"nodes": ["a", "b", "c"]}}, {"found": true, "length": 10, "cells": {"nodes": ["b", "c", "a"]}}]}`,
		},
		{
			"fields", marsh + `, "queries": [{"sources": [{}, {"x": 3}]}, {"sources": [{"x": 1}], "inward": true, "limit": 5}]`,
			`{"fields": [{"distances": [0, 5, 1, 0, 1, 2, 2, -1, 2, 3, -1, -1]}, {"distances": [5, 0, 5, -1, -1, 5, -1, -1, -1, -1, -1, -1]}]}`,
		},
		{
			"reachable", marsh + `, "queries": [{"sources": [{}], "limit": 2}, {"sources": [{}], "limit": 0}]`,
			`{"reachable": [{"cells": {"x": [0, 0, 1, 0], "y": [0, 1, 1, 2]}, "distances": [0, 1, 2, 2]}, {"cells": {"x": [0], "y": [0]}, "distances": [0]}]}`,
		},
		{
			"nearest", marsh + `, "detail": "PATH_DETAIL_LENGTH",
				"queries": [{"from": {}, "targets": [{"x": 3, "y": 2}, {"x": 1}, {"x": 2}, {"x": 2}], "count": 9}, {"from": {}, "targets": [{"x": 1}], "limit": 4}]`,
			`{"nearest": [{"targets": [{"index": 2, "path": {"found": true, "length": 4}}, {"index": 1, "path": {"found": true, "length": 5}}]}, {}]}`,
		},
	} {
		got, err := ask(t, c[0], c[1])
		if err != nil {
			t.Fatal(err)
		}
		want := got.ProtoReflect().New().Interface()
		if err := protojson.Unmarshal([]byte(c[2]), want); err != nil || !proto.Equal(got, want) {
			t.Errorf("want %s, got %v (%v)", c[2], got, err)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	const huge = `"board": {"topology": {"shape": "SHAPE_SQUARES"}, "board": {"width": 1024, "height": 1024}}`
	for _, c := range [][3]string{
		{"paths", ``, "board: it is missing"},
		{"paths", marsh + `, "boardId": "x"`, "board: give board or board_id"},
		{"paths", `"board": {}`, "board.topology.shape:"},
		{"paths", strings.Replace(marsh, `"swamp": 5`, `"swamp": 256`, 1), "board.costs.swamp: 256 is out of range"},
		{"paths", strings.Replace(marsh, `"swamp": 5`, `"bog": 5`, 1), `"bog" is not a terrain's name`},
		{"paths", strings.Replace(marsh, `"grass"`, `"rock"`, 1), "board.terrain[2].name:"},
		{"paths", strings.Replace(marsh, `"costs"`, `"cutCorners": true, "costs"`, 1), "board.topology.diagonals:"},
		{"paths", marsh + `, "queries": [{"from": {}}]`, "queries[0].to: it is missing"},
		{"paths", marsh + `, "queries": [{"from": {"y": 3}, "to": {}}]`, "queries[0].from.y: 3 is off the board"},
		{"paths", marsh + `, "blocked": [{}, {"x": -1}]`, "blocked[1].x:"},
		{"paths", marsh + `, "detail": 9`, "detail: 9"},
		{"fields", marsh + `, "queries": [{}]`, "queries[0].sources: there are none"},
		{"fields", huge + `, "queries": [` + strings.Repeat(`{"sources": [{}], "limit": 1},`, 2) + `{}]`, "queries[2].answer:"},
		{"reachable", marsh + `, "queries": [{"sources": [{}], "limit": "NaN"}]`, "queries[0].limit: NaN"},
		{"nearest", marsh + `, "queries": [{"from": {}, "count": -1}]`, "queries[0].count:"},
		{"nearest", roads + `, "queries": [{"from": {"node": "z"}}]`, "queries[0].from.node:"},
		{"change", marsh + `, "changes": [{"at": {}, "terrain": "lava"}]`, "changes[0].terrain:"},
	} {
		if _, err := ask(t, c[0], c[1]); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("want %q, got %v", c[2], err)
		}
	}
}

func load(t *testing.T, a *Atlas, fields string) string {
	t.Helper()
	loaded, err := a.LoadBoard(t.Context(), parse[api.LoadBoardRequest](t, fields))
	if err != nil {
		t.Fatal(err)
	}
	return loaded.GetBoardId()
}

func TestIdsFollowContent(t *testing.T) {
	a := New()
	var ids []string
	for _, edit := range [][2]string{{"", ""}, {".~..", "#~.."}, {": 5", ": 6"}, {"SQUARES", "HEXES"}, {`"costs"`, `"prepare": true, "costs"`}} {
		fields := strings.Replace(marsh, edit[0], edit[1], 1)
		id := load(t, a, fields)
		if slices.Contains(ids, id) || id != load(t, New(), fields) {
			t.Fatalf("after %q the id is %s, beside %v", edit, id, ids)
		}
		ids = append(ids, id)
	}
	changed, err := New().ChangeBoard(t.Context(), parse[api.ChangeBoardRequest](t, marsh+`, "changes": [{"at": {}, "terrain": "rock"}]`))
	if err != nil || changed.GetBoardId() != ids[1] {
		t.Errorf("the changed board is %v, not %s (%v)", changed, ids[1], err)
	}
}

func TestTheLeastUsedBoardMakesRoom(t *testing.T) {
	a := New()
	first := load(t, a, marsh)
	a.shelf.room = (keptBytes - a.shelf.room) * 3 / 2
	second := load(t, a, strings.Replace(marsh, ": 5", ": 6", 1))
	load(t, a, marsh)
	load(t, a, strings.Replace(marsh, ": 5", ": 7", 1))
	for id, want := range map[string]codes.Code{first: codes.OK, second: codes.NotFound} {
		if _, err := a.FindPaths(t.Context(), &api.FindPathsRequest{BoardId: id}); status.Code(err) != want {
			t.Errorf("want %v, got %v", want, err)
		}
	}
}

func TestCallsShareABoard(t *testing.T) {
	a, in := New(), parse[api.FindPathsRequest](t, `"board": {"topology": {"shape": "SHAPE_SQUARES", "diagonals": true}, "prepare": true,
		"board": {"rows": ["...", "..."]}}, "queries": [{"from": {}, "to": {"x": 2}, "blocked": [{"x": 1}]}, {"from": {}, "to": {"x": 2}}]`)
	var group sync.WaitGroup
	for range 2 * cap(a.slots) {
		group.Go(func() {
			out, err := a.FindPaths(t.Context(), in)
			if err != nil || out.GetPaths()[0].GetLength() != 4 || out.GetPaths()[1].GetLength() != 2 {
				t.Errorf("got %v (%v)", out, err)
			}
		})
	}
	if group.Wait(); a.shelf.sheets.Len() != 1 {
		t.Errorf("%d boards are kept", a.shelf.sheets.Len())
	}
}

func TestALongBatchStopsWhenCancelled(t *testing.T) {
	in := parse[api.FindNearestRequest](t, `"board": {"topology": {"shape": "SHAPE_HEXES"}, "board": {"width": 99, "height": 99}},
		"queries": [{"from": {}, "targets": [{"x": 98, "y": 98}]}]`)
	in.Queries = slices.Repeat(in.GetQueries(), MaxQueries)
	ctx, cancel := context.WithCancel(t.Context())
	_, _, err := answer(ctx, New(), in, false, func(b *batch, q *api.NearestQuery, out *api.Nearest) error {
		cancel()
		return b.nearest(q, out, api.PathDetail_PATH_DETAIL_LENGTH)
	})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func FuzzFindPaths(f *testing.F) {
	for _, fields := range []string{
		marsh + `, "queries": [{"from": {}, "to": {"x": 2}, "blocked": [{"y": 1}]}]`,
		roads + `, "queries": [{"from": {"node": "a"}, "to": {"node": "c"}}]`,
		`"board": {"topology": {"shape": "SHAPE_SQUARES", "diagonals": true}, "prepare": true, "board": {"rows": ["..#", "..."]}},
			"queries": [{"from": {}, "to": {"x": 2, "y": 1}}]`,
	} {
		seed, err := parse[api.FindPathsRequest](f, fields).MarshalVT()
		if err != nil {
			f.Fatal(err)
		}
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		in := new(api.FindPathsRequest)
		if in.UnmarshalVT(data) != nil {
			return
		}
		out, err := New().FindPaths(t.Context(), in)
		if err == nil && len(out.GetPaths()) != len(in.GetQueries()) {
			t.Fatalf("%d paths for %d queries", len(out.GetPaths()), len(in.GetQueries()))
		}
		for _, p := range out.GetPaths() {
			if length := p.GetLength(); length < 0 || math.IsNaN(length) {
				t.Fatalf("got %v", p)
			}
		}
	})
}
