// Package pathing answers how far, which way, and what pulls.
package pathing

import (
	"context"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/services/pathing/atlas"
	"github.com/turnmesh/turnmesh/services/pathing/field"
	"github.com/turnmesh/turnmesh/services/pathing/march"
)

// Service is the pathing engine.
type Service struct {
	api.UnsafePathingServiceServer // every call is implemented, some of them by the atlas
	*atlas.Atlas

	host *engine.Host
}

// New makes the engine.
func New() *Service {
	return &Service{Atlas: atlas.New(), host: engine.NewHost(doctrine.Pathing,
		engine.Implement(doctrine.Forage, field.Forage, route[doctrine.ForageParams]),
		engine.Implement(doctrine.Influence, field.Influence, route[doctrine.InfluenceParams]),
		engine.Implement(doctrine.Routes, nil, route[doctrine.PlainParams]),
		engine.Implement(doctrine.Claims, field.Claims, route[doctrine.PlainParams]),
		march.Code,
	)}
}

// Survey takes a quick look at a turn.
func (s *Service) Survey(ctx context.Context, in *api.PathingServiceSurveyRequest) (*api.PathingServiceSurveyResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_SURVEY, in.GetBrief())
	return &api.PathingServiceSurveyResponse{Report: report}, err
}

// Refine improves on the survey.
func (s *Service) Refine(ctx context.Context, in *api.PathingServiceRefineRequest) (*api.PathingServiceRefineResponse, error) {
	report, err := s.host.Answer(ctx, api.Wave_WAVE_REFINE, in.GetBrief())
	return &api.PathingServiceRefineResponse{Report: report}, err
}
