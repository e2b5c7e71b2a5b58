// Package planner answers what a side wants, who goes, and what is built.
package planner

import (
	"context"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/services/planner/buddy"
	"github.com/turnmesh/turnmesh/services/planner/campaign"
	"github.com/turnmesh/turnmesh/services/planner/dominion"
	"github.com/turnmesh/turnmesh/services/planner/fronts"
	"github.com/turnmesh/turnmesh/services/planner/muster"
	"github.com/turnmesh/turnmesh/services/planner/priorities"
	"github.com/turnmesh/turnmesh/services/planner/sends"
)

// Service is the planner engine.
type Service struct {
	api.UnimplementedPlannerServiceServer

	host *engine.Host
}

// New makes the engine.
func New() *Service {
	return &Service{host: engine.NewHost(doctrine.Planner,
		engine.Implement(doctrine.Fronts, fronts.Survey, nil),
		engine.Implement(doctrine.Levy, muster.Levy, nil),
		engine.Implement(doctrine.Campaign, campaign.Survey, campaign.Refine),
		engine.Implement(doctrine.Priorities, priorities.Survey, nil),
		engine.Implement(doctrine.Buddies, buddy.Survey, nil),
		engine.Implement(doctrine.Timetable, sends.Timetable, sends.CompareStrategies),
		engine.Implement(doctrine.Attraction, sends.Attraction, nil),
		engine.Implement(doctrine.Rush, sends.Rush, nil),
		engine.Implement(doctrine.Garrison, sends.Garrison, nil),
		dominion.Code,
	)}
}

// Survey takes a quick look at a turn.
func (s *Service) Survey(ctx context.Context, in *api.PlannerServiceSurveyRequest) (*api.PlannerServiceSurveyResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_SURVEY, in.GetBrief())
	return &api.PlannerServiceSurveyResponse{Report: report}, err
}

// Refine improves on the survey.
func (s *Service) Refine(ctx context.Context, in *api.PlannerServiceRefineRequest) (*api.PlannerServiceRefineResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_REFINE, in.GetBrief())
	return &api.PlannerServiceRefineResponse{Report: report}, err
}
