package gateway

import (
	"context"
	"errors"
	"slices"
	"time"

	"go.opentelemetry.io/otel/trace"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/durationpb"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// errand is one call to be made in a wave, and how it went.
type errand struct {
	peer   *peer
	brief  *api.Brief
	call   *api.Call
	report *api.Report // nil unless it is usable
}

func (t *turn) errand(p *peer) *errand {
	brief := &api.Brief{Match: t.brief, World: t.packed, Seed: t.seed, Notes: t.notes[p.name], Explain: t.question != nil}
	t.shown.Brief(brief)
	return &errand{peer: p, brief: brief}
}

// runSurvey asks every engine that is on. It has half the time, so that one frozen engine leaves
// the others their refinement.
func (t *turn) runSurvey(ctx context.Context, engines []*peer, due time.Time) {
	var errands []*errand
	for _, p := range engines {
		if !doctrine.Of(t.doctrine, p.name).GetOff() {
			errands = append(errands, t.errand(p))
		}
	}
	t.survey = t.wave(ctx, api.Wave_WAVE_SURVEY, errands, due.Add(-time.Until(due)/2))
}

// runRefinement asks the engines that have something to search, and pathing if there are goals to route.
func (t *turn) runRefinement(ctx context.Context, engines []*peer, due time.Time, thinkShare float64) {
	goals := slices.ContainsFunc(t.survey, func(r *api.Report) bool {
		return slices.ContainsFunc(r.GetGoals(), func(g *api.Goal) bool { return g.GetGain() != 0 })
	})
	var errands []*errand
	for _, p := range engines {
		i := slices.IndexFunc(t.survey, func(r *api.Report) bool { return r.GetEngine() == p.name })
		if i < 0 {
			continue
		}
		if share := t.allowance(t.survey[i], thinkShare); share != nil || goals && p.name == doctrine.Pathing {
			e := t.errand(p)
			e.brief.Allowance, e.brief.Survey = share, t.survey
			errands = append(errands, e)
		}
	}
	t.refinement = t.wave(ctx, api.Wave_WAVE_REFINE, errands, due)
}

var waveNames = map[api.Wave]string{api.Wave_WAVE_SURVEY: "survey", api.Wave_WAVE_REFINE: "refine"}

// wave runs errands at the same time, and gives the usable reports in the errands' order.
func (t *turn) wave(ctx context.Context, wave api.Wave, errands []*errand, due time.Time) (reports []*api.Report) {
	errands = slices.DeleteFunc(errands, func(e *errand) bool { return missed(t.budget, e.peer.name, wave) })
	if len(errands) == 0 {
		return nil
	}
	ctx, span := tracer().Start(ctx, waveNames[wave])
	defer span.End()
	ctx, cancel := context.WithDeadline(ctx, due)
	defer cancel()
	mesh.Together(errands, func(e *errand) { t.run(ctx, wave, e) })

	for _, e := range errands {
		t.calls = append(t.calls, e.call)
		if e.report == nil {
			continue
		}
		if notes := e.report.GetNotes(); len(notes) > 0 {
			t.notes[e.peer.name], e.report.Notes = notes, nil
		}
		reports = append(reports, e.report)
	}
	return reports
}

func (t *turn) run(ctx context.Context, wave api.Wave, e *errand) {
	ctx, span := tracer().Start(ctx, e.peer.name, trace.WithSpanKind(trace.SpanKindClient))
	defer span.End()
	start := time.Now()
	report, err := t.ask(ctx, e.peer, wave, e.brief)
	e.call = &api.Call{Engine: e.peer.name, Wave: wave, Elapsed: durationpb.New(time.Since(start))}
	defer describeCall(span, e.call)
	switch {
	case errors.Is(err, errSkipped):
		e.call.Outcome = api.Outcome_OUTCOME_SKIPPED
	case status.Code(err) == codes.DeadlineExceeded:
		e.call.Outcome, e.call.Error = api.Outcome_OUTCOME_LATE, err.Error()
	case err != nil:
		e.call.Outcome, e.call.Error = api.Outcome_OUTCOME_FAILED, err.Error()
	default:
		report.Engine = e.peer.name
		e.report, e.call.Outcome, e.call.Iterations = report, api.Outcome_OUTCOME_OK, report.GetIterations()
		if report.GetCutShort() {
			e.call.Outcome = api.Outcome_OUTCOME_CUT_SHORT
		}
	}
}
