package gateway

import (
	"github.com/cespare/xxhash/v2"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/mesh"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxPlayed bounds the work of resuming. A client never needs more than checkpointTurns.
const maxPlayed = 4 * checkpointTurns

// lastTurn is what a match keeps in order to answer a repeated turn. Few are repeated or saved, so it is sealed only then.
type lastTurn struct {
	played *api.PlayedTurn // nil once it is sealed
	digest uint64          // of the request; 0 if there has been none
	answer []byte          // encoded
}

// digest identifies a turn and its doctrine, leaving out the deadline, which a second attempt may shorten.
// A turn without a number is always the next one, so it has none.
func (m *match) digest(in *api.Turn) uint64 {
	if in.GetObservation().GetTurn() == 0 {
		return 0
	}
	if budget := in.GetBudget(); budget.GetDeadline() != nil {
		deadline := budget.GetDeadline()
		defer func() { budget.Deadline = deadline }()
		budget.Deadline = nil
	}
	if budget := in.GetBudget(); budget != nil && budget.SizeVT() == 0 {
		defer func() { in.Budget = budget }()
		in.Budget = nil
	}
	encoded, _ := in.MarshalVT() // cannot fail
	return xxhash.Sum64(encoded) ^ xxhash.Sum64(m.brief)
}

// seal gives the last turn, with its digest and its encoded answer.
func (m *match) seal() *lastTurn {
	last := &m.last
	if played := last.played; played != nil {
		last.played, last.digest = nil, m.digest(played.GetTurn())
		last.answer, _ = played.GetAnswer().MarshalVT() // cannot fail
		if last.digest == 0 || len(last.answer) > maxMemory/4 {
			last.digest, last.answer = 0, nil
		}
	}
	return last
}

// once gives the last answer again if the turn is the last one again, and otherwise plays it.
func (m *match) once(in *api.Turn, play func() (*api.Answer, error)) (*api.Answer, error) {
	if in.GetObservation().GetTurn() == m.memory.World.Turn && m.seal().digest != 0 && m.digest(in) == m.last.digest {
		answer := new(api.Answer)
		return answer, fault.In("memory", mesh.Decode(m.last.answer, answer))
	}
	answer, err := play()
	if err != nil {
		return nil, err
	}
	m.last = lastTurn{played: &api.PlayedTurn{Turn: in, Answer: answer}}
	return answer, nil
}

// catchUp takes in the turns that were played after the match's memory was saved. No engine is
// asked, so it is quick, and the engines' notes stay as they were saved.
func (m *match) catchUp(played []*api.PlayedTurn) error {
	if err := fault.AtMost("played", len(played), maxPlayed); err != nil {
		return err
	}
	for i, p := range played {
		_, err := m.once(p.GetTurn(), func() (*api.Answer, error) {
			t, err := m.begin(p.GetTurn())
			if err != nil {
				return nil, fault.In("turn", err)
			}
			reader := m.rules.OrderReader(t.world, m.side)
			orders := make([]world.Order, len(p.GetAnswer().GetOrders()))
			for j, order := range p.GetAnswer().GetOrders() {
				if len(order.GetActions()) == 0 {
					continue // it only takes up an offer
				}
				if orders[j], err = reader.Read(order); err != nil {
					return nil, fault.InItem("answer.orders", j, err)
				}
			}
			m.memory.Expect(orders)
			return p.GetAnswer(), nil
		})
		if err != nil {
			return fault.InItem("played", i, err)
		}
	}
	return nil
}
