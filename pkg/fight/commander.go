package fight

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// contactMargin is how far beyond a weapon's reach a fight begins: a step by each unit.
const contactMargin = 2.9

// fewFoes is how many enemies are quicker to go through than to index.
const fewFoes = 64

// everyFoe lists the places of that many.
var everyFoe = func() (places [fewFoes]int32) {
	for i := range places {
		places[i] = int32(i)
	}
	return places
}()

// Commander writes one side's orders for one turn, unit by unit in the sequence in which they act.
// It keeps count of the cells taken and the damage dealt, so its orders are legal together and waste
// no shot on the dead. Once warm it does not allocate. It is for one goroutine.
type Commander struct {
	*Stats
	// OwnSight limits each unit to the enemies that it sees itself. Where the rules give it no sight,
	// it sees as far as the longest weapon reaches.
	OwnSight bool
	// Unfocused has each unit fire at the nearest enemy, and Flatfooted has it stand where it would kite.
	Unfocused, Flatfooted bool

	ruler
	world   *world.World
	side    int32
	contact []int32        // for each unit type, the square of its reach and the margin
	sight   []board.Radius // for each unit type
	closed  []bool         // for each cell: a wall, or a site that blocks
	taken   []uint8        // for each cell, the stamp of the last turn in which a unit held it
	stamp   uint8
	own     []int32
	foes    []foe
	hazards []hazard

	// Past fewFoes, foes and hazards are found by where they are.
	index, auras board.Index
	found        []int32
	widest       int32 // in cells: of any contact
	widestAura   int32

	// The unit being drilled.
	unit   int32
	me     *world.Unit
	here   spot
	bound  bool   // the game may have narrowed its choices
	near   []*foe // in contact with it
	prey   *foe   // the one to close on, or nil
	sought bool   // no foe that has not been weighed could be better prey
}

// foe is an enemy unit as the orders so far will leave it.
type foe struct {
	spot
	*world.Unit
	index   int32
	left    int32 // health
	contact int32
	remote  int32 // added to its squared distance when prey is chosen
	nimble  bool  // it can step this turn
}

// hazard is an enemy's aura.
type hazard struct {
	spot
	*rules.Aura
}

// NewCommander prepares for worlds with the same board, terrain and sites as w.
func (s *Stats) NewCommander(w *world.World) *Commander {
	c := &Commander{Stats: s, ruler: newRuler(w.Board), closed: make([]bool, w.Board.Size), taken: make([]uint8, w.Board.Size)}
	for cell := range c.closed {
		c.closed[cell] = s.Rules.Wall(w, board.Cell(cell))
	}
	for _, site := range w.Sites {
		c.closed[site.Cell] = c.closed[site.Cell] || s.Rules.Sites[site.Type].Blocks
	}
	var longest float32
	for _, p := range s.Types {
		c.contact = append(c.contact, int32((p.Reach+contactMargin)*(p.Reach+contactMargin)))
		longest = max(longest, p.Reach)
	}
	for _, kind := range s.Rules.Units {
		c.sight = append(c.sight, cmp.Or(kind.Sight, board.Radius{Squared: int32(math.Round(float64(longest * longest)))}))
	}
	c.widest = int32(Root(c.WidestContact())) + 1
	for _, aura := range s.Auras {
		c.widestAura = max(c.widestAura, aura.Range.Extent())
	}
	return c
}

// Twin makes a commander like c for another goroutine. They share what does not change.
func (c *Commander) Twin() *Commander {
	return &Commander{
		Stats: c.Stats, OwnSight: c.OwnSight, Unfocused: c.Unfocused, Flatfooted: c.Flatfooted,
		ruler: c.ruler, contact: c.contact, sight: c.sight, closed: c.closed, taken: make([]uint8, len(c.taken)),
		widest: c.widest, widestAura: c.widestAura,
	}
}

// Begin starts a side's turn, and lists its units in the sequence in which to give their orders.
func (c *Commander) Begin(w *world.World, side int32) []int32 {
	c.world, c.side = w, side
	c.own, c.foes, c.hazards = c.own[:0], c.foes[:0], c.hazards[:0]
	if c.stamp++; c.stamp == 0 {
		clear(c.taken)
		c.stamp++
	}
	for i := range w.Units {
		u := &w.Units[i]
		c.taken[u.Cell] = c.stamp
		if u.Side == side {
			c.own = append(c.own, int32(i))
		}
		if !c.Rules.Foes(side, u.Side) {
			continue
		}
		f := foe{spot: c.spot(u.Cell), Unit: u, index: int32(i), left: u.Health, contact: c.contact[u.Type], nimble: c.Rules.CanStep(u)}
		if p := &c.Types[u.Type]; !p.Armed && !p.Mobile {
			f.remote = structuresLast
		}
		c.foes = append(c.foes, f)
		for _, aura := range c.Auras {
			if aura.Unit == u.Type {
				c.hazards = append(c.hazards, hazard{f.spot, aura})
			}
		}
	}
	if len(c.foes) > fewFoes {
		c.indexFoes()
	}
	slices.SortFunc(c.own, func(a, b int32) int { return cmp.Compare(w.Units[a].ID, w.Units[b].ID) })
	return c.own
}

func (c *Commander) indexFoes() {
	c.index.Reset(c.board, len(c.foes))
	for i := range c.foes {
		c.index.Add(int32(i), c.foes[i].cell)
	}
	c.auras.Reset(c.board, len(c.hazards))
	for i := range c.hazards {
		c.auras.Add(int32(i), c.hazards[i].cell)
	}
}

// structuresLast makes a unit turn from a structure beside it to an enemy a few cells away.
const structuresLast = 12

// Look turns to a unit, and reports whether it is in contact: whether, after a step or two, it could
// hit or be hit. With OwnSight, that is whether it sees an enemy that it can hurt.
func (c *Commander) Look(unit int32) (inContact bool) {
	c.unit, c.me, c.bound = unit, &c.world.Units[unit], c.world.Directed()
	c.here, c.near, c.prey = c.spot(c.me.Cell), c.near[:0], nil
	if c.sought = len(c.foes) <= fewFoes; c.sought {
		c.weigh(everyFoe[:len(c.foes)], true)
	} else {
		extent := c.widest
		if c.OwnSight {
			extent = c.Sight(c.me)
		}
		c.sought = c.weigh(c.foesNear(c.me.Cell, extent), true) <= extent*extent || c.OwnSight
	}
	if c.bound {
		c.heed()
	}
	return len(c.near) > 0
}

// weigh goes through some foes for the unit's prey, and perhaps for those in contact. It gives the prey's squared distance.
func (c *Commander) weigh(foes []int32, listNear bool) (least int32) {
	bite, contact, least := c.Types[c.me.Type].Bite, c.contact[c.me.Type], int32(math.MaxInt32)
	for _, i := range foes {
		f := &c.foes[i]
		g := c.gap(c.here, f.spot)
		squared := g.squared()
		near := squared <= max(contact, f.contact)
		if c.OwnSight {
			near = f.Age == 0 && c.covers(g, c.sight[c.me.Type])
		}
		if !near && (c.OwnSight || squared >= least) || f.left <= 0 {
			continue
		}
		if near && listNear && (bite[f.Type] > 0 || c.Types[f.Type].Bite[c.me.Type] > 0) {
			c.near = append(c.near, f)
		}
		if squared += f.remote; squared < least && bite[f.Type] > 0 {
			c.prey, least = f, squared
		}
	}
	return least
}

// foesNear lists at least the foes within some columns and rows of a cell, until the next call.
func (c *Commander) foesNear(cell board.Cell, extent int32) []int32 {
	if len(c.foes) <= fewFoes {
		return everyFoe[:len(c.foes)]
	}
	c.found = c.index.AppendNear(c.found[:0], cell, extent)
	return c.found
}

// quarry is the unit's prey. In a large army, one that is not close is looked for only now.
func (c *Commander) quarry() *foe {
	if !c.sought {
		c.sought = true
		for extent := range c.index.Widening(2 * c.widest) {
			if c.weigh(c.foesNear(c.me.Cell, extent), false) <= extent*extent {
				break
			}
		}
	}
	return c.prey
}

// heed makes the unit's prey the enemy in contact that it is to prefer.
func (c *Commander) heed() {
	for _, f := range c.near {
		if c.world.Prefers(c.me, f.Unit) && c.Types[c.me.Type].Bite[f.Type] > 0 {
			c.prey, c.sought = f, true
		}
	}
}

// enters reports whether the unit last looked at can, and may, step onto a cell.
func (c *Commander) enters(cell board.Cell) bool {
	return c.Free(cell) && (!c.bound || c.world.MayMove(c.me, cell))
}

// spares reports whether the unit last looked at is banned from striking an enemy.
func (c *Commander) spares(f *foe) bool { return c.bound && !c.world.MayStrike(c.me, f.Unit) }

// Prey is the enemy that the unit last looked at would close on, or Nobody.
func (c *Commander) Prey() int32 {
	if c.quarry() == nil {
		return world.Nobody
	}
	return c.prey.index
}

// Contact is the squared distance at which two units come into contact, or -1 if neither can hurt the other.
func (c *Commander) Contact(a, b *world.Unit) int32 {
	if c.Types[a.Type].Bite[b.Type] == 0 && c.Types[b.Type].Bite[a.Type] == 0 {
		return -1
	}
	return max(c.contact[a.Type], c.contact[b.Type])
}

// WidestContact is the greatest Contact of any two units.
func (c *Commander) WidestContact() int32 { return slices.Max(c.contact) }

// Sees reports whether a unit has a cell in its own sight.
func (c *Commander) Sees(u *world.Unit, cell board.Cell) bool {
	return c.board.Within(u.Cell, cell, c.sight[u.Type])
}

// Sight is how many columns and rows a unit sees.
func (c *Commander) Sight(u *world.Unit) int32 { return c.sight[u.Type].Extent() }

// Free reports whether a cell can be entered, after the orders given so far.
func (c *Commander) Free(cell board.Cell) bool { return !c.closed[cell] && c.taken[cell] != c.stamp }

// Hazardous reports whether a cell lies in an enemy's aura.
func (c *Commander) Hazardous(cell board.Cell) bool {
	return len(c.hazards) > 0 && c.auraAt(c.spot(cell)) > 0
}

func (c *Commander) auraAt(at spot) (damage int32) {
	add := func(h *hazard) {
		if c.covers(c.gap(at, h.spot), h.Range) {
			damage += h.Damage
		}
	}
	if len(c.foes) > fewFoes && len(c.hazards) > fewFoes/8 {
		c.found = c.auras.AppendNear(c.found[:0], at.cell, c.widestAura)
		for _, i := range c.found {
			add(&c.hazards[i])
		}
		return damage
	}
	for i := range c.hazards {
		add(&c.hazards[i])
	}
	return damage
}

// AppendHazards adds the cells that lie in an enemy's aura.
func (c *Commander) AppendHazards(cells []board.Cell) []board.Cell {
	for _, h := range c.hazards {
		cells = c.board.AppendWithin(cells, h.cell, h.Range)
	}
	return cells
}

// Walk orders a unit to a free neighbouring cell, or to stay on its own.
func (c *Commander) Walk(unit int32, to board.Cell) world.Order {
	c.taken[c.world.Units[unit].Cell], c.taken[to] = 0, c.stamp
	return c.world.Step(unit, to)
}
