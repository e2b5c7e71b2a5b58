package direct

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// MaxGuarded bounds the different zones that are guarded, since each costs a look at every unit.
const MaxGuarded = 1024

// idleSteps is how near a guard keeps while no enemy is about. Any nearer, and it would box its ward in.
const idleSteps = 2

// watch finds the enemies that guards should meet.
type watch struct {
	*Direction
	nearest map[zone]int32
}

// post draws a guard's zone in while all is quiet, and otherwise sets it on the nearest intruder.
func (g *watch) post(wish *wish) error {
	post := wish.zone
	intruder, known := g.nearest[post]
	if !known {
		if len(g.nearest) == MaxGuarded {
			return fault.InItem("units", int(wish.unit), fault.At("directive", "at most %d different things may be guarded", MaxGuarded))
		}
		if intruder = g.intruder(post); g.nearest == nil {
			g.nearest = map[zone]int32{}
		}
		g.nearest[post] = intruder
	}
	if wish.alarmed = intruder != world.Nobody; !wish.alarmed && wish.Extent() > idleSteps {
		wish.Radius = board.Radius{Steps: idleSteps}
	}
	// A guard goes for its target, so one that the game prefers counts only while it is an intruder too, or in range.
	if units := g.World.Units; wish.target == world.Nobody || !g.intrudes(&units[wish.target], post) &&
		g.World.Board.Steps(units[wish.unit].Cell, units[wish.target].Cell) > g.reach(&units[wish.unit]) {
		wish.target = intruder
	}
	return nil
}

// intrudes reports whether a unit is an enemy in view that could soon strike into a zone.
func (g *watch) intrudes(u *world.Unit, z zone) bool {
	return u.Age == 0 && g.rules.Foes(g.side, u.Side) && (u.Cell != z.centre || !g.rules.Units[u.Type].Immobile) &&
		g.World.Board.Steps(u.Cell, z.centre) <= z.Extent()+g.menace(u)
}

// intruder gives the intruder nearest a zone's centre, or Nobody.
func (g *watch) intruder(z zone) int32 {
	w, nearest, least := g.World, int32(world.Nobody), int32(0)
	for i := range w.Units {
		u := &w.Units[i]
		if !g.intrudes(u, z) {
			continue
		}
		if steps := w.Board.Steps(u.Cell, z.centre); nearest == world.Nobody || steps < least {
			nearest, least = int32(i), steps
		}
	}
	return nearest
}

// reach is how many cells away a unit can do harm from where it stands.
func (g *watch) reach(u *world.Unit) (cells int32) {
	for _, weapon := range g.rules.Kits[u.Type].Weapons {
		cells = max(cells, weapon.Range.Extent())
	}
	if combat := rules.Find[*rules.Outnumber](g.rules); combat != nil {
		cells = max(cells, combat.Range.Extent())
	}
	return cells
}

// menace is roughly how many cells away an enemy can do harm in its next turn or two.
func (g *watch) menace(u *world.Unit) int32 {
	const leastStride = 2
	spec, reach := g.rules.Spec.GetUnitTypes()[u.Type], g.reach(u)
	if spec.GetImmobile() {
		return reach
	}
	return reach + max(cmp.Or(spec.GetSteps(), spec.GetSpeed()), leastStride)
}
