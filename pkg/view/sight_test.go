package view_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/go-hclog"

	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/local"
	"github.com/turnmesh/turnmesh/pkg/replay"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/services/gateway"
)

func TestStrengthAndSightAreAsTheRulesHaveThem(t *testing.T) {
	folder := t.TempDir()
	files, err := tape.InFolder(folder)
	if err != nil {
		t.Fatal(err)
	}
	recorder := replay.NewRecorder(files, hclog.NewNullLogger())
	refereed := taped.Play(t, taped.Mesh(t, local.WithGateway(gateway.WithRecorder(recorder))), "testdata/lookout.yaml", nil, 1)
	if err := recorder.Close(); err != nil {
		t.Fatal(err)
	}
	oneSided, _ := filepath.Glob(filepath.Join(folder, "*"))
	if len(oneSided) != 1 {
		t.Fatalf("the gateway wrote %v", oneSided)
	}
	for name, path := range map[string]string{"a referee's": refereed, "a gateway's": oneSided[0]} {
		v := open(t, taped.Mesh(t), path)
		side := get[struct {
			Sides []struct{ Strength, FirstSeen []float64 }
		}](t, v, "/match").Sides[0]
		if side.Strength[0] != 1.5 {
			t.Errorf("%s: three times the worth at half the health is %v", name, side.Strength[0])
		}
		if !slices.Equal(side.FirstSeen, []float64{0, 0, 0, -1, -1, 0, 0, 0, -1, -1, -1, -1, -1}) {
			t.Errorf("%s: the cells were first seen in frames %v", name, side.FirstSeen)
		}
		seen := get[chunk](t, v, "/frames/0").Frames[0].Seen
		if len(seen) == 0 || !slices.Equal(seen[0], []byte{0b11100111, 0}) || path == refereed && !slices.Equal(seen[1], []byte{0, 0b11000}) {
			t.Errorf("%s: the sides see %08b", name, seen)
		}
	}
}
