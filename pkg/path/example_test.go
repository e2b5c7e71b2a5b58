package path_test

import (
	"fmt"
	"log"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/path"
)

func Example() {
	layout, err := path.NewLayout(&api.PathBoard{
		Topology: &api.Topology{Shape: api.Shape_SHAPE_SQUARES},
		Terrain:  []*api.TerrainType{{Name: "grass", Symbol: "."}, {Name: "swamp", Symbol: "~"}},
		Board:    &api.Board{Rows: []string{".~.", "..."}},
		Costs:    map[string]int32{"swamp": 5},
	})
	if err != nil {
		log.Fatal(err)
	}
	b := layout.Board
	finder := path.NewMap(b, layout.Terrain, layout.Movement).Finder()
	defer finder.Release()

	length, _ := finder.Path(b.At(0, 0), b.At(2, 0))
	fmt.Println(length, finder.AppendSteps(nil))

	finder.Block(b.At(1, 1))
	length, _ = finder.Path(b.At(0, 0), b.At(2, 0))
	fmt.Println(length, finder.AppendSteps(nil))
	// Output:
	// 4 [0 3 4 5 2]
	// 6 [0 1 2]
}
