// Package buddy pairs units up so that few fight alone. Each unit goes by what it sees itself, and
// squads come of loners attaching themselves to pairs.
package buddy

import (
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/world"
	"github.com/turnmesh/turnmesh/services/planner/muster"
)

const (
	notesFormat = 'b'
	noteWidth   = 5
	// maxNoted keeps the notes within their limit. Any further units start afresh each turn.
	maxNoted = 3000
)

// mind is what one unit knows.
type mind struct {
	buddy     int32 // an index into the world's units, or Nobody
	leader    bool
	besieging bool
	leg       int32      // how many waypoints it has passed
	goal      board.Cell // given by a builder this turn, or Nowhere
}

// band is one turn of all our units.
type band struct {
	*muster.Staff
	*doctrine.BuddyParams

	fighters []int32 // in the sequence in which they act
	bases    []int32 // the enemy's builders, seen or inferred
	minds    []mind  // by index in the world

	units, friends, homes board.Index // by index in the world, by place in fighters, and by place in bases
	found                 []int32
}

// Survey plans a turn.
func Survey(t *engine.Turn, params *doctrine.BuddyParams) {
	b := &band{Staff: muster.NewStaff(t), BuddyParams: params}
	w := t.World
	b.fighters = slices.DeleteFunc(slices.Clone(b.Own), func(unit int32) bool { return !b.Commander.Fighter(&w.Units[unit]) || !w.Roams(&w.Units[unit]) })
	for i := range w.Units {
		if u := &w.Units[i]; t.Rules.Foes(t.Side, u.Side) && t.Rules.Kits[u.Type].Builder != nil {
			b.bases = append(b.bases, int32(i))
		}
	}
	slices.SortFunc(b.bases, func(i, j int32) int { return int(w.Units[i].Cell - w.Units[j].Cell) })
	b.index()
	b.recall()
	b.callForHelp()
	if params.Pairing > 0 {
		b.pair()
	}
	b.march(b.squads())
	b.build()
	b.Cover()
	b.note()
}

func (b *band) index() {
	w := b.World
	w.IndexUnits(&b.units)
	for index, units := range map[*board.Index][]int32{&b.friends: b.fighters, &b.homes: b.bases} {
		index.Reset(w.Board, len(units))
		for place, unit := range units {
			index.Add(int32(place), w.Units[unit].Cell)
		}
	}
}

// fightersNear lists ours within some columns and rows of a cell, in their sequence, until the next call.
func (b *band) fightersNear(cell board.Cell, extent int32) []int32 {
	b.found = b.friends.AppendNear(b.found[:0], cell, extent)
	for i, place := range b.found {
		b.found[i] = b.fighters[place]
	}
	return b.found
}

// nearest finds the item of an index that is nearest a cell in a straight line, or gives Nobody.
// at gives an item's cell, or Nowhere to pass it over.
func (b *band) nearest(index *board.Index, to board.Cell, at func(item int32) board.Cell) (nearest int32) {
	for extent := range index.Widening(0) {
		least := int32(math.MaxInt32)
		nearest, b.found = world.Nobody, index.AppendNear(b.found[:0], to, extent)
		for _, item := range b.found {
			if cell := at(item); cell != board.Nowhere && b.World.Board.Squared(to, cell) < least {
				nearest, least = item, b.World.Board.Squared(to, cell)
			}
		}
		if least <= extent*extent {
			break
		}
	}
	return nearest
}

func (b *band) recall() {
	b.minds = slices.Repeat([]mind{{buddy: world.Nobody, goal: board.Nowhere}}, len(b.World.Units))
	byID := make(map[int32]int32, len(b.fighters))
	for _, unit := range b.fighters {
		byID[b.World.Units[unit].ID] = unit
	}
	for row := range slices.Chunk(muster.Numbers(b.Notes, notesFormat), noteWidth) {
		unit, alive := byID[row[0]]
		if !alive || len(row) < noteWidth {
			continue
		}
		m := &b.minds[unit]
		m.besieging, m.leg = row[3] != 0, min(max(row[4], 0), world.MaxAmount)
		if buddy, alive := byID[row[1]]; alive && buddy != unit {
			m.buddy, m.leader = buddy, row[2] != 0
		}
	}
}

// note writes, for each unit: its id, its buddy's or else its own, whether it leads and besieges, and its leg.
func (b *band) note() {
	var numbers []int32
	for _, unit := range b.fighters[:min(len(b.fighters), maxNoted)] {
		m, buddy := &b.minds[unit], unit
		if m.buddy != world.Nobody {
			buddy = m.buddy
		}
		numbers = append(numbers, b.World.Units[unit].ID, b.World.Units[buddy].ID, world.Flag(m.leader), world.Flag(m.besieging), m.leg)
	}
	b.Report.Notes = muster.AppendNumbers(nil, notesFormat, numbers...)
}

// callForHelp has each builder that sees an enemy give it as a goal to the units within call.
func (b *band) callForHelp() {
	w := b.World
	for _, builder := range b.Own {
		u := &w.Units[builder]
		if b.Rules.Kits[u.Type].Builder == nil {
			continue
		}
		enemy, least := board.Nowhere, int32(math.MaxInt32)
		b.found = b.units.AppendNear(b.found[:0], u.Cell, b.Commander.Sight(u))
		for _, other := range b.found {
			e := &w.Units[other]
			if squared := w.Board.Squared(u.Cell, e.Cell); squared < least &&
				b.Rules.Foes(b.Side, e.Side) && e.Age == 0 && b.Commander.Fighter(e) && b.Commander.Sees(u, e.Cell) {
				enemy, least = e.Cell, squared
			}
		}
		if enemy == board.Nowhere {
			continue
		}
		for _, unit := range b.fightersNear(u.Cell, int32(b.Call)) {
			if float64(w.Board.Squared(u.Cell, w.Units[unit].Cell)) <= b.Call*b.Call {
				b.minds[unit].goal = enemy
			}
		}
	}
}

// build spends all there is, on the side of each builder that faces the enemy.
func (b *band) build() {
	recruits := b.Commander.Recruits()
	for _, unit := range b.Own {
		if muster.Builds(b.Rules, &b.World.Units[unit]) {
			b.Build(unit, b.Recruiter.Spend(nil, unit, recruits, b.waypoint(unit)), "build as soon as there is money")
		}
	}
}

// squads reports who follows whom, and gives for each unit the head of its chain of buddies.
func (b *band) squads() (heads []int32) {
	heads = make([]int32, len(b.minds))
	byHead := map[int32]*api.Squad{}
	for _, unit := range b.fighters {
		head, settled := b.head(unit)
		if !settled {
			head = unit
		}
		if heads[unit] = head; head == unit {
			continue
		}
		if byHead[head] == nil {
			byHead[head] = &api.Squad{Leader: head}
			b.Report.Squads = append(b.Report.Squads, byHead[head])
		}
		byHead[head].Followers = append(byHead[head].Followers, unit)
	}
	return heads
}
