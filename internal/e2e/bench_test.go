//go:build linux

package e2e

import (
	"bytes"
	"slices"
	"testing"
	"time"

	"github.com/turnmesh/turnmesh/internal/fixture"
	"github.com/turnmesh/turnmesh/internal/testmesh"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/load"
)

// BenchmarkBusiestTurns replays a recorded game with search off, and times the tenth of its turns that show the most units.
func BenchmarkBusiestTurns(b *testing.B) {
	match, turns, err := ants.ReadTranscript(bytes.NewReader(fixture.Read(b, "games/ants/transcripts/big_cell_maze_p02_18.seat0.txt.gz")))
	if err != nil {
		b.Fatal(err)
	}
	var sizes []int
	for _, seen := range turns {
		sizes = append(sizes, len(seen.GetUnits()))
	}
	slices.Sort(sizes)
	busy := sizes[len(sizes)*9/10]
	replay := func(b *testing.B, gateway *client.Client) {
		var times []time.Duration
		for b.Loop() {
			player := must(gateway.Open(b.Context(), match, client.Options{Budget: budget(time.Second, 0)}))(b)
			for _, seen := range turns {
				start := time.Now()
				if answer := must(player.Turn(b.Context(), seen))(b); answer.GetDegraded() {
					b.Fatalf("turn %d was degraded: %v", answer.GetTurn(), answer.GetCalls())
				}
				if len(seen.GetUnits()) >= busy {
					times = append(times, time.Since(start))
				}
			}
			_ = player.Close()
		}
		latency := load.Summarize(times)
		b.ReportMetric(latency.Median, "median-ms")
		b.ReportMetric(latency.P99, "p99-ms")
		b.ReportMetric(float64(busy), "least-units")
	}
	b.Run("one process", func(b *testing.B) { replay(b, testmesh.Client(b)) })
	b.Run("four processes", func(b *testing.B) {
		c := startCluster(b, 1, nil, nil)
		replay(b, c.dial(b))
		for _, service := range services {
			b.ReportMetric(c[service][0].peakMemory(b), service+"-MB")
			b.ReportMetric(c[service][0].metric(b, "process_cpu_seconds_total")*1000/float64(b.N*len(turns)), service+"-cpu-ms/turn")
		}
	})
}
