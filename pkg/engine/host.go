// Package engine is what the three engines share: reading a brief, running a policy, writing a report.
package engine

import (
	"context"
	"fmt"
	"runtime"

	"google.golang.org/grpc/status"

	"github.com/turnmesh/turnmesh/internal/cache"
	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/search"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Code carries out one of the policies that package doctrine describes.
type Code struct {
	Policy         *doctrine.Policy
	Survey, Refine func(t *Turn, params any)
}

// Implement ties a policy to its code. P is the type of the policy's Params. refine may be nil.
func Implement[P any](policy *doctrine.Policy, survey, refine func(t *Turn, params *P)) Code {
	typed := func(wave func(*Turn, *P)) func(*Turn, any) {
		return func(t *Turn, params any) {
			if wave != nil {
				wave(t, params.(*P))
			}
		}
	}
	return Code{policy, typed(survey), typed(refine)}
}

// Host answers briefs for one engine.
type Host struct {
	name    string
	codes   map[*doctrine.Policy]Code
	matches *cache.Cache[string, *setting]
	// A survey cannot be stopped once begun, so those that callers gave up on must not pile up.
	surveying chan struct{}
}

// setting is what an engine builds from a brief's match.
type setting struct {
	rules  *rules.Rules
	board  *board.Board
	side   int32
	code   Code
	params any
}

const (
	cachedMatches  = 256
	surveysPerCore = 4
)

// NewHost makes an engine out of its policies.
func NewHost(name string, codes ...Code) *Host {
	h := &Host{name: name, codes: map[*doctrine.Policy]Code{}}
	for _, code := range codes {
		h.codes[code.Policy] = code
	}
	h.matches, h.surveying = cache.New[string, *setting](cachedMatches), make(chan struct{}, surveysPerCore*runtime.GOMAXPROCS(0))
	return h
}

// Answer runs one wave of the policy that the brief's doctrine names.
func (h *Host) Answer(ctx context.Context, wave api.Wave, brief *api.Brief) (*api.Report, error) {
	if wave == api.Wave_WAVE_SURVEY {
		select {
		case h.surveying <- struct{}{}:
			defer func() { <-h.surveying }()
		case <-ctx.Done():
		}
		if err := ctx.Err(); err != nil {
			return nil, status.FromContextError(err).Err()
		}
	}
	s, err := h.setting(brief.GetMatch())
	if err != nil {
		return nil, fault.In("brief.match", err)
	}
	w, err := s.rules.Unpack(s.board, brief.GetWorld())
	if err != nil {
		return nil, fault.In("brief.world", err)
	}
	if err := w.UnpackLimits(brief); err != nil {
		return nil, fault.In("brief", err)
	}
	w.Seat(s.side)
	for i, report := range brief.GetSurvey() {
		if err := CheckReport(s.rules.Catalog, w, report); err != nil {
			return nil, fault.InItem("brief.survey", i, err)
		}
	}
	t := &Turn{
		Rules: s.rules, World: w, Side: s.side, Seed: brief.GetSeed(), Notes: brief.GetNotes(),
		Budget: search.NewBudget(ctx, brief.GetAllowance()), Survey: brief.GetSurvey(), Explain: brief.GetExplain(),
		Report: &api.Report{Engine: h.name},
	}
	if wave == api.Wave_WAVE_SURVEY {
		s.code.Survey(t, s.params)
	} else {
		s.code.Refine(t, s.params)
	}
	t.Report.Iterations, t.Report.CutShort = t.Budget.Done(), t.Budget.CutShort()
	return t.Report, nil
}

func (h *Host) setting(encoded []byte) (*setting, error) {
	key := string(encoded)
	if s, cached := h.matches.Get(key); cached {
		return s, nil
	}
	match := new(api.Match)
	if err := match.UnmarshalVT(encoded); err != nil {
		return nil, fmt.Errorf("not an encoded Match: %w", err)
	}
	s := &setting{side: match.GetSide()}
	err := fault.Range("side", s.side, 0, world.MaxSides-1)
	if err != nil {
		return nil, err
	}
	if s.rules, err = rules.New(match.GetRules()); err != nil {
		return nil, fault.In("rules", err)
	}
	if s.board, err = board.Shared(s.rules.Topology, match.GetBoard()); err != nil {
		return nil, fault.In("board", err)
	}
	if err := h.choose(s, doctrine.Of(match.GetDoctrine(), h.name)); err != nil {
		return nil, fault.In("doctrine."+h.name, err)
	}
	h.matches.Add(key, s, s.board.Size, len(key))
	return s, nil
}

func (h *Host) choose(s *setting, chosen *api.Policy) error {
	policy, err := doctrine.Lookup(h.name, chosen.GetName())
	if err != nil {
		return err
	}
	if err := policy.Fits(s.rules); err != nil {
		return err
	}
	var implemented bool
	if s.code, implemented = h.codes[policy]; !implemented {
		return fmt.Errorf("this engine has no code for policy %q", policy.Name)
	}
	s.params, err = policy.With(chosen.GetParams())
	return err
}
