// Package battle answers whether a fight can be won, and how to fight it.
package battle

import (
	"context"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/services/battle/attrition"
	"github.com/turnmesh/turnmesh/services/battle/initiative"
	"github.com/turnmesh/turnmesh/services/battle/odds"
	"github.com/turnmesh/turnmesh/services/battle/sample"
	"github.com/turnmesh/turnmesh/services/battle/sorties"
	"github.com/turnmesh/turnmesh/services/battle/volley"
)

// Service is the battle engine.
type Service struct {
	api.UnimplementedBattleServiceServer

	host *engine.Host
}

// New makes the engine.
func New() *Service {
	return &Service{host: engine.NewHost(doctrine.Battle,
		engine.Implement(doctrine.Sample, sample.Survey, sample.Refine),
		initiative.Tree, initiative.Feeding,
		engine.Implement(doctrine.Volleys, volley.Survey, volley.Refine),
		engine.Implement(doctrine.Reflex, volley.Reflex, nil),
		engine.Implement(doctrine.Attrition, attrition.Survey, attrition.Refine),
		sorties.Code,
	)}
}

// Survey takes a quick look at a turn.
func (s *Service) Survey(ctx context.Context, in *api.BattleServiceSurveyRequest) (*api.BattleServiceSurveyResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_SURVEY, in.GetBrief())
	return &api.BattleServiceSurveyResponse{Report: report}, err
}

// Refine improves on the survey.
func (s *Service) Refine(ctx context.Context, in *api.BattleServiceRefineRequest) (*api.BattleServiceRefineResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_REFINE, in.GetBrief())
	return &api.BattleServiceRefineResponse{Report: report}, err
}

// Odds forecasts a fight.
func (*Service) Odds(ctx context.Context, in *api.OddsRequest) (*api.OddsResponse, error) {
	return odds.Forecast(ctx, in)
}
