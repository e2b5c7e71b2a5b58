package rules

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Builder is what a unit type can make.
type Builder struct {
	Types      []int32
	Range      board.Radius
	Cooldown   int32
	OwnMoney   bool
	FixedCell  bool
	From, Onto []bool // by terrain; nil for any
}

// Build is the phase in which builders make units.
type Build struct {
	Order Precedence
}

var (
	errCannotMake = errors.New("the unit cannot make that type")
	errTooDear    = errors.New("there is not enough money")
	errNoRoom     = errors.New("there is no room for another unit")
	errFixedCell  = errors.New("the rules choose the cell; leave it out")
	errTooFar     = errors.New("the cell is out of the builder's range")
)

func (r *Rules) newBuilder(in *api.Builder) (*Builder, error) {
	if in == nil {
		return nil, nil
	}
	radius, err := r.reach("range", in.GetRange())
	builder := &Builder{Range: radius, Cooldown: in.GetCooldown(), OwnMoney: in.GetOwnMoney(), FixedCell: in.GetFixedCell()}
	if len(in.GetTypes()) == 0 || len(in.GetTypes()) > len(r.Units) {
		return nil, fault.At("types", "list the unit types that it makes, each once")
	}
	for _, name := range in.GetTypes() {
		made, nameErr := r.UnitNames.Find("types", name)
		if nameErr == nil && r.Units[made].Cost == 0 {
			nameErr = fault.At("types", "give %q a cost", name)
		}
		builder.Types, err = append(builder.Types, made), cmp.Or(err, nameErr)
	}
	var fromErr, ontoErr error
	builder.From, fromErr = among(r.TerrainNames, "from", in.GetFrom())
	builder.Onto, ontoErr = among(r.TerrainNames, "onto", in.GetOnto())
	return builder, cmp.Or(err, fromErr, ontoErr, fault.Range("cooldown", builder.Cooldown, 0, maxCooldown))
}

func (r *Rules) newBuild(in *api.Build) (*Build, error) {
	order, err := newPrecedence(in.GetOrder())
	r.cools = true
	return &Build{order}, cmp.Or(err, r.needBuilder("builder"))
}

func (r *Rules) needBuilder(field string) error {
	if !slices.ContainsFunc(r.Kits, func(k Kit) bool { return k.Builder != nil }) {
		return fault.At(field, "no unit type can build; give some type a builder")
	}
	return nil
}

// BuildOrder has a builder make a unit on a cell, or where the rules choose if that is Nowhere.
func BuildOrder(builder, unitType int32, at board.Cell) world.Order {
	return world.Order{Unit: builder, Actions: [2]world.Action{{Kind: world.Build, Target: unitType, Cell: at}}}
}

// Purse is the money that a unit spends and earns: its own or its side's.
func (r *Rules) Purse(w *world.World, u *world.Unit) *int32 {
	if builder := r.Kits[u.Type].Builder; builder != nil && builder.OwnMoney {
		return &u.Money
	}
	return &w.Sides[u.Side].Money
}

func (*Build) carriesOut(kind world.Kind) bool { return kind == world.Build }

func (p *Build) screen(s *screening) { s.rehearse(p) }

func (p *Build) run(s *Stepper) { s.inSequence(p.Order, performers{world.Build: p}) }

func (*Build) perform(s *Stepper, unit int32, a *world.Action) error {
	w := s.world
	u := &w.Units[unit]
	builder, purse, cost := s.rules.Kits[u.Type].Builder, s.rules.Purse(w, u), s.rules.Units[a.Target].Cost
	at := a.Cell
	switch err := s.rules.canMake(builder, *purse, a); {
	case builder != nil && u.ActWait >= s.rules.Rate:
		return errCooling
	case err != nil:
		return err
	case len(w.Units) >= world.MaxUnits:
		return errNoRoom
	case at == board.Nowhere:
		if at = s.birthplace(u, builder); at == board.Nowhere {
			return errNoRoom
		}
	case !w.Board.Within(u.Cell, at, builder.Range):
		return errTooFar
	}
	if err := s.enterable(u.Side, at); err != nil {
		return err
	}
	*purse -= cost
	u.ActWait += builder.Cooldown
	// Under fog a side cannot know which cell the rules will choose, so none counts against its other orders.
	if !s.rehearsing() || !s.rules.Fog || a.Cell != board.Nowhere {
		s.enlist(u.Side, a.Target, at)
	}
	return nil
}

// canMake says why a builder, which may be nil, cannot carry out a build, room aside.
func (r *Rules) canMake(builder *Builder, purse int32, a *world.Action) error {
	switch {
	case builder == nil || !slices.Contains(builder.Types, a.Target):
		return errCannotMake
	case purse < r.Units[a.Target].Cost:
		return errTooDear
	case builder.FixedCell && a.Cell != board.Nowhere:
		return errFixedCell
	}
	return nil
}

// birthplace finds the free cell in a builder's range that is nearest an enemy builder, or Nowhere.
func (s *Stepper) birthplace(u *world.Unit, builder *Builder) board.Cell {
	w := s.world
	facing, least := u.Cell, int32(math.MaxInt32)
	for i := range w.Units {
		if other := &w.Units[i]; s.rules.Foes(u.Side, other.Side) && s.rules.Kits[other.Type].Builder != nil {
			if d := w.Board.Squared(u.Cell, other.Cell); d < least {
				facing, least = other.Cell, d
			}
		}
	}
	best, least := board.Nowhere, int32(math.MaxInt32)
	s.cells = w.Board.AppendWithin(s.cells[:0], u.Cell, builder.Range)
	for _, c := range s.cells {
		if d := w.Board.Squared(c, facing); (d < least || d == least && c < best) && s.enterable(u.Side, c) == nil {
			best, least = c, d
		}
	}
	return best
}
