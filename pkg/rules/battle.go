package rules

import (
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Stack is what changes about one fighter.
type Stack struct {
	Health, Count int32
	shotsUsed     int32
	At            bitboard.Spot // its head
	retaliated    uint8
}

// Battle is a position in a battle fought by speed. Referee and search both play on it.
// Assigning one copies it, and playing never allocates.
type Battle struct {
	*Field
	Stacks [MaxFighters]Stack
	Held   [2]bitboard.Set // by side

	Alive  Band
	Due    Band // yet to act in this round
	Armed  Band // able to shoot, if not blocked
	Active int  // the fighter to act
	Turn   int32
	Rounds int32 // begun since the battle was laid out
	Lull   int32 // rounds begun since the last death

	waited Band
	extra  bool      // the active fighter is on an extra turn
	out    [2]bool   // by side
	ended  bool      // by a defeat or by the turn limit
	on     [256]int8 // for each spot, 1 + the fighter on it
}

// Deed is a kind of act.
type Deed uint8

// The deeds.
const (
	Skip Deed = iota
	Wait
	Walk
	Melee
	Shoot
)

// Act is one turn of the active fighter.
type Act struct {
	Deed   Deed
	To     bitboard.Spot // Walk, Melee, Shoot: where its head ends
	From   bitboard.Spot // Melee: its own spot that strikes
	At     bitboard.Spot // Melee, Shoot: the target's spot that is struck
	Target uint8
}

// Attacks reports whether the act is a melee attack or a shot.
func (a Act) Attacks() bool { return a.Deed >= Melee }

// Start gives the first turn of a battle that has been mustered.
func (b *Battle) Start(fate Fate) {
	b.Lull = max(b.Lull, 1)
	b.pass(1, fate)
}

// Play carries out a legal act, and passes the turn on.
func (b *Battle) Play(a Act, fate Fate) {
	f := &b.Fighters[b.Active]
	switch a.Deed {
	case Walk:
		b.move(f, a.To)
	case Melee:
		b.move(f, a.To)
		b.melee(f, a, fate)
	case Shoot:
		b.move(f, a.To)
		b.shoot(f, a, fate)
	case Skip, Wait:
	}
	b.Turn++
	b.judge()
	self := Only(f.Index)
	switch {
	case a.Deed == Wait:
		b.waited |= self
	case f.ExtraTurn > 0 && a.Deed != Skip && !b.extra && !b.ended && b.Alive&self != 0 && fate.Happens(ExtraTurn, f, f.ExtraTurn):
		b.extra = true
		return
	default:
		b.Due &^= self
	}
	b.extra = false
	b.pass(f.Side, fate)
}

// pass finds the next fighter to act, after one of a side has.
func (b *Battle) pass(last int, fate Fate) {
	for !b.ended {
		due := b.Due & b.Alive
		if due == 0 {
			b.newRound()
			continue
		}
		fresh := due &^ b.waited
		if fresh != 0 {
			due = fresh & b.Fighters[fresh.First()].peers
		} else {
			due &= b.Fighters[bits.Len32(uint32(due))-1].peers
		}
		if others := due &^ b.Sides[last]; others != 0 {
			due = others
		}
		f := &b.Fighters[due.First()]
		if f.LostTurn == 0 || fresh == 0 || !fate.Happens(LostTurn, f, f.LostTurn) {
			b.Active = f.Index
			return
		}
		b.Due &^= Only(f.Index)
	}
}

func (b *Battle) newRound() {
	b.Due, b.waited = b.Alive, 0
	b.Rounds++
	b.Lull = min(b.Lull+1, world.MaxAmount)
	for i := range b.Alive.All {
		b.Stacks[i].retaliated = 0
	}
	for i := range (b.Alive & b.healing).All {
		s := &b.Stacks[i]
		s.Health = int32(min(int64(s.Count)*int64(b.Fighters[i].Life), world.MaxAmount))
	}
	b.judge()
}

// judge notes whether the battle has ended.
func (b *Battle) judge() {
	for side, band := range b.Sides {
		band &= b.Alive
		b.out[side] = band == 0
		for _, vital := range b.vital {
			b.out[side] = b.out[side] || band&vital == 0
		}
	}
	b.out[0] = b.out[0] || b.Stalled()
	limit := b.rules.victory.turnLimit
	b.ended = b.out[0] || b.out[1] || limit > 0 && b.Turn > limit
}

// Stalled reports whether side 0 has lost for want of any death.
func (b *Battle) Stalled() bool { return b.phase.stalled(b.Lull) }

// Over reports whether the battle has ended.
func (b *Battle) Over() bool { return b.ended }

// Winner gives the side that has won, or world.Nobody.
func (b *Battle) Winner() int {
	lead := int64(world.Flag(b.out[1]) - world.Flag(b.out[0]))
	if b.ended && !b.out[0] && !b.out[1] && b.phase.byHealth {
		for i := range b.Alive.All {
			if f := &b.Fighters[i]; !b.rules.Units[f.Type].Immobile {
				lead += int64(b.Stacks[i].Health) * int64(1-2*f.Side)
			}
		}
	}
	if lead == 0 {
		return world.Nobody
	}
	return int(world.Flag(lead < 0))
}

// MayWait reports whether the active fighter may put off its turn.
func (b *Battle) MayWait() bool { return b.phase.waiting && !b.extra && !b.waited.Has(b.Active) }

// Foes gives a fighter's living enemies.
func (b *Battle) Foes(f *Fighter) Band { return b.Alive &^ b.Sides[f.Side&1] }

// Situation tells apart the results of the same acts under different dice, as far as they bear on
// which acts are legal next.
type Situation struct {
	alive, due, armed Band
	active            int8
	extra             bool
}

// Situation gives the battle's situation.
func (b *Battle) Situation() Situation {
	return Situation{b.Alive, b.Due & b.Alive, b.Armed, int8(b.Active), b.extra}
}
