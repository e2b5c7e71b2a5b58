package rules

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// SideTurn is the phase in which one whole side acts, in a sequence of its own choosing.
type SideTurn struct {
	Strike   *Strike    // nil if units cannot strike
	Gaits    []Gait     // by unit type
	Captures []*Capture // by site type; nil for one that cannot be taken
	Zones    Zones
	modifiers

	Builds, ThroughFriends, LastStep, NewUnitsAct bool
	MaxUnits                                      int32

	spec             *api.SideTurn
	healthParts      int32
	dicey, supports  bool
	opening, closing []phase
	theatres         sync.Pool // for screening
}

// Zones is what the cells next to an enemy do to a move. The zero value does nothing.
type Zones struct {
	Stop, OnlyBetween bool
	Cost              int32
}

var errOtherSide = errors.New("it is another side's turn")

func (r *Rules) newSideTurn(in *api.SideTurn) (*SideTurn, error) {
	zones := in.GetZones()
	p := &SideTurn{
		Zones:  Zones{zones.GetStop(), zones.GetOnlyBetween(), zones.GetCost()},
		Builds: in.GetBuild(), ThroughFriends: in.GetThroughFriends(), LastStep: in.GetLastStep(), NewUnitsAct: in.GetNewUnitsAct(),
		MaxUnits: cmp.Or(in.GetMaxUnits(), world.MaxUnits), spec: in, healthParts: in.GetHealthParts(),
	}
	var strikeErr, buildErr, zonesErr error
	if in.GetStrike() != nil {
		p.Strike, strikeErr = r.newStrike(in.GetStrike())
		strikeErr = cmp.Or(strikeErr, unused(in.GetStrike(), "where sides take turns, every strike is ordered", "unprompted"))
		r.parts = append(r.parts, p.Strike)
	}
	if p.Builds && !slices.ContainsFunc(r.Yards, func(b *Builder) bool { return b != nil }) {
		buildErr = r.needBuilder("build")
	}
	if zones != nil && !p.Zones.Stop && p.Zones.Cost == 0 {
		zonesErr = fault.At("stop", "say what a zone does: give stop, cost or both")
	}
	return p, cmp.Or(
		r.needGrid("side_turn"), fault.In("strike", strikeErr), buildErr, fault.In("zones", zonesErr),
		fault.Range("zones.cost", p.Zones.Cost, 0, world.MaxSteps),
		fault.Range("max_units", p.MaxUnits, 1, world.MaxUnits),
		fault.Range("health_parts", p.healthParts, 0, world.MaxCount),
	)
}

// join takes over the other phases, which run as a side's turn begins or ends.
func (p *SideTurn) join(r *Rules) error {
	at := slices.Index(r.phases, phase(p))
	p.opening, p.closing, p.Captures = r.phases[:at], r.phases[at+1:], make([]*Capture, len(r.Sites))
	for i, other := range r.phases {
		switch other := other.(type) {
		case *Capture:
			for site, taken := range other.Sites {
				if taken {
					p.Captures[site] = cmp.Or(p.Captures[site], other)
				}
			}
		case *Income, *Regenerate, *Aura, *Upkeep:
		default:
			if i != at {
				return fault.InItem("phases", i, fault.At("mechanism", "beside a side_turn, list only income, upkeep, regenerate, aura and capture"))
			}
		}
	}
	r.parts, r.phases, r.cools = slices.Concat(r.parts, p.opening, p.closing), []phase{p}, false
	for i := range r.Sites {
		r.Sites[i].Sees = true
	}
	for i, terrain := range r.Legend {
		if err := r.checkGround(terrain); err != nil {
			return fault.InItem("terrain", i, err)
		}
	}
	exerts, exertsErr := r.Class("exerted_by", p.spec.GetZones().GetExertedBy(), true)
	ignores, ignoresErr := r.Class("ignored_by", p.spec.GetZones().GetIgnoredBy(), false)
	if err := cmp.Or(exertsErr, ignoresErr); err != nil {
		return fault.InItem("phases", at, fault.In("side_turn.zones", err))
	}
	for i, in := range r.Spec.GetUnitTypes() {
		gait, err := newGait(in, r.Legend)
		if err != nil {
			return fault.InItem("unit_types", i, err)
		}
		weapons := r.Kits[i].Weapons
		p.supports = p.supports || slices.ContainsFunc(weapons, func(w *Weapon) bool { return w.Supports })
		gait.ExertsZone = exerts[i] && (slices.ContainsFunc(weapons, func(w *Weapon) bool { return w.Mends == nil }) || len(p.spec.GetZones().GetExertedBy()) > 0)
		gait.HeedsZones = p.Zones != Zones{} && !ignores[i] && !gait.Flies
		p.Gaits = append(p.Gaits, gait)
	}
	err := p.modifiers.join(r)
	p.dicey = r.needsDice()
	return err
}

// ActiveSide gives the side whose turn it is, or world.Nobody if the world does not say.
func ActiveSide(w *world.World) int32 {
	return int32(slices.IndexFunc(w.Sides, func(s world.Side) bool { return s.Active != 0 }))
}

func (p *SideTurn) carriesOut(kind world.Kind) bool {
	switch kind {
	case world.Strike:
		return p.Strike != nil
	case world.Build:
		return p.Builds
	case world.Capture:
		return slices.ContainsFunc(p.Captures, func(c *Capture) bool { return c != nil && c.Ordered })
	default:
		return kind == world.Move
	}
}

// screen plays the orders at average dice. Those after a sighting are not judged, since they are never played.
func (p *SideTurn) screen(s *screening) {
	active := ActiveSide(s.world)
	t, spare := p.theatres.Get().(*Theatre)
	if spare {
		t.Load(s.world, s.side)
	} else {
		t = s.rules.NewTheatre(s.world, s.side)
	}
	defer p.theatres.Put(t)
	for i := range s.orders {
		switch {
		case s.faults[i] != nil:
		case active != world.Nobody && active != s.side:
			s.faults[i] = errOtherSide
		case !t.sighted:
			s.faults[i] = t.Do(&s.orders[i], nil)
		}
	}
}

func (p *SideTurn) run(s *Stepper) {
	s.side, s.sameTurn = max(ActiveSide(s.world), 0), true
	if s.Paused = p.play(s); s.Paused {
		return
	}
	for _, other := range p.closing {
		other.run(s)
	}
	p.pass(s)
}

// play carries out the side's orders until one surprises it: an enemy comes into view, or dice
// leave alive or dead a unit that average dice would not. It reports whether one did.
func (p *SideTurn) play(s *Stepper) (surprised bool) {
	if s.theatres[0] == nil {
		s.theatres = [2]*Theatre{s.rules.NewTheatre(s.world, s.side), s.rules.NewTheatre(s.world, s.side)}
	}
	actual, expected := s.theatres[0], s.theatres[1]
	actual.Load(s.world, s.side)
	expected.Load(s.world, s.side)
	actual.stepper.nextID = s.nextID
	for i := 0; i < len(s.orders) && !surprised; i++ {
		if o := &s.orders[i]; actual.Do(o, s.dice) == nil {
			surprised = actual.sighted || expected.Do(o, nil) != nil ||
				!slices.EqualFunc(actual.World.Units, expected.World.Units, func(a, b world.Unit) bool { return (a.Health > 0) == (b.Health > 0) })
		}
	}
	s.world.CopyFrom(actual.World)
	return surprised
}

// pass gives the turn to the next side in play. The units and sites of one that is out leave the game.
func (p *SideTurn) pass(s *Stepper) {
	w := s.world
	if w.Bury(); !s.Undefeated && s.rules.Over(w) {
		return
	}
	var out [world.MaxSides]bool
	for side := range w.Sides {
		out[side], w.Sides[side].Active = !s.Undefeated && !s.rules.InPlay(w, int32(side)), 0
	}
	w.Units = slices.DeleteFunc(w.Units, func(u world.Unit) bool { return out[u.Side] })
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Side != world.Nobody && out[site.Side] {
			site.Side = world.Nobody
		}
	}
	for first := true; first || out[s.side]; first = false {
		if s.side++; int(s.side) == len(w.Sides) {
			s.side, s.sameTurn = 0, false
		}
	}
	if s.sameTurn {
		p.open(s)
		return
	}
	w.Turn, s.sameTurn = w.Turn+1, true
	switch {
	case s.Undefeated || !s.rules.Over(w) && s.rules.InPlay(w, s.side):
		p.open(s)
	case !s.rules.Over(w): // the side's time has run out
		p.pass(s)
	}
}

// open begins the turn of the stepper's side.
func (p *SideTurn) open(s *Stepper) {
	w := s.world
	w.Sides[s.side].Active = 1
	for _, other := range p.opening {
		other.run(s)
	}
	for i := range w.Units {
		if u := &w.Units[i]; u.Side == s.side {
			u.Acted, u.Moved = 0, 0
		}
		w.Units[i].Retaliated, w.Units[i].StepsLeft = 0, 0
	}
	w.Bury()
}

// Act plays some of a side's orders, which should have passed Screen, and leaves its turn open.
// It stops early at a surprise, as Step does. It does nothing unless sides take turns.
func (s *Stepper) Act(w *world.World, orders []world.Order, dice Dice) {
	if p := s.rules.SideTurn; p != nil {
		s.begin(w, orders, dice)
		s.side = max(ActiveSide(w), 0)
		s.Paused = p.play(s)
		w.Bury()
	}
}

// acts reports whether the phase that is running is for a side.
func (s *Stepper) acts(side int32) bool { return s.rules.SideTurn == nil || side == s.side }
