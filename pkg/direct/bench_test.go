package direct_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/stage"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/direct"
)

// BenchmarkRead sends every unit to a place of its own, or all to one, on a board that is a tenth wall.
func BenchmarkRead(b *testing.B) {
	for _, k := range []kind{kinds[0], kinds[3]} {
		for _, size := range []struct{ side, units, places int }{{24, 30, 30}, {128, 300, 1}, {128, 300, 300}, {400, 3000, 1}, {400, 3000, 3000}} {
			b.Run(fmt.Sprintf("%s/%d cells a side/%d units/%d places", k.name, size.side, size.units, size.places), func(b *testing.B) {
				r, dice := k.file(b, "{id: 1, type: foot}", "").Rules, rand.New(rand.NewPCG(1, 2))
				cells := dice.Perm(size.side * size.side)
				layout, seen := &api.Board{Width: int32(size.side), Height: int32(size.side), Cells: make([]byte, len(cells))}, new(api.Observation)
				for _, c := range slices.Backward(cells[len(cells)*9/10:]) {
					layout.Cells[c] = 1
				}
				for i, c := range cells[:size.units] {
					goal := cells[size.units+i%size.places]
					mark := &api.Mark{X: int32(goal % size.side), Y: int32(goal / size.side)}
					seen.Units = append(seen.Units, &api.Unit{Type: "foot", X: int32(c % size.side), Y: int32(c / size.side), Directive: &api.Directive{Post: &api.Directive_GoTo{GoTo: mark}}})
				}
				w, err := r.NewPosition(layout, "start", seen)
				stage.Must(b, err)
				for b.Loop() {
					_, err = direct.Read(r, w, 0, seen, time.Time{})
					stage.Must(b, err)
				}
			})
		}
	}
}
