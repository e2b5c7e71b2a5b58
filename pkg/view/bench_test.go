package view_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/turnmesh/turnmesh/internal/taped"
)

// BenchmarkView times the server's side of the page, on the replay that TURNMESH_REPLAY names or a short one.
func BenchmarkView(b *testing.B) {
	mesh, path := taped.Mesh(b), os.Getenv("TURNMESH_REPLAY")
	if path == "" {
		path = taped.Play(b, mesh, "ants", nil, 200)
	}
	v := open(b, mesh, path)
	frames := len(get[struct{ Turns []int }](b, v, "/match").Turns)
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			open(b, mesh, path)
		}
	})
	b.Run("frames", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			fetch(v, "localhost", fmt.Sprintf("/frames/%d", i*617%frames/20))
		}
	})
	b.Run("detail", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			fetch(v, "localhost", fmt.Sprintf("/detail/%d/0", i*617%(frames-1)))
		}
	})
}
