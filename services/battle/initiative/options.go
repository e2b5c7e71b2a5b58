package initiative

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

// aim is what an act that attacks nobody is for.
type aim uint8

const (
	toHold aim = iota
	toAdvance
	toClose
	toGuard
	toRetreat
	toShift
)

// option is an act worth trying.
type option struct {
	rules.Act

	aim   aim
	rank  uint8 // lower ranks are tried sooner
	score float32
}

// The ranks of options. A target's second-best attack has rank 2, its third-best 3, and so on.
const (
	ruleRank = iota
	mainRank
	sideRank
	oddRank = 5
)

// mostOptions bounds the acts weighed in one position.
const mostOptions = 64

// lister lists the active fighter's options, into storage that it keeps.
type lister struct {
	*tactics

	options []option
}

// list gives the quick rule's act, then the other attacks and moves, the likeliest first. If
// pressed, it leaves out the acts that neither attack nor advance.
func (l *lister) list(b *rules.Battle, spared rules.Band, pressed bool) []option {
	f := &b.Fighters[b.Active]
	reach := b.Reach(f)
	l.options = l.options[:0]
	if a := l.act(b, spared, 0); a.Attacks() || !pressed {
		l.add(option{Act: a, aim: toAdvance, rank: ruleRank})
	}
	for i := range (f.Prey & b.Alive).All {
		l.addAttacks(b, f, &b.Fighters[i], reach)
	}
	if !pressed {
		l.addMoves(b, f, reach)
	}
	if len(l.options) == 0 {
		l.add(option{})
	}
	slices.SortStableFunc(l.options, bestFirst)
	return l.options[:min(len(l.options), mostOptions)]
}

func bestFirst(a, b option) int {
	switch {
	case a.rank != b.rank:
		return int(a.rank) - int(b.rank)
	case a.score > b.score:
		return -1
	case a.score < b.score:
		return 1
	}
	return 0
}

func (l *lister) add(o option) {
	for i := range l.options {
		if l.options[i].Act == o.Act {
			return
		}
	}
	l.options = append(l.options, o)
}

// addAttacks adds every way to attack a target or, if there is none, the way towards it.
func (l *lister) addAttacks(b *rules.Battle, f, target *rules.Fighter, reach bitboard.Set) {
	goal := contacts(b, f, rules.Only(target.Index))
	stands, shoots := goal.And(reach), b.CanShoot(f)
	if here := bitboard.Of(b.Stacks[f.Index].At); shoots && !f.OnTheMove {
		stands = stands.And(here)
	} else if shoots {
		stands = stands.And(here).Or(sample(stands.Avoid(danger(b, f))))
	}
	if stands.Empty() {
		if a := walk(b, f, nearest(b, f, reach, goal)); a.Deed == rules.Walk {
			l.add(option{Act: a, aim: toAdvance, rank: mainRank})
		}
		return
	}
	first, usual := len(l.options), rules.Act{}
	if shoots {
		usual, _ = shot(b, f, target)
	} else {
		usual = l.melee(b, f, target, stands, 0)
	}
	score := l.score(b, f, target, usual.Deed)
	l.add(option{Act: usual, score: score + l.spill(b, f, usual)})
	for spot := range stands.All {
		l.addLines(b, f, target, spot, option{Act: usual, score: score})
	}
	added := l.options[first:]
	slices.SortStableFunc(added, bestFirst)
	for i := range added {
		added[i].rank = uint8(min(mainRank+i, mostOptions))
	}
}

// addLines adds the attacks from one position that differ in whom they hit.
func (l *lister) addLines(b *rules.Battle, f, target *rules.Fighter, head bitboard.Spot, like option) {
	a := blowFrom(b, f, head, target)
	if like.Deed == rules.Shoot {
		a = shotFrom(b, f, head, target)
	}
	l.add(option{Act: a, score: like.score + l.spill(b, f, a)})
	if !f.Pierces && !f.Splashes {
		return
	}
	for at := range b.BodyOf(target).All {
		for from := range f.Body(head).All {
			other := a
			other.At = at
			legal := b.InRange(f, head, at)
			if a.Deed == rules.Melee {
				other.From, legal = from, b.Near(from).Has(at)
			}
			if legal && b.Bystanders(f, other) != b.Bystanders(f, a) {
				l.add(option{Act: other, score: like.score + l.spill(b, f, other)})
			}
		}
	}
}

func (l *lister) addMoves(b *rules.Battle, f *rules.Fighter, reach bitboard.Set) {
	l.add(option{rank: mainRank, score: -1})
	if b.MayWait() {
		l.add(option{Act: rules.Act{Deed: rules.Wait}, rank: mainRank})
	}
	offer := func(spots bitboard.Set, why aim, rank uint8) {
		l.add(option{Act: walk(b, f, spots), aim: why, rank: rank})
	}
	safe := reach.Avoid(danger(b, f))
	offer(farthest(b, safe, b.Held[1-f.Side]), toRetreat, sideRank)
	for i := range b.Foes(f).All {
		next := f.Touching(b.Around(&b.Fighters[i]))
		offer(nearest(b, f, safe, next), toClose, sideRank)
		if b.Armed.Has(i) { // to block it without drawing a blow
			offer(reach.And(next), toClose, oddRank)
		}
	}
	for i := range (b.Alive & b.Armed & b.Sides[f.Side] &^ rules.Only(f.Index)).All {
		for spot := range reach.And(f.Touching(b.Around(&b.Fighters[i]))).All {
			offer(bitboard.Of(spot), toGuard, sideRank+1)
		}
	}
	for spot := range sample(reach).All {
		offer(bitboard.Of(spot), toShift, oddRank)
	}
}

// sample gives a few spots from across a set.
func sample(spots bitboard.Set) (few bitboard.Set) {
	const most = 6
	if spots.Len() <= most {
		return spots
	}
	for i := range most {
		few = few.Or(bitboard.Of(spots.Nth((spots.Len() - 1) * i / (most - 1))))
	}
	return few
}

// farthest gives the spots of among that are the most steps from a set.
func farthest(b *rules.Battle, among, from bitboard.Set) bitboard.Set {
	for range 2 * bitboard.Side {
		from = b.Spread(from)
		rest := among.Without(from)
		if rest.Empty() {
			break
		}
		among = rest
	}
	return among
}
