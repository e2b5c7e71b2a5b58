package board

import (
	"cmp"
	"math"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// MaxRadius bounds sight and range, in cells.
const MaxRadius = 128

// Radius is how far something reaches on a grid. The zero value reaches only its own cell.
type Radius struct {
	Squared int32
	Steps   int32 // used in place of Squared when positive
}

// NewRadius checks a radius message.
func NewRadius(r *api.Radius) (Radius, error) {
	if r.GetSquared() != 0 && r.GetSteps() != 0 {
		return Radius{}, fault.At("steps", "give squared or steps, not both")
	}
	return Radius{r.GetSquared(), r.GetSteps()}, cmp.Or(
		fault.Range("squared", r.GetSquared(), 0, MaxRadius*MaxRadius),
		fault.Range("steps", r.GetSteps(), 0, MaxRadius),
	)
}

// Extent is the most columns or rows that the radius spans from its centre.
func (r Radius) Extent() int32 {
	return cmp.Or(r.Steps, int32(math.Sqrt(float64(r.Squared))))
}

// Grown is the radius with some cells more, or fewer. One that reached a neighbour still does.
func (r Radius) Grown(cells int32) Radius {
	if cells == 0 {
		return r
	}
	if r.Steps > 0 {
		return Radius{Steps: min(max(r.Steps+cells, 1), MaxRadius)}
	}
	length := min(max(math.Sqrt(float64(r.Squared))+float64(cells), 1), MaxRadius)
	return Radius{Squared: int32(math.Round(length * length))}
}

// Within reports whether two grid cells are within r of each other.
func (b *Board) Within(from, to Cell, r Radius) bool {
	if r.Steps > 0 {
		return b.Steps(from, to) <= r.Steps
	}
	return b.Squared(from, to) <= r.Squared
}

// Covers reports whether a displacement on squares lies within r.
func (b *Board) Covers(dx, dy int32, r Radius) bool {
	if r.Steps > 0 {
		return b.squareSteps(dx, dy) <= r.Steps
	}
	return dx*dx+dy*dy <= r.Squared
}

// Spans calls visit with each run of cells [from, to) within r of centre. No cell comes twice.
func (b *Board) Spans(centre Cell, r Radius, visit func(from, to Cell)) {
	if b.Shape == api.Shape_SHAPE_HEXES {
		b.hexSpans(centre, r, visit)
		return
	}
	cx, cy := b.XY(centre)
	extent := r.Extent()
	up, down := min(extent, cy), min(extent, b.Height-1-cy)
	if b.Wraps {
		up, down = min(extent, (b.Height-1)/2), min(extent, b.Height/2)
	}
	half := extent
	for dy := int32(0); dy <= max(up, down); dy++ {
		for !b.Covers(half, dy, r) {
			half--
		}
		if dy <= down {
			b.rowSpans(cx, cy+dy, half, visit)
		}
		if dy > 0 && dy <= up {
			b.rowSpans(cx, cy-dy, half, visit)
		}
	}
}

func (b *Board) rowSpans(x, y, half int32, visit func(from, to Cell)) {
	if y < 0 {
		y += b.Height
	} else if y >= b.Height {
		y -= b.Height
	}
	row, width := Cell(y*b.Width), Cell(b.Width)
	left, right := Cell(x-half), Cell(x+half+1)
	switch {
	case !b.Wraps || left >= 0 && right <= width:
		visit(row+max(left, 0), row+min(right, width))
	case right-left >= width:
		visit(row, row+width)
	case left < 0:
		visit(row, row+right)
		visit(row+width+left, row+width)
	default:
		visit(row, row+right-width)
		visit(row+left, row+width)
	}
}

func (b *Board) hexSpans(centre Cell, r Radius, visit func(from, to Cell)) {
	cx, cy := b.XY(centre)
	extent := r.Extent()
	for y := max(cy-extent, 0); y <= min(cy+extent, b.Height-1); y++ {
		for x := max(cx-extent, 0); x <= min(cx+extent, b.Width-1); x++ {
			if c := b.At(x, y); b.Within(centre, c, r) {
				visit(c, c+1)
			}
		}
	}
}

// AppendWithin adds every cell within r of centre, the centre included.
func (b *Board) AppendWithin(cells []Cell, centre Cell, r Radius) []Cell {
	b.Spans(centre, r, func(from, to Cell) {
		for c := from; c < to; c++ {
			cells = append(cells, c)
		}
	})
	return cells
}
