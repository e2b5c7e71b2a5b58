package gateway

import (
	"slices"

	"github.com/cespare/xxhash/v2"
	"google.golang.org/protobuf/proto"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const cachedSettings, cachedEncodings = 256, 64

// setting is all that follows from a Match message. Only its breakers change.
type setting struct {
	rules       *rules.Rules
	start       *world.World
	side        int32
	doctrine    *api.Doctrine // spelt out
	brief       []byte        // the Match as engines are sent it
	fingerprint uint64        // ties memory bytes to the rules, board and side
	breakers    breakers
}

// match is one side's game in progress.
type match struct {
	*setting
	memory *world.Memory
	notes  map[string][]byte // by engine
	last   lastTurn
	tape   Tape // nil unless the gateway records it
}

// open checks a match and resumes it from its memory bytes, if there are any.
func (s *Service) open(in *api.Match, memory []byte) (*match, error) {
	if in == nil {
		return nil, fault.At("match", "give the rules, the board and the side to play")
	}
	set, err := s.setting(in)
	if err != nil {
		return nil, fault.In("match", err)
	}
	return set.resume(memory)
}

func (set *setting) resume(memory []byte) (*match, error) {
	start := *set.start
	m := &match{setting: set, memory: world.NewMemory(set.rules.Catalog, &start, set.side), notes: map[string][]byte{}}
	if len(memory) > 0 {
		if err := m.restore(memory); err != nil {
			return nil, err
		}
	}
	return m, nil
}

func (s *Service) setting(in *api.Match) (*setting, error) {
	key, err := proto.MarshalOptions{Deterministic: true}.Marshal(in) // or rules with maps would seldom be found again
	if err != nil {
		return nil, err
	}
	if set, cached := s.settings.Get(string(key)); cached {
		return set, nil
	}
	set, err := newSetting(in)
	if err == nil {
		s.settings.Add(string(key), set, set.start.Board.Size, len(key))
	}
	return set, err
}

func newSetting(in *api.Match) (*setting, error) {
	set := &setting{side: in.GetSide()}
	err := fault.Range("side", set.side, 0, world.MaxSides-1)
	if err != nil {
		return nil, err
	}
	if set.rules, err = rules.New(in.GetRules()); err != nil {
		return nil, fault.In("rules", err)
	}
	if set.start, err = set.rules.NewWorld(in.GetBoard()); err != nil {
		return nil, fault.In("board", err)
	}
	if set.doctrine, err = doctrine.Resolve(in.GetDoctrine(), set.rules); err != nil {
		return nil, fault.In("doctrine", err)
	}
	bare := &api.Match{Rules: in.GetRules(), Board: set.start.Board.Layout(), Side: set.side}
	// Stored memory depends on this encoding; TestStoredMemoryOpens notices if it ever changes.
	identity, err := proto.MarshalOptions{Deterministic: true}.Marshal(withoutTeams(bare))
	if err != nil {
		return nil, err
	}
	set.fingerprint = xxhash.Sum64(slices.Concat(identity, set.start.Terrain))
	bare.Doctrine = set.doctrine
	set.brief, err = proto.MarshalOptions{Deterministic: true}.Marshal(bare)
	return set, err
}

// withoutTeams leaves out what may change in mid-match, since alliances are made and broken.
func withoutTeams(match *api.Match) *api.Match {
	if len(match.GetRules().GetTeams()) > 0 {
		match = proto.CloneOf(match)
		match.Rules.Teams = nil
	}
	return match
}
