//go:build linux

package e2e

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"os/exec"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games/ants"
	"github.com/turnmesh/turnmesh/pkg/load"
)

func TestLoadPastTheLimitIsRefusedAndTheRestGoesOn(t *testing.T) {
	s := serve(t, nil, "--max-matches", "4")
	out := must(exec.Command(binary(t), "load", "--gateway", s.Address, "--matches", "12", "--rate", "10", "--turns", "60",
		"--deadline", "1m", "--iterations", "0", "--json").Output())(t)
	var report load.Report
	if err := json.Unmarshal(out, &report); err != nil || report.Peak != 4 || report.Refused == 0 || report.Turns < 60 ||
		report.Lost+report.Illegal+report.Late > 0 || report.Latency.Median <= 0 || report.Latency.Max < report.Latency.P99 {
		t.Errorf("%s (%v)", out, err)
	}
	if got := s.metric(t, "turnmesh_matches_refused_total"); got != float64(report.Refused) {
		t.Errorf("the gateway counts %v refusals, and its client %d", got, report.Refused)
	}
}

func TestKillsAndFreezesLoseNoMatch(t *testing.T) { chaos(t, 8, 4) }

// chaos kills or freezes one replica after another, of each service in turn, while matches are played.
func chaos(t *testing.T, faults, matches int) {
	c := startCluster(t, 2, nil, nil)
	var checks atomic.Int64
	test := load.Test{Client: c.dial(t), Game: ants.Game{}, Budget: budget(500*time.Millisecond, 50), Matches: matches, Rate: 10}
	test.Watch = checkMap(t, func() { checks.Add(1) })
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	done := make(chan *load.Report, 1)
	go func() {
		report, err := test.Run(ctx)
		if done <- report; err != nil {
			t.Error(err)
		}
	}()
	random := rand.New(rand.NewPCG(1, 2))
	for fault := range faults {
		service := services[fault%len(services)]
		victim := c[service][random.IntN(2)]
		if service == "gateway" { // the one with more to lose
			c[service][0].await(t, "hold matches", func() bool {
				first, second := c[service][0].metric(t, "turnmesh_matches"), c[service][1].metric(t, "turnmesh_matches")
				if victim = c[service][0]; second > first {
					victim = c[service][1]
				}
				return first+second >= float64(matches)
			})
		}
		time.Sleep(time.Duration(200+random.IntN(200)) * time.Millisecond)
		if fault/len(services)%2 == 0 {
			victim.kill()
			time.Sleep(200 * time.Millisecond)
			victim.start(t)
		} else {
			victim.freeze(t)
			time.Sleep(1500 * time.Millisecond)
			victim.thaw()
		}
	}
	stop()
	report := <-done
	t.Logf("%d faults, %d checkpoints held to the map: %+v", faults, checks.Load(), report)
	if report == nil || report.Lost+report.Illegal > 0 || report.Resumes == 0 || checks.Load() <= int64(report.Opened) {
		t.Fail()
	}
}

// scale is the share of its full length that a long test runs for.
func scale(t *testing.T) float64 {
	return must(strconv.ParseFloat(optIn(t, "TURNMESH_LONG", "test-long"), 64))(t)
}

func scaled[N int | time.Duration](t *testing.T, full N) N { return N(float64(full) * scale(t)) }

func within(deadline time.Duration) *api.Budget {
	return &api.Budget{Deadline: durationpb.New(deadline)}
}

// apply plays Ants against a cluster, and requires that no match is lost and no order illegal.
func apply(t *testing.T, c cluster, test load.Test) *load.Report {
	test.Client, test.Game = c.dial(t), ants.Game{}
	report := must(test.Run(t.Context()))(t)
	t.Logf("%+v", *report)
	if report.Lost+report.Illegal > 0 {
		t.Error("a match was lost, or an order was illegal")
	}
	return report
}

func (c cluster) account(t *testing.T) (megabytes float64) {
	for _, service := range services {
		s := c[service][0]
		megabytes += s.peakMemory(t)
		t.Logf("%s: peak %.0f MB, %.1f s of CPU, %.0f garbage collections",
			service, s.peakMemory(t), s.metric(t, "process_cpu_seconds_total"), s.metric(t, "go_gc_duration_seconds_count"))
	}
	return megabytes
}

func TestLongGarbageCollection(t *testing.T) {
	turns := scaled(t, 100_000)
	c := startCluster(t, 1, []string{"GOGC=5"}, nil) // a collection every few hundred kilobytes
	report := apply(t, c, load.Test{Matches: 2, Turns: turns, Budget: within(50 * time.Millisecond)})
	if c.account(t); report.Late > 10 || report.WorstLate > 50 {
		t.Error("want at most 10 late, none by more than 50 ms")
	}
}

func TestLongTwoHundredMatches(t *testing.T) {
	duration := scaled(t, 500*time.Second) // a whole game
	c := startCluster(t, 1, nil, nil)
	report := apply(t, c, load.Test{Matches: 200, Rate: 2, Duration: duration, Budget: within(500 * time.Millisecond)})
	if memory := c.account(t); report.Peak != 200 || report.Late > 0 || memory >= 1000 {
		t.Errorf("want 200 at once, none late, and under 1 GB; it took %.0f MB", memory)
	}
}

func TestLongOverload(t *testing.T) {
	duration := scaled(t, 500*time.Second)
	c := startCluster(t, 1, nil, nil)
	report := apply(t, c, load.Test{Matches: 600, Rate: 2, Duration: duration, Budget: within(500 * time.Millisecond)})
	if c.account(t); report.Late > 0 {
		t.Error("want none late among the matches admitted")
	}
}

func TestLongFaults(t *testing.T) { chaos(t, scaled(t, 100), 10) }

// TestLongSoak plays whole games, and beside them opens and abandons short ones.
func TestLongSoak(t *testing.T) {
	const samples = 60
	duration := scaled(t, 30*time.Minute)
	c := startCluster(t, 1, nil, nil)
	b := &api.Budget{Deadline: durationpb.New(500 * time.Millisecond), Think: durationpb.New(time.Millisecond)}
	seed := uint64(1000)
	churn := func(t *testing.T) {
		test := load.Test{Client: c.dial(t), Game: ants.Game{}, Matches: 20, Turns: 40, Budget: b, Seed: seed}
		must(test.Run(t.Context()))(t)
		_ = test.Client.Close()
		seed += 100
	}
	for range 100 { // a thousand maps, to fill the caches of boards and rules before anything is measured
		churn(t)
	}
	history := map[[2]string][]float64{}
	t.Run("soak", func(t *testing.T) {
		t.Run("games", func(t *testing.T) {
			t.Parallel()
			apply(t, c, load.Test{Matches: 6, Rate: 4, Duration: duration, Budget: b})
		})
		t.Run("churn", func(t *testing.T) {
			t.Parallel()
			for sample, start := 1, time.Now(); sample < samples; sample++ {
				churn(t)
				time.Sleep(time.Until(start.Add(duration * time.Duration(sample) / samples)))
				for _, service := range services {
					for _, series := range []string{"go_goroutines", "process_resident_memory_bytes"} {
						key := [2]string{service, series}
						history[key] = append(history[key], c[service][0].metric(t, series))
					}
				}
			}
		})
	})
	for key, values := range history {
		median := func(third int) float64 {
			return slices.Sorted(slices.Values(values[third*samples/3:][:samples/3-1]))[samples/6]
		}
		t.Logf("%s: medians of the three thirds are %.0f, %.0f and %.0f", key, median(0), median(1), median(2))
		if median(2) > 1.1*median(0)+2 {
			t.Errorf("%s is not level", key)
		}
	}
}
