package replay_test

import (
	"os"
	"runtime"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/taped"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/games/builtin"
	"github.com/turnmesh/turnmesh/pkg/replay"
)

// BenchmarkRecording answers each turn of a match twice, with and without recording, taking turns to go
// first. Run it with -cpu 1: the background writing, and the referee's scenes, are then on the clock too.
func BenchmarkRecording(b *testing.B) {
	for _, game := range builtin.Names() {
		b.Run(game+"/default", func(b *testing.B) { benchmarkRecording(b, game, nil) })
	}
	b.Run("ants/no-search", func(b *testing.B) { benchmarkRecording(b, "ants", &api.Budget{Iterations: new(int64(0))}) })
}

func benchmarkRecording(b *testing.B, name string, budget *api.Budget) {
	const longest = 300
	game, _ := builtin.Find(name)
	files, _ := replay.InFolder(b.TempDir())
	mesh := taped.Mesh(b)
	var took [2]time.Duration // without, and with
	var answers, bytes int64
	for seed := uint64(1); b.Loop(); seed++ {
		referee, err := game.NewReferee(games.Setup{Seed: seed})
		if err != nil {
			b.Fatal(err)
		}
		w, path, _ := files.Create(name)
		streams, tapes := map[[2]int]*client.Match{}, map[int]*replay.Tape{}
		for seat := range referee.World().Sides {
			tapes[seat] = w.Seat(seat, referee.Match(seat), nil)
			for with := range took {
				if streams[[2]int{seat, with}], err = mesh.Open(b.Context(), referee.Match(seat), client.Options{}); err != nil {
					b.Fatal(err)
				}
			}
		}
		timed := func(with int, work func()) {
			start := time.Now()
			work()
			runtime.Gosched()
			took[with] += time.Since(start)
		}
		for turn := 0; turn < longest && len(referee.ToAct()) > 0; turn++ {
			timed(1, func() { w.Scene(referee.World()) })
			orders := make([][]*api.Order, len(tapes))
			for _, seat := range referee.ToAct() {
				seen := referee.Observe(seat)
				for _, with := range []int{turn % 2, 1 - turn%2} {
					timed(with, func() {
						request := &api.Turn{Observation: seen, Budget: budget, Record: with == 1}
						answer, err := streams[[2]int{seat, with}].Play(b.Context(), request)
						if orders[seat] = answer.GetOrders(); err != nil {
							b.Fatal(err)
						} else if with == 1 {
							tapes[seat].Add(request, answer)
						}
					})
				}
				answers++
			}
			referee.Step(orders)
		}
		timed(1, func() { _ = w.Close() })
		for _, stream := range streams {
			_ = stream.Close()
		}
		info, _ := os.Stat(path)
		bytes += info.Size()
	}
	b.ReportMetric(took[0].Seconds()*1000/float64(answers), "ms/turn")
	b.ReportMetric(100*(took[1]-took[0]).Seconds()/took[0].Seconds(), "%added")
	b.ReportMetric(float64(bytes)/float64(answers), "bytes/turn")
}
