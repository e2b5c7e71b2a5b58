package gateway

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hashicorp/go-hclog"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

func TestAFailingEngineIsSkippedAndThenUsedAgain(t *testing.T) {
	for name, fault := range map[string]behaviour{
		"dead":      dead,
		"frozen":    takes(time.Hour),
		"slow":      takes(600 * time.Millisecond),
		"panicking": func(context.Context, *api.Brief) (*api.Report, error) { panic("a bug") },
		"silent":    func(context.Context, *api.Brief) (*api.Report, error) { return nil, nil },
		"nonsense":  func(context.Context, *api.Brief) (*api.Report, error) { return &api.Report{Threats: []int32{-7}}, nil },
	} {
		for _, pace := range []time.Duration{10 * time.Millisecond, 500 * time.Millisecond} {
			t.Run(name+" "+pace.String(), func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					r := newRig(t)
					stream := r.opened(t)
					play := func() *api.Answer {
						time.Sleep(pace)
						return exchange(t, stream, &api.PlayRequest{Turn: r.turn(0)}).GetAnswer()
					}
					r.behave(fault)
					for turn, start := 0, time.Now(); time.Since(start) < 5*time.Second; turn++ {
						answer := play()
						skipped, took := battleOutcome(answer) == api.Outcome_OUTCOME_SKIPPED, answer.GetElapsed().AsDuration()
						if !answer.GetDegraded() || took >= defaultDeadline || skipped != (turn >= failuresToOpen) || skipped && took > 0 {
							t.Fatalf("turn %d: %v", turn, answer)
						}
					}
					r.behave(sound)
					for recovered := time.Now(); play().GetDegraded(); {
						if time.Since(recovered)+pace > 2*time.Second {
							t.Fatal("the engine is not used within 2 s of recovering")
						}
					}
				})
			})
		}
	}
}

func TestOneCallersFailuresDoNotCostAnother(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.behave(takes(20 * time.Millisecond))
		hasty := r.turn(1)
		hasty.Budget = &api.Budget{Deadline: durationpb.New(time.Millisecond)}
		for range failuresToOpen {
			r.decide(t, hasty, nil)
		}
		if got := battleOutcome(r.decide(t, hasty, nil).GetAnswer()); got != api.Outcome_OUTCOME_SKIPPED {
			t.Errorf("the hasty caller got %v", got)
		}
		if answer := r.decide(t, r.turn(1), nil).GetAnswer(); answer.GetDegraded() {
			t.Errorf("a caller with time enough got %v", answer)
		}

		r.behave(dead)
		for range failuresToOpen {
			r.decide(t, r.turn(1), nil)
		}
		r.behave(sound)
		r.position.Match.Rules.Name = "another game"
		if answer := r.decide(t, r.turn(1), nil).GetAnswer(); answer.GetDegraded() {
			t.Errorf("another game got %v", answer)
		}
	})
}

func TestACallerThatHangsUpIsNotLogged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var written strings.Builder
		r := newRig(t)
		r.log = hclog.New(&hclog.LoggerOptions{Output: &written})
		r.behave(takes(time.Hour))
		channel := mesh.NewChannel(r.log)
		r.Offer(channel)
		ctx, hangUp := context.WithCancel(t.Context())
		time.AfterFunc(time.Millisecond, hangUp)
		stream, _ := api.NewGatewayServiceClient(channel).Play(ctx)
		_, err := try(stream, &api.PlayRequest{Match: r.position.Match, Turn: r.turn(1)})
		if synctest.Wait(); err == nil || r.asked.Load() != 1 || written.Len() > 0 {
			t.Errorf("got %v, and the log holds %q", err, written.String())
		}
	})
}
