package bench

import (
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
)

// BenchmarkLevels reports each level's mean and slowest turn, to set beside the default deadline.
func BenchmarkLevels(b *testing.B) {
	l := &lab{ctx: b.Context(), seed: 1}
	defer l.close()
	for _, g := range allGames {
		for _, size := range []string{usual, tenfold, huge} {
			for _, level := range doctrine.Levels {
				if size != huge || g.tiles {
					b.Run(g.name+"/"+size+"/"+level, func(b *testing.B) { timeLevel(b, l, g, size, level) })
				}
			}
		}
	}
}

func timeLevel(b *testing.B, l *lab, g *game, size, level string) {
	b.Helper()
	s, err := g.scene(l, size)
	if err != nil {
		b.Fatal(err)
	}
	v, _ := inside(l) // the scene has started it
	match := proto.CloneOf(s.match)
	match.Doctrine = &api.Doctrine{Base: level}
	var total, slowest time.Duration
	for b.Loop() {
		player, err := v.Open(l.ctx, match, client.Options{})
		if err != nil {
			b.Fatal(err)
		}
		for n, seen := range s.seen {
			answer, err := sound(player.Play(l.ctx, l.turn(n, seen, &api.Budget{Deadline: durationpb.New(time.Minute)})))
			if err != nil {
				b.Fatal(err)
			}
			took := answer.GetElapsed().AsDuration()
			total, slowest = total+took, max(slowest, took)
		}
		_ = player.Close()
	}
	b.ReportMetric(total.Seconds()*1000/float64(b.N*len(s.seen)), "mean-ms")
	b.ReportMetric(slowest.Seconds()*1000, "slowest-ms")
	b.ReportMetric(float64(len(s.truth[0].Units)), "units")
}
