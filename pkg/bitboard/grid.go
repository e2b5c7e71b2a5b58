package bitboard

import (
	"sync"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Grid lays a board's cells out as spots, and knows which are neighbours.
type Grid struct {
	Board *board.Board

	// Hexes in staggered columns are laid on their side, so that it is always rows that are staggered.
	turned bool
	// The rows whose cells also touch the next column, and the column before, in the rows above and below.
	leanEast, leanWest uint64
	near               *[Side * Side]Set
}

// NewGrid refuses a board that does not fit a set.
func NewGrid(b *board.Board) (Grid, error) {
	switch {
	case b.IsGraph() || b.Wraps:
		return Grid{}, fault.At("board", "use squares or hexes that do not wrap")
	case b.Width > Side || b.Height > Side:
		return Grid{}, fault.At("board", "%d x %d is too large; the limit for these rules is %d x %d", b.Width, b.Height, Side, Side)
	}
	g := Grid{Board: b}
	switch b.Ways {
	case 8:
		g.leanEast, g.leanWest = ^uint64(0), ^uint64(0)
	case 6:
		g.turned = InColumns(b.Stagger)
		g.leanEast, g.leanWest = ^uint64(evenRows), evenRows
		if b.Stagger == api.Stagger_STAGGER_ODD_ROWS_LEFT || b.Stagger == api.Stagger_STAGGER_ODD_COLUMNS_UP {
			g.leanEast, g.leanWest = g.leanWest, g.leanEast
		}
	}
	g.near = nearTables()[g.leanEast&1|g.leanWest&2]
	return g, nil
}

// nearTables holds each spot's spread, for each way that the first row can lean.
var nearTables = sync.OnceValue(func() (tables [4]*[Side * Side]Set) {
	const oddRows = ^uint64(evenRows)
	for i, g := range [...]Grid{{}, {leanEast: evenRows, leanWest: oddRows}, {leanEast: oddRows, leanWest: evenRows}, {leanEast: ^uint64(0), leanWest: ^uint64(0)}} {
		tables[i] = new([Side * Side]Set)
		for spot, single := range singles {
			tables[i][spot] = g.Spread(single)
		}
	}
	return tables
})

// Near is the spread of one spot.
func (g *Grid) Near(spot Spot) Set { return g.near[spot] }

// InColumns reports whether hexes line up in columns rather than rows.
func InColumns(stagger api.Stagger) bool {
	return stagger == api.Stagger_STAGGER_ODD_COLUMNS_DOWN || stagger == api.Stagger_STAGGER_ODD_COLUMNS_UP
}

// Spot gives a cell's spot.
func (g *Grid) Spot(c board.Cell) Spot {
	x, y := g.Board.XY(c)
	if g.turned {
		x, y = y, x
	}
	return Spot(y*Side + x)
}

// Cell gives a spot's cell, or Nowhere if it is off the board.
func (g *Grid) Cell(spot Spot) board.Cell {
	x, y := int32(spot%Side), int32(spot/Side)
	if g.turned {
		x, y = y, x
	}
	return g.Board.At(x, y)
}

// Spread adds to a set all its neighbours. Some may lie off the board.
func (g *Grid) Spread(s Set) Set {
	a, acrossA := g.spreadRows(s.a)
	b, acrossB := g.spreadRows(s.b)
	c, acrossC := g.spreadRows(s.c)
	d, acrossD := g.spreadRows(s.d)
	const rest = 64 - Side
	return Set{a | acrossB<<rest, b | acrossA>>rest | acrossC<<rest, c | acrossB>>rest | acrossD<<rest, d | acrossC>>rest}
}

// spreadRows spreads within one word, and gives what each row reaches in the rows next to it.
func (g *Grid) spreadRows(rows uint64) (spread, across uint64) {
	east, west := (rows&^lastColumn)<<1, (rows&^firstColumn)>>1
	across = rows | east&g.leanEast | west&g.leanWest
	return rows | east | west | across<<Side | across>>Side, across
}

// Flood gives the spots within so many steps of a set, stepping only on open ones.
func (g *Grid) Flood(from, open Set, steps int) Set {
	for range steps {
		from = g.Spread(from).And(open)
	}
	return from
}

// Nearest gives the spots of among that are the fewest steps from a set, stepping only on open
// spots, and how many steps that is. It gives none if there is no way.
func (g *Grid) Nearest(from, open, among Set) (Set, int) {
	for steps := 0; ; steps++ {
		if from.Meets(among) {
			return from.And(among), steps
		}
		next := g.Spread(from).And(open).Or(from)
		if next == from {
			return Set{}, steps
		}
		from = next
	}
}

// Beyond gives the spot that follows two neighbours in a straight line, if the set has room for one.
func (g *Grid) Beyond(from, through Spot) (Spot, bool) {
	x, y := 2*int(through%Side)-int(from%Side), 2*int(through/Side)-int(from/Side)
	if g.leanEast != g.leanWest && from/Side != through/Side {
		if g.leanEast>>(from/Side%2*Side)&1 != 0 {
			x--
		} else {
			x++
		}
	}
	return Spot(y*Side + x), uint(x) < Side && uint(y) < Side
}
