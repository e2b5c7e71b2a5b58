package rules

import (
	"cmp"
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Initiative is the phase in which one unit acts, and the turn passes on by speed.
type Initiative struct {
	StallRounds int32

	waiting  bool
	morale   morale
	vital    []int32 // the unit types that a side must keep
	byHealth bool    // health decides at the turn limit
}

var (
	errNotItsTurn = errors.New("it is not the unit's turn")
	errActedTwice = errors.New("the unit has already been given an order")
	errSequence   = errors.New("give a move, a strike, a move and then a strike, or a wait")
	errCannotWait = errors.New("the unit cannot wait again, or on an extra turn")
	errOutOfReach = errors.New("the unit cannot reach the cell")
	errNotThere   = errors.New("the cell aimed at is not the target's")
	errMustStand  = errors.New("a unit that can shoot does so from where it stands")
	errTooClose   = errors.New("a unit cannot shoot from next to an enemy")
	errNoContact  = errors.New("the cell struck from is not the unit's, or is not next to the target")
)

func (r *Rules) newInitiative(in *api.Initiative) (*Initiative, error) {
	p := &Initiative{waiting: in.GetWaiting(), StallRounds: in.GetStallRounds()}
	var err error
	p.morale, err = newMorale(in.GetMorale())
	return p, cmp.Or(fault.In("morale", err), fault.Range("stall_rounds", p.StallRounds, 0, world.MaxCount))
}

// join refuses the rules that turns by speed cannot be part of, and ties the phase to their victory.
func (p *Initiative) join(r *Rules) error {
	switch {
	case len(r.phases) > 1:
		return fault.At("phases", "an initiative phase is the whole turn; leave the others out")
	case r.Fog:
		return fault.At("fog", "turns by speed are played in full view; leave it out")
	case r.Topology.GetShape() == api.Shape_SHAPE_GRAPH || r.Topology.GetWraps():
		return fault.At("topology", "turns by speed need squares or hexes that do not wrap")
	case slices.ContainsFunc(r.Spec.GetVictory().GetRanking(), func(m api.Measure) bool { return m != api.Measure_MEASURE_HEALTH }):
		return fault.At("victory.ranking", "where turns go by speed, sides can be ranked only by MEASURE_HEALTH")
	}
	p.byHealth = len(r.victory.ranking) > 0
	for _, defeat := range r.Spec.GetVictory().GetDefeats() {
		if defeat.GetNoSite() != "" {
			return fault.At("victory.defeats", "sites never change hands where turns go by speed; use no_units or no_unit")
		}
		if unitType := slices.Index(r.UnitNames, defeat.GetNoUnit()); unitType >= 0 {
			p.vital = append(p.vital, int32(unitType))
		}
	}
	r.victory.needs = append(r.victory.needs, func(w *world.World, side int32) bool {
		return slices.ContainsFunc(w.Units, func(u world.Unit) bool { return u.Side == side && (r.Party(side) > 0 || !p.stalled(u.Lull)) })
	})
	return nil
}

func (p *Initiative) stalled(lull int32) bool { return p.StallRounds > 0 && lull > p.StallRounds }

// CheckWorld refuses a position that the rules' mechanisms cannot hold.
func (r *Rules) CheckWorld(w *world.World) error {
	if err := r.honourStats(w); err != nil || Find[*Initiative](r) == nil {
		return err
	}
	_, err := r.NewBattle(w)
	return err
}

// CheckTurn is CheckWorld for a position in which orders are wanted.
func (r *Rules) CheckTurn(w *world.World) error {
	if err := r.honourStats(w); err != nil || Find[*Initiative](r) == nil {
		return err
	}
	b, err := r.NewBattle(w)
	if err == nil && b.Active == world.Nobody && !b.Over() {
		return fault.At("active", "units act one at a time; give the id of the one to act")
	}
	return err
}

// Open readies a starting position that has passed CheckWorld. Where turns go by speed and no unit
// is active yet, it sets morale and gives the first turn.
// Where sides take turns and none is active yet, it begins side 0's.
func (s *Stepper) Open(w *world.World, dice Dice) {
	if p := s.rules.SideTurn; p != nil && ActiveSide(w) == world.Nobody {
		s.world, s.side = w, 0
		p.open(s)
	}
	if Find[*Initiative](s.rules) == nil {
		return
	}
	s.world, s.dice = w, dice
	if b := s.loadBattle(); b != nil {
		b.store(w)
	}
}

// RoundsBegun counts the rounds that began during the last Open or Step, where turns go by speed.
func (s *Stepper) RoundsBegun() int32 {
	if s.battle == nil {
		return 0
	}
	return s.battle.Rounds
}

// loadBattle lays out the stepper's world, begun. It gives nil for one that CheckWorld refuses.
func (s *Stepper) loadBattle() *Battle {
	if s.battle == nil {
		s.battle = &Battle{Field: new(Field)}
	}
	if s.battle.load(s.rules, s.world) != nil {
		return nil
	}
	if s.battle.Active == world.Nobody {
		s.battle.Muster()
		s.battle.Start(s.fate())
	}
	return s.battle
}

func (p *Initiative) carriesOut(kind world.Kind) bool {
	return kind == world.Move || kind == world.Strike || kind == world.Wait && p.waiting
}

func (*Initiative) screen(s *screening) {
	b, unsound := s.rules.NewBattle(s.world)
	ordered := false
	for i := range s.orders {
		switch o := &s.orders[i]; {
		case s.faults[i] != nil || o.Holds():
		case unsound != nil:
			s.faults[i] = unsound
		case ordered && s.world.Units[o.Unit].Active != 0:
			s.faults[i] = errActedTwice
		default:
			_, s.faults[i] = b.Read(o)
			ordered = ordered || s.faults[i] == nil
		}
	}
}

func (*Initiative) run(s *Stepper) {
	b := s.loadBattle()
	if b == nil || b.Over() {
		return
	}
	var act Act
	for i := range s.orders {
		if read, err := b.Read(&s.orders[i]); err == nil && act.Deed == Skip {
			act = read
		}
	}
	actor := s.world.Units[b.Fighters[b.Active].Unit].Side
	b.Play(act, s.fate())
	b.store(s.world)
	for _, u := range s.world.Units {
		if u.Health == 0 {
			credited := &s.world.Sides[s.rules.FirstFoe(u.Side)]
			if s.rules.Foes(actor, u.Side) {
				credited = &s.world.Sides[actor]
			}
			credited.Kills = min(credited.Kills+1, world.MaxAmount)
		}
	}
}

// Read turns an order for the battle's world into an act, or says why it is illegal.
func (b *Battle) Read(o *world.Order) (Act, error) {
	if b.Active == world.Nobody || b.Fighters[b.Active].Unit != o.Unit {
		return Act{}, errNotItsTurn
	}
	f := &b.Fighters[b.Active]
	first, second := o.Actions[0].Kind, o.Actions[1].Kind
	if first != world.Hold && second != world.Hold && (first != world.Move || second != world.Strike) {
		return Act{}, errSequence
	}
	if o.Find(world.Wait) != nil {
		if !b.MayWait() {
			return Act{}, errCannotWait
		}
		return Act{Deed: Wait}, nil
	}
	a := Act{To: b.Stacks[f.Index].At}
	if move := o.Find(world.Move); move != nil && b.Spot(move.Cell) != a.To {
		if a = (Act{Deed: Walk, To: b.Spot(move.Cell)}); !b.Reach(f).Has(a.To) {
			return a, errOutOfReach
		}
	}
	if strike := o.Find(world.Strike); strike != nil {
		return b.readStrike(f, a.To, strike)
	}
	return a, nil
}

func (b *Battle) readStrike(f *Fighter, to bitboard.Spot, strike *world.Action) (Act, error) {
	target := &b.Fighters[slices.IndexFunc(b.Fighters, func(t Fighter) bool { return t.Unit == strike.Target })]
	// Of each body, the spots that the order leaves open.
	ends := func(of *Fighter, head bitboard.Spot, given board.Cell) (first, second bitboard.Spot, own bool) {
		if given == board.Nowhere {
			return head, of.Tail(head), true
		}
		return b.Spot(given), b.Spot(given), of.Body(head).Has(b.Spot(given))
	}
	at, orAt, onTarget := ends(target, b.Stacks[target.Index].At, strike.Cell)
	a := Act{Deed: Melee, To: to, At: at, Target: uint8(target.Index)}
	switch {
	case f.Against == nil:
		return a, errUnarmed
	case target.Side == f.Side:
		return a, errNotAnEnemy
	case !f.Prey.Has(target.Index):
		return a, errImmune
	case !onTarget:
		return a, errNotThere
	case b.CanShoot(f):
		if a.Deed = Shoot; at != orAt {
			a.At = b.Aim(f, to, target)
		}
		return a, b.checkShot(f, a)
	}
	from, orFrom, onSelf := ends(f, to, strike.From)
	var touches bool
	if a.From, a.At, touches = b.line(from, orFrom, at, orAt); !onSelf || !touches {
		return a, errNoContact
	}
	return a, nil
}

func (b *Battle) checkShot(f *Fighter, a Act) error {
	switch {
	case a.To != b.Stacks[f.Index].At && !f.OnTheMove:
		return errMustStand
	case b.Spread(f.Body(a.To)).Meets(b.Held[1-f.Side]):
		return errTooClose
	case !b.InRange(f, a.To, a.At):
		return errOutOfRange
	}
	return nil
}

// Order writes the active fighter's act as an order for the battle's world.
func (b *Battle) Order(a Act) world.Order {
	f := &b.Fighters[b.Active]
	o := world.Order{Unit: f.Unit}
	actions := o.Actions[:0]
	if a.Deed == Wait {
		o.Actions[0].Kind = world.Wait
	}
	if a.Deed >= Walk && a.To != b.Stacks[f.Index].At {
		actions = append(actions, world.Action{Kind: world.Move, Cell: b.Cell(a.To)})
	}
	if a.Attacks() {
		strike := world.Action{Kind: world.Strike, Target: b.Fighters[a.Target].Unit, Cell: b.Cell(a.At), From: board.Nowhere}
		if a.Deed == Melee {
			strike.From = b.Cell(a.From)
		}
		o.Actions[len(actions)] = strike
	}
	return o
}
