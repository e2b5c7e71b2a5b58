package arena

import (
	"cmp"
	"context"
	"fmt"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/client"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/tape"
)

// tapedPlayer asks the gateway for each turn's record, and puts it on a tape.
type tapedPlayer struct {
	*client.Match
	options client.Options
	track   *tape.Track
	own     *tape.Writer // nil if the replay is a referee's
}

// taped records a mesh's player: in its referee's replay, or else in a file of its own.
func (m Mesh) taped(player *client.Match, match *api.Match, options client.Options) (games.Player, error) {
	switch {
	case m.refereed != nil:
		return &tapedPlayer{player, options, m.refereed.Seat(m.seat, match, nil), nil}, nil
	case m.Replays == nil:
		return player, nil
	}
	own, _, err := m.Replays.Create(match.GetRules().GetName())
	if err != nil {
		return nil, cmp.Or(err, player.Close())
	}
	return &tapedPlayer{player, options, own.Seat(int(match.GetSide()), match, nil), own}, nil
}

func (p *tapedPlayer) Turn(ctx context.Context, seen *api.Observation) (*api.Answer, error) {
	turn := &api.Turn{Observation: seen, Budget: p.options.Budget, Seed: p.options.Seed, Record: true}
	answer, err := p.Play(ctx, turn)
	if err == nil {
		p.track.Add(turn, answer)
	}
	return answer, err
}

func (p *tapedPlayer) Close() error { return cmp.Or(p.Match.Close(), p.own.Close()) }

// startReplay begins the match's replay, if the arena keeps them.
func (m *match) startReplay(entrants []Entrant) (err error) {
	spec := m.referee.Match(0).GetRules()
	m.replay, m.record.Replay, err = m.Mesh.Replays.Create(fmt.Sprintf("%s-seed%d", spec.GetName(), m.record.Seed))
	names := make([]string, len(entrants))
	for seat, entrant := range entrants {
		names[seat] = entrant.Name
	}
	m.replay.Lineup(spec, m.referee.World(), names)
	return err
}

// meshFor is the mesh on which a seat plays into the match's replay.
func (m *match) meshFor(seat int) Mesh {
	mesh := m.Mesh
	mesh.refereed, mesh.seat = m.replay, seat
	return mesh
}
