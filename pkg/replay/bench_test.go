package replay_test

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/tape"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// BenchmarkRecording answers the turns of one match again and again, without and with recording, and
// compares the medians. With -cpu 1, compressing and writing in the background are on the clock too.
func BenchmarkRecording(b *testing.B) {
	for _, game := range builtin.Names() {
		b.Run(game+"/default", func(b *testing.B) { benchmarkRecording(b, game, nil) })
	}
	b.Run("ants/no-search", func(b *testing.B) { benchmarkRecording(b, "ants", &api.Budget{Iterations: new(int64(0))}) })
}

// rerun is a recorded match, decoded so that it can be asked again.
type rerun struct {
	mesh    *client.Client
	scenes  []*world.World
	turns   []map[int]*api.Turn // by scene and seat
	matches map[int]*api.Match
	answers int
}

func benchmarkRecording(b *testing.B, game string, budget *api.Budget) {
	longest := 60 // most games search on every turn
	if game == "ants" {
		longest = 300
	}
	m := rerun{mesh: taped.Mesh(b), matches: map[int]*api.Match{}}
	r, _ := read(b, taped.Play(b, m.mesh, game, nil, longest))
	for i := range r.Moments {
		scene, _, _ := r.Position(&r.Moments[i])
		m.scenes, m.turns = append(m.scenes, scene), append(m.turns, map[int]*api.Turn{})
		for _, turn := range r.Moments[i].Turns {
			request, _ := turn.Request()
			request.Turn.Budget = budget
			m.matches[turn.Seat], m.turns[i][turn.Seat] = request.GetMatch(), request.GetTurn()
			m.answers++
		}
	}
	files, _ := tape.InFolder(b.TempDir())
	var without, with []float64
	var size int64
	for b.Loop() {
		w, path, _ := files.Create(game)
		without, with = append(without, m.play(b, nil)), append(with, m.play(b, w))
		info, _ := os.Stat(path)
		size = info.Size()
	}
	median := func(all []float64) float64 { return slices.Sorted(slices.Values(all))[len(all)/2] }
	b.ReportMetric(median(without), "ms/turn")
	b.ReportMetric(100*(median(with)/median(without)-1), "%added")
	b.ReportMetric(float64(size)/float64(m.answers), "bytes/turn")
}

// play gives the milliseconds that an answer takes. The writer may be nil.
func (m *rerun) play(b *testing.B, w *tape.Writer) float64 {
	start, streams, tapes := time.Now(), map[int]*client.Match{}, map[int]*tape.Track{}
	for seat, match := range m.matches {
		stream, err := m.mesh.Open(b.Context(), match, client.Options{})
		if err != nil {
			b.Fatal(err)
		}
		defer stream.Close()
		streams[seat], tapes[seat] = stream, w.Seat(seat, match, nil)
	}
	for i, scene := range m.scenes {
		w.Scene(scene)
		for seat, turn := range m.turns[i] {
			turn.Record = w != nil
			answer, err := streams[seat].Play(b.Context(), turn)
			if err != nil {
				b.Fatal(err)
			} else if w != nil {
				tapes[seat].Add(turn, answer)
			}
		}
	}
	if err := w.Close(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start).Seconds() * 1000 / float64(m.answers)
}
