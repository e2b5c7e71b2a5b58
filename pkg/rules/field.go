package rules

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/bitboard"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// MaxFighters bounds the units, of both sides together, where turns go by speed.
const MaxFighters = 32

// Band is a set of a field's fighters, a bit to each.
type Band uint32

// Only is the band of one fighter.
func Only(fighter int) Band { return 1 << (fighter & (MaxFighters - 1)) }

// Has reports whether a fighter is in the band.
func (b Band) Has(fighter int) bool { return b&Only(fighter) != 0 }

// First is the band's fastest fighter.
func (b Band) First() int { return bits.TrailingZeros32(uint32(b)) & (MaxFighters - 1) }

// Len counts the band.
func (b Band) Len() int { return bits.OnesCount32(uint32(b)) }

// All yields the band's fighters, the fastest first.
func (b Band) All(yield func(int) bool) {
	for ; b != 0 && yield(b.First()); b &= b - 1 {
	}
}

// Fighter is what stays the same about one unit through a battle.
type Fighter struct {
	*Traits
	Index    int   // its place in the field: the faster, the lower
	Unit     int32 // its index in the world
	ID, Type int32
	Side     int   // its Party
	Life     int32 // the health of one creature

	Prey                Band    // the enemies that it can hurt
	LostTurn, ExtraTurn float32 // chances

	barred    bitboard.Set  // the positions that the game does not let it move to
	tail      bitboard.Spot // added to its head's spot, wrapping round; 0 unless it is wide
	morale    int32
	full      int32 // its count at the start
	most      int32 // the health that it can drain up to
	peers     Band  // the fighters of its speed
	longRange bool  // its range covers the board, with no falloff
	matchups  []Matchup
}

// Field is what stays the same through a battle fought by speed. Any number of Battles, on any
// goroutines, may share one.
type Field struct {
	bitboard.Grid
	Fighters []Fighter
	Whole    bitboard.Set // the board
	Open     bitboard.Set // where nothing but units is in the way
	Sides    [2]Band

	rules    *Rules
	phase    *Initiative
	matchups []Matchup
	vital    []Band // a side is beaten once it has none left of one of these
	healing  Band
}

// Party is a side's place in a battle: 0 for side 0 and its allies, and 1 for their enemies.
func (r *Rules) Party(side int32) int { return int(world.Flag(r.Foes(0, side))) }

// NewBattle lays out a world of these rules, which must have an initiative phase. It refuses a
// world past the mechanism's limits. If no unit is active, the battle has yet to Muster and Start.
func (r *Rules) NewBattle(w *world.World) (*Battle, error) {
	b := &Battle{Field: new(Field)}
	return b, b.load(r, w)
}

// load reuses the battle's field.
func (b *Battle) load(r *Rules, w *world.World) error {
	if err := cmp.Or(fault.AtMost("units", len(w.Units), MaxFighters), b.survey(r, w)); err != nil {
		return err
	}
	b.enrol(w)
	*b = Battle{Field: b.Field, Active: world.Nobody, Turn: w.Turn}
	for i := range b.Fighters {
		f := &b.Fighters[i]
		if err := b.admit(f, &w.Units[f.Unit]); err != nil {
			return fault.InItem("units", int(f.Unit), err)
		}
	}
	if r.Rivals(w) > 1 {
		return fault.At("sides", "turns by speed are for two sides or two teams; use sides 0 and 1, or list rules.teams")
	}
	b.judge()
	return nil
}

func (f *Field) survey(r *Rules, w *world.World) (err error) {
	*f = Field{rules: r, phase: Find[*Initiative](r), Fighters: f.Fighters[:0], matchups: f.matchups[:0], vital: f.vital[:0]}
	if f.Grid, err = bitboard.NewGrid(w.Board); err != nil {
		return err
	}
	for c := range board.Cell(w.Board.Size) {
		f.Whole = f.Whole.Or(bitboard.Of(f.Spot(c)))
		if !r.Wall(w, c) {
			f.Open = f.Open.Or(bitboard.Of(f.Spot(c)))
		}
	}
	for _, site := range w.Sites {
		if r.Sites[site.Type].Blocks {
			f.Open = f.Open.Without(bitboard.Of(f.Spot(site.Cell)))
		}
	}
	return nil
}

// enrol lists a world's units in their order of acting, and works out each pair's damage.
func (f *Field) enrol(w *world.World) {
	for i, u := range w.Units {
		if f.Fighters = append(f.Fighters, f.newFighter(int32(i), &u)); w.Directed() {
			f.Fighters[i].barred = f.barred(w, &u)
		}
	}
	slices.SortFunc(f.Fighters, func(a, b Fighter) int {
		return cmp.Or(cmp.Compare(b.Speed, a.Speed), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Unit, b.Unit))
	})
	f.matchups = slices.Grow(f.matchups, len(f.Fighters)*len(f.Fighters))
	for i := range f.Fighters {
		fighter := &f.Fighters[i]
		fighter.Index = i
		f.Sides[fighter.Side] |= Only(i)
		if fighter.Regenerates {
			f.healing |= Only(i)
		}
		for j := range f.Fighters {
			f.matchups = append(f.matchups, f.rules.Matchup(fighter.Type, f.Fighters[j].Type))
			if f.Fighters[j].Side != fighter.Side && f.matchups[len(f.matchups)-1].high > 0 {
				fighter.Prey |= Only(j)
			}
			if f.Fighters[j].Speed == fighter.Speed {
				fighter.peers |= Only(j)
			}
		}
		fighter.matchups = f.matchups[i*len(f.Fighters):]
	}
	for _, unitType := range f.phase.vital {
		band := Band(0)
		for i := range f.Fighters {
			if f.Fighters[i].Type == unitType {
				band |= Only(i)
			}
		}
		f.vital = append(f.vital, band)
	}
}

// barred gives where a unit may not go. One that is banned from moving, but is not yet to act, may be freed in time.
func (f *Field) barred(w *world.World, u *world.Unit) (spots bitboard.Set) {
	if u.Active == 0 && w.Banned(u, world.Move) {
		return spots
	}
	for c := range board.Cell(w.Board.Size) {
		if c != u.Cell && !w.MayMove(u, c) {
			spots = spots.Or(bitboard.Of(f.Spot(c)))
		}
	}
	return spots
}

func (f *Field) newFighter(unit int32, u *world.Unit) Fighter {
	fighter := Fighter{
		Traits: &f.rules.Traits[u.Type], Unit: unit, ID: u.ID, Type: u.Type, Side: f.rules.Party(u.Side),
		Life: f.rules.Units[u.Type].Health, full: cmp.Or(u.FullCount, u.Count),
	}
	most := fighter.full
	if fighter.Drain.Grows {
		most = world.MaxCount
	}
	fighter.most = int32(min(int64(most)*int64(fighter.Life), world.MaxAmount))
	if fighter.Wide {
		fighter.tail = bitboard.Spot(2*fighter.Side - 1)
	}
	corner := board.Cell(f.Board.Size - 1)
	fighter.longRange = fighter.Falloff == nil && f.Board.Within(0, corner, fighter.Range) &&
		f.Board.Within(board.Cell(f.Board.Width-1), corner+1-board.Cell(f.Board.Width), fighter.Range)
	f.phase.morale.hearten(&fighter, u.Morale)
	return fighter
}

// admit puts a unit on the board.
func (b *Battle) admit(f *Fighter, u *world.Unit) error {
	at := b.Spot(u.Cell)
	switch {
	case f.Side == 1 && b.rules.Foes(u.Side, b.rules.FirstFoe(0)):
		return fault.At("side", "turns by speed are for two sides or two teams; use 0 or 1, or list rules.teams")
	case u.Count != f.countOf(u.Health):
		return fault.At("health", "%d is the health of %d creatures of %d each, but the count is %d", u.Health, f.countOf(u.Health), f.Life, u.Count)
	case f.Wide && !f.heads(b.Free()).Has(at):
		return fault.At("x", "a wide unit fills its own cell and the one behind it, and one of them is blocked, taken or off the board")
	case !b.Free().Has(at):
		return fault.At("x", "its cell is blocked, or another unit is on it")
	}
	b.Stacks[f.Index] = Stack{Health: u.Health, Count: u.Count, shotsUsed: u.ShotsUsed, retaliated: uint8(u.Retaliated)}
	b.put(f, at)
	self := Only(f.Index)
	b.Alive |= self
	if f.Ranged && (f.Shots == 0 || u.ShotsUsed < f.Shots) {
		b.Armed |= self
	}
	if u.Acted == 0 {
		b.Due |= self
	}
	if u.Waited != 0 {
		b.waited |= self
	}
	if u.Active != 0 {
		b.Active, b.extra, b.Due = f.Index, u.ExtraTurn != 0, b.Due|self
	}
	b.Lull = max(b.Lull, u.Lull)
	return nil
}

// store writes the battle back to the world that it was loaded from.
func (b *Battle) store(w *world.World) {
	for i := range b.Fighters {
		f, s := &b.Fighters[i], &b.Stacks[i]
		u := &w.Units[f.Unit]
		u.Cell, u.Health, u.Count = b.Cell(s.At), s.Health, cmp.Or(s.Count, u.Count)
		u.ShotsUsed, u.Retaliated, u.Morale, u.FullCount, u.Lull = s.shotsUsed, int32(s.retaliated), f.morale, f.full, b.Lull
		u.Acted, u.Waited = world.Flag(!b.Due.Has(i)), world.Flag(b.waited.Has(i))
		u.Active = world.Flag(i == b.Active && !b.Over())
		u.ExtraTurn = u.Active * world.Flag(b.extra)
	}
}

func (f *Fighter) countOf(health int32) int32 {
	return int32(uint32(health+f.Life-1) / uint32(f.Life))
}

// Vital reports whether a fighter is of a type that its side must keep.
func (f *Field) Vital(fighter int) bool {
	return slices.Contains(f.phase.vital, f.Fighters[fighter].Type)
}
