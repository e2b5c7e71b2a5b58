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
	intruder, known := g.nearest[wish.zone]
	if !known {
		if len(g.nearest) == MaxGuarded {
			return fault.InItem("units", int(wish.unit), fault.At("directive", "at most %d different things may be guarded", MaxGuarded))
		}
		if intruder = g.intruder(wish.zone); g.nearest == nil {
			g.nearest = map[zone]int32{}
		}
		g.nearest[wish.zone] = intruder
	}
	if wish.alarmed = intruder != world.Nobody; !wish.alarmed && wish.Extent() > idleSteps {
		wish.Radius = board.Radius{Steps: idleSteps}
	}
	if wish.target == world.Nobody {
		wish.target = intruder
	}
	return nil
}

// intruder gives the enemy nearest a zone's centre, of those in view that could soon strike into it, or Nobody.
func (g *watch) intruder(z zone) int32 {
	w, nearest, least := g.World, int32(world.Nobody), int32(0)
	for i := range w.Units {
		u := &w.Units[i]
		if u.Age > 0 || !g.rules.Foes(g.side, u.Side) || u.Cell == z.centre && g.rules.Units[u.Type].Immobile {
			continue
		}
		if steps := w.Board.Steps(u.Cell, z.centre); steps <= z.Extent()+g.menace(u) && (nearest == world.Nobody || steps < least) {
			nearest, least = int32(i), steps
		}
	}
	return nearest
}

// menace is roughly how many cells away an enemy can do harm in its next turn or two.
func (g *watch) menace(u *world.Unit) int32 {
	const leastStride = 2
	spec, reach := g.rules.Spec.GetUnitTypes()[u.Type], int32(0)
	if weapon := g.rules.Kits[u.Type].Weapon; weapon != nil {
		reach = weapon.Range.Extent()
	}
	if combat := rules.Find[*rules.Outnumber](g.rules); combat != nil {
		reach = max(reach, combat.Range.Extent())
	}
	if spec.GetImmobile() {
		return reach
	}
	return reach + max(cmp.Or(spec.GetSteps(), spec.GetSpeed()), leastStride)
}
