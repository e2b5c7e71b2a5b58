package gateway

import (
	"context"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
)

// peer is one engine, as the gateway calls it.
type peer struct {
	name string
	ask  func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error)
}

func peers(e Engines) []*peer {
	return []*peer{
		{name: doctrine.Planner, ask: func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error) {
			if wave == api.Wave_WAVE_SURVEY {
				return reportOf(e.Planner.Survey(ctx, &api.PlannerServiceSurveyRequest{Brief: brief}))
			}
			return reportOf(e.Planner.Refine(ctx, &api.PlannerServiceRefineRequest{Brief: brief}))
		}},
		{name: doctrine.Pathing, ask: func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error) {
			if wave == api.Wave_WAVE_SURVEY {
				return reportOf(e.Pathing.Survey(ctx, &api.PathingServiceSurveyRequest{Brief: brief}))
			}
			return reportOf(e.Pathing.Refine(ctx, &api.PathingServiceRefineRequest{Brief: brief}))
		}},
		{name: doctrine.Battle, ask: func(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error) {
			if wave == api.Wave_WAVE_SURVEY {
				return reportOf(e.Battle.Survey(ctx, &api.BattleServiceSurveyRequest{Brief: brief}))
			}
			return reportOf(e.Battle.Refine(ctx, &api.BattleServiceRefineRequest{Brief: brief}))
		}},
	}
}

func reportOf[R interface{ GetReport() *api.Report }](response R, err error) (*api.Report, error) {
	return response.GetReport(), err
}
