package rules

import (
	"math"

	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
)

func (b *Battle) melee(f *Fighter, a Act, fate Fate) {
	target := &b.Fighters[a.Target]
	both := Only(f.Index) | Only(target.Index)
	for blow := range f.Blows {
		b.strike(f, target, b.Bystanders(f, a), a.At, fate)
		if blow == 0 && b.Alive&both == both && b.Answers(target, f) {
			b.retaliate(target, f, a, fate)
		}
		if b.Alive&both != both {
			return
		}
	}
}

// Answers reports whether a fighter would strike back at another, if it lived.
func (b *Battle) Answers(f, attacker *Fighter) bool {
	return !attacker.Unanswered && (f.Retaliations < 0 || int32(b.Stacks[f.Index].retaliated) < f.Retaliations)
}

func (b *Battle) retaliate(f, attacker *Fighter, attack Act, fate Fate) {
	s := &b.Stacks[f.Index]
	if f.Retaliations > 0 {
		s.retaliated++
	}
	answer := Act{Deed: Melee, To: s.At, At: attack.From, Target: uint8(attacker.Index)}
	if f.Pierces {
		other := attack.To + attacker.Tail(attack.To) - attack.From
		answer.From, answer.At, _ = b.line(s.At, f.Tail(s.At), attack.From, other)
	}
	b.strike(f, attacker, b.Bystanders(f, answer), answer.At, fate)
}

func (b *Battle) shoot(f *Fighter, a Act, fate Fate) {
	for range f.Volley {
		b.strike(f, &b.Fighters[a.Target], b.Bystanders(f, a), a.At, fate)
		if s := &b.Stacks[f.Index]; f.Shots > 0 {
			if s.shotsUsed++; s.shotsUsed >= f.Shots {
				b.Armed &^= Only(f.Index)
			}
		}
		if !b.Alive.Has(int(a.Target)) || !b.Armed.Has(f.Index) {
			return
		}
	}
}

// Bystanders gives those besides the target whom each strike of an attack hits.
func (b *Battle) Bystanders(f *Fighter, a Act) (hit Band) {
	switch {
	case a.Deed == Shoot && f.Splashes:
		hit = b.On(b.Near(a.At))
	case a.Deed == Melee && f.Sweeps:
		hit = b.On(b.Spread(f.Body(a.To))) & b.Foes(f)
	}
	if a.Deed == Melee && f.Pierces {
		if behind, ok := b.Beyond(a.From, a.At); ok && b.on[behind] != 0 {
			hit |= Only(int(b.on[behind] - 1))
		}
	}
	return hit &^ (Only(f.Index) | Only(int(a.Target)))
}

// strike hits a target and its bystanders, all with the count that the striker has at first.
func (b *Battle) strike(f, target *Fighter, others Band, at bitboard.Spot, fate Fate) {
	count := b.Stacks[f.Index].Count
	b.hit(f, target, count, at, fate)
	for i := range others.All {
		b.hit(f, &b.Fighters[i], count, at, fate)
	}
}

func (b *Battle) hit(f, victim *Fighter, count int32, at bitboard.Spot, fate Fate) {
	factor := 1.0
	if b.Armed.Has(f.Index) {
		factor = b.shotFactor(f, at, b.Around(f).Meets(b.BodyOf(victim)))
	}
	s := &b.Stacks[victim.Index]
	low, high := f.matchups[victim.Index].Range(count, factor)
	damage := fate.Damage(f, victim, low, high)
	if f.Cull.Chance > 0 {
		if culled := f.culled(victim, s); culled > damage && fate.Happens(Culling, f, f.Cull.Chance) {
			damage = culled
		}
	}
	killed := victim.suffer(s, damage)
	if killed == 0 {
		return
	}
	b.Lull = 0
	if f.Drains {
		f.feed(&b.Stacks[f.Index], victim, killed)
	}
	if s.Count == 0 {
		b.lift(victim)
		b.Alive &^= Only(victim.Index)
	}
}

// shotFactor scales the damage of a fighter that has shots left.
func (b *Battle) shotFactor(f *Fighter, at bitboard.Spot, adjacent bool) float64 {
	switch {
	case adjacent:
		return f.CloseFactor
	case f.Falloff != nil && !b.within(f, b.Stacks[f.Index].At, at, f.Falloff.Beyond):
		return f.Falloff.Factor
	}
	return 1
}

func (b *Battle) within(f *Fighter, head, at bitboard.Spot, r board.Radius) bool {
	to := b.Cell(at)
	return b.Board.Within(b.Cell(head), to, r) || f.Wide && b.Board.Within(b.Cell(f.Tail(head)), to, r)
}

func (f *Fighter) culled(victim *Fighter, s *Stack) int32 {
	return int32(min(math.Ceil(float64(s.Count)*f.Cull.Share)*float64(victim.Life), float64(s.Health)))
}

// suffer takes damage off the fighter's stack, and counts the dead.
func (f *Fighter) suffer(s *Stack, damage int32) int32 {
	before := s.Count
	s.Health = max(s.Health-damage, 0)
	s.Count = f.countOf(s.Health)
	return before - s.Count
}

// feed gives the fighter's stack what it drains from its kills.
func (f *Fighter) feed(s *Stack, victim *Fighter, killed int32) {
	gain := float64(killed) * (float64(f.Drain.Own*float64(f.Life)) + float64(f.Drain.Victim*float64(victim.Life)))
	s.Health = max(s.Health, int32(min(int64(s.Health)+int64(gain), int64(f.most))))
	s.Count = f.countOf(s.Health)
}

// Trade is what one attack leaves of attacker and target.
type Trade struct {
	Own, Other    Stack
	Kills, Losses int32
}

// Exchange forecasts one attack at average damage, bystanders aside: what Play does under Average,
// at a fraction of the cost.
func (b *Battle) Exchange(f, target *Fighter, deed Deed) (t Trade) {
	t.Own, t.Other = b.Stacks[f.Index], b.Stacks[target.Index]
	if deed == Shoot {
		factor, shots := b.shotFactor(f, b.Aim(f, t.Own.At, target), false), f.Volley
		if f.Shots > 0 {
			shots = min(shots, f.Shots-t.Own.shotsUsed)
		}
		for range shots {
			t.Kills += f.averageHit(&t.Own, target, &t.Other, factor)
		}
		return t
	}
	t.Kills = f.averageHit(&t.Own, target, &t.Other, b.meleeFactor(f))
	if t.Other.Count > 0 && b.Answers(target, f) {
		t.Losses = target.averageHit(&t.Other, f, &t.Own, b.meleeFactor(target))
	}
	for range f.Blows - 1 {
		t.Kills += f.averageHit(&t.Own, target, &t.Other, b.meleeFactor(f))
	}
	return t
}

func (b *Battle) meleeFactor(f *Fighter) float64 {
	if b.Armed.Has(f.Index) {
		return f.CloseFactor
	}
	return 1
}

func (f *Fighter) averageHit(own *Stack, victim *Fighter, other *Stack, factor float64) (killed int32) {
	killed = victim.suffer(other, middle(f.matchups[victim.Index].Range(own.Count, factor)))
	if f.Drains {
		f.feed(own, victim, killed)
	}
	return killed
}

// Aim gives the spot of a target to shoot at: the nearer, where the distance matters.
func (b *Battle) Aim(f *Fighter, head bitboard.Spot, target *Fighter) bitboard.Spot {
	at := b.Stacks[target.Index].At
	if f.longRange || !target.Wide {
		return at
	}
	tail := target.Tail(at)
	nearer := b.Board.Squared(b.Cell(head), b.Cell(tail)) < b.Board.Squared(b.Cell(head), b.Cell(at))
	if !b.InRange(f, head, at) || nearer && b.InRange(f, head, tail) {
		return tail
	}
	return at
}

// Punch is the average damage of one of a fighter's creatures to a victim, before rounding.
func (f *Fighter) Punch(victim *Fighter) float32 { return f.matchups[victim.Index].Mean() }
