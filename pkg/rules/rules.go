// Package rules holds every mechanism that changes a turn's outcome, for referees and searches alike.
package rules

import (
	"cmp"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// MaxPhases bounds the phases of a turn.
const MaxPhases = 32

// Rules is a game's rules, checked and ready to run. It never changes, so goroutines may share one.
type Rules struct {
	*world.Catalog
	Spec *api.Rules
	// Kits holds what each unit type can do.
	Kits []Kit
	// Traits holds how each unit type fights where turns go by speed.
	Traits []Traits
	// Rate is how far cooldown counters fall in a turn.
	Rate int32
	// Yards holds what each site type can make, or nil.
	Yards []*Builder
	// SideTurn is nil unless sides take turns.
	SideTurn *SideTurn

	phases  []phase
	parts   []phase // mechanisms that run inside a phase
	cools   bool    // counters fall at the start of a turn
	victory victory
	walls   [256]bool // by terrain
}

// phase is a mechanism with its parameters.
type phase interface {
	run(s *Stepper)
}

// New checks a game's rules.
func New(spec *api.Rules) (*Rules, error) {
	catalog, err := world.NewCatalog(spec)
	if err != nil {
		return nil, err
	}
	r := &Rules{Catalog: catalog, Spec: spec}
	for i, terrain := range r.Legend {
		r.walls[i] = terrain.GetBlocks()
	}
	if err := cmp.Or(checkAdvantage(spec.GetAdvantage()), checkTags(spec)); err != nil {
		return nil, err
	}
	if err := r.equip(); err != nil {
		return nil, err
	}
	if len(spec.GetPhases()) == 0 {
		return nil, fault.At("phases", "list what happens in a turn, such as a move phase")
	}
	if err := fault.AtMost("phases", len(spec.GetPhases()), MaxPhases); err != nil {
		return nil, err
	}
	for i, in := range spec.GetPhases() {
		p, err := r.newPhase(in)
		if err != nil {
			return nil, fault.InItem("phases", i, err)
		}
		r.phases = append(r.phases, p)
	}
	if r.victory, err = r.newVictory(spec.GetVictory()); err != nil {
		return nil, fault.In("victory", err)
	}
	if r.SideTurn = Find[*SideTurn](r); r.SideTurn != nil {
		return r, r.fitSideTurn()
	}
	return r, cmp.Or(r.refuseSideTurnTraits(), r.fitTraits(), r.refuseSharedActions())
}

func (r *Rules) newPhase(in *api.Phase) (phase, error) {
	var p phase
	var err error
	switch m := in.GetMechanism().(type) {
	case *api.Phase_Move:
		p, err = r.newMove(m.Move)
	case *api.Phase_Outnumber:
		p, err = r.newOutnumber(m.Outnumber)
	case *api.Phase_Raze:
		p, err = r.newRaze(m.Raze)
	case *api.Phase_Spawn:
		p, err = r.newSpawn(m.Spawn)
	case *api.Phase_Gather:
		p, err = r.newGather(m.Gather)
	case *api.Phase_Scatter:
		p, err = r.newScatter(m.Scatter)
	case *api.Phase_Strike:
		p, err = r.newStrike(m.Strike)
	case *api.Phase_Build:
		p, err = r.newBuild(m.Build)
	case *api.Phase_OneByOne:
		p, err = r.newOneByOne(m.OneByOne)
	case *api.Phase_Capture:
		p, err = r.newCapture(m.Capture)
	case *api.Phase_Income:
		p, err = r.newIncome(m.Income)
	case *api.Phase_Regenerate:
		p, err = r.newRegenerate(m.Regenerate)
	case *api.Phase_Aura:
		p, err = r.newAura(m.Aura)
	case *api.Phase_Transit:
		p, err = r.newTransit()
	case *api.Phase_Send:
		p, err = r.newSend()
	case *api.Phase_Grow:
		p, err = r.newGrow(m.Grow)
	case *api.Phase_Starve:
		p, err = r.newStarve(m.Starve)
	case *api.Phase_Attrit:
		p, err = r.newAttrit(m.Attrit)
	case *api.Phase_Initiative:
		p, err = r.newInitiative(m.Initiative)
	case *api.Phase_SideTurn:
		p, err = r.newSideTurn(m.SideTurn)
	case *api.Phase_Upkeep:
		p, err = r.newUpkeep(m.Upkeep)
	default:
		return nil, fault.At("mechanism", "name what the phase does, such as move")
	}
	if err != nil {
		message := in.ProtoReflect()
		return nil, fault.In(string(message.WhichOneof(message.Descriptor().Oneofs().Get(0)).Name()), err)
	}
	return p, nil
}

// Find gives the rules' first phase of a mechanism, or nil: Find[*Gather](r).
func Find[P phase](r *Rules) P {
	for _, phases := range [...][]phase{r.phases, r.parts} {
		for _, p := range phases {
			if found, ok := p.(P); ok {
				return found
			}
		}
	}
	var none P
	return none
}

// FindAll gives every phase of a mechanism.
func FindAll[P phase](r *Rules) []P {
	var all []P
	for _, p := range slices.Concat(r.phases, r.parts) {
		if found, ok := p.(P); ok {
			all = append(all, found)
		}
	}
	return all
}

// Wall reports whether a cell's terrain stops every unit.
func (r *Rules) Wall(w *world.World, c board.Cell) bool { return r.walls[w.Terrain[c]] }

// Walls tells, for each kind of terrain, whether it stops every unit.
func (r *Rules) Walls() *[256]bool { return &r.walls }

// needGrid refuses a mechanism that measures distances on a graph.
func (r *Rules) needGrid(field string) error {
	if r.Topology.GetShape() == api.Shape_SHAPE_GRAPH {
		return fault.At(field, "this mechanism needs a board of squares or hexes")
	}
	return nil
}

func (r *Rules) gridRadius(field string, in *api.Radius) (board.Radius, error) {
	radius, err := board.NewRadius(in)
	return radius, cmp.Or(r.needGrid(field), fault.In(field, err))
}
