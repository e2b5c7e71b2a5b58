// Package sortie weighs orders where whole sides take turns. All three engines build on it.
package sortie

import (
	"slices"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// Values is what follows from a game's rules alone. It never changes, so goroutines may share one.
type Values struct {
	// Dealt is the share of its health that a fresh unit loses to one attack, by attacker's and victim's type.
	// Returned is the share that the attacker loses by it.
	Dealt, Returned [][]float32
	// dry is Dealt by the weapons that need no ammunition.
	dry [][]float32
	// Exposure scales Dealt, by the victim's type and terrain.
	Exposure [][]float32
	// Coin is the worth of one piece of money.
	Coin float32
	// Pay is the worth that each site type brings in a turn, and Points the score.
	Pay, Points []float32
	// Stakes is what victory turns on, by side.
	Stakes [world.MaxSides]rules.Stakes
	// Heals marks the site types on which units mend, and Supplies those that give ammunition.
	Heals, Supplies []bool
	// Aid is what each unit type does for its friends in a turn, by healing or boosts, as a share of one's health.
	Aid []float32
	// Blasts means that some weapon hurts several units at once.
	Blasts bool
	// Fades is the share of a unit's damage that it has lost when half dead.
	Fades float32
}

var known, _ = lru.New[*rules.Rules, *Values](64) // fails only for a size below 1

// ValuesOf appraises rules that have a side_turn.
func ValuesOf(r *rules.Rules) *Values {
	if v, cached := known.Get(r); cached {
		return v
	}
	n := len(r.Sites)
	v := &Values{Pay: make([]float32, n), Points: make([]float32, n), Heals: make([]bool, n), Supplies: make([]bool, n)}
	v.spar(r)
	v.appraise(r)
	v.appraiseAid(r)
	for side := range v.Stakes {
		v.Stakes[side] = r.Stakes(int32(side))
	}
	known.Add(r, v)
	return v
}

// spar has every type attack every other by the rules' own exchange, so that any formula of damage is understood.
func (v *Values) spar(r *rules.Rules) {
	ring, _ := board.NewGrid(r.Topology, 2*board.MaxRadius+2, 3) // within every limit
	w := &world.World{Board: ring, Terrain: make([]uint8, ring.Size), Units: make([]world.Unit, 2), Sides: make([]world.Side, 2)}
	t := r.NewTheatre(w, 0)
	units := t.World.Units
	var spent bool
	attack := func(a, b int32, ground uint8, fitness float32) (dealt, returned float32) {
		w.Terrain[0] = ground
		for _, weapon := range r.Kits[a].Weapons {
			if weapon.Against[b] == 0 || spent && weapon.Spends > 0 {
				continue
			}
			from := board.Cell(max(weapon.Range.Extent(), 1))
			units[0], units[1] = r.NewUnit(0, 0, a, from), r.NewUnit(1, 1, b, 0)
			units[0].Health = max(int32(float32(units[0].Health)*fitness), 1)
			left := t.Exchange(0, from, weapon, 1, nil)
			d := 1 - float32(left.Other)/float32(units[1].Health)
			if back := 1 - float32(left.Own)/float32(units[0].Health); dealt == 0 || d-back > dealt-returned {
				dealt, returned = d, back
			}
		}
		return dealt, returned
	}
	n := int32(len(r.Units))
	var whole, halved float32
	for a := range n {
		v.Dealt, v.Returned = append(v.Dealt, make([]float32, n)), append(v.Returned, make([]float32, n))
		for b := range n {
			v.Dealt[a][b], v.Returned[a][b] = attack(a, b, 0, 1)
			weakened, _ := attack(a, b, 0, 0.5)
			whole, halved = whole+v.Dealt[a][b], halved+weakened
		}
	}
	v.dry, spent = slices.Clone(v.Dealt), true
	for a := range n {
		if r.Kits[a].Ammo > 0 {
			v.dry[a] = make([]float32, n)
			for b := range n {
				v.dry[a][b], _ = attack(a, b, 0, 1)
			}
		}
	}
	spent = false
	v.Fades = min(max(1-halved/max(whole, tiny), 0), 0.5)
	for b := range n {
		exposure := make([]float32, len(r.Legend))
		for ground := range exposure {
			for a := int32(0); a < n; a += n/8 + 1 {
				dealt, _ := attack(a, b, uint8(ground), 1)
				exposure[ground] += dealt
			}
		}
		for ground := len(exposure) - 1; ground >= 0; ground-- {
			exposure[ground] = (exposure[ground] + tiny) / (exposure[0] + tiny)
		}
		v.Exposure = append(v.Exposure, exposure)
	}
}

// tiny keeps divisors above 0.
const tiny = 1e-4

func (v *Values) appraise(r *rules.Rules) {
	var worth, cost float32
	for _, unit := range r.Units {
		if unit.Cost > 0 {
			worth, cost = worth+unit.Worth, cost+float32(unit.Cost)
		}
	}
	if r.SideTurn.Builds {
		v.Coin = worth / max(cost, 1)
	}
	for _, income := range rules.FindAll[*rules.Income](r) {
		if income.Site != world.Nobody && income.Score {
			v.Points[income.Site] += float32(income.Amount) / float32(income.Every)
		} else if income.Site != world.Nobody {
			v.Pay[income.Site] += v.Coin * float32(income.Amount) / float32(income.Every)
		}
	}
	for site := range r.Sites {
		for _, upkeep := range rules.FindAll[*rules.Upkeep](r) {
			v.Pay[site] += v.Coin * float32(upkeep.FreePerSite)
		}
		for _, p := range rules.FindAll[*rules.Regenerate](r) {
			if p.OnSites != nil && p.OnSites[site] {
				v.Heals[site], v.Supplies[site] = v.Heals[site] || p.Amount > 0, v.Supplies[site] || p.Ammo > 0
			}
		}
	}
}

// boostAid is the Aid of one boost, whatever its amounts.
const boostAid = 0.15

func (v *Values) appraiseAid(r *rules.Rules) {
	v.Aid = make([]float32, len(r.Units))
	for a, kit := range r.Kits {
		for _, weapon := range kit.Weapons {
			v.Blasts = v.Blasts || weapon.Blast != nil && weapon.Mends == nil
			var aid float32
			for b, health := range weapon.Mends {
				aid += min(float32(health)/float32(r.Units[b].Health), 0.5) / float32(len(r.Units))
			}
			v.Aid[a] = max(v.Aid[a], aid)
		}
		if r.SideTurn.Boosts != nil {
			v.Aid[a] += boostAid * float32(len(r.SideTurn.Boosts[a]))
		}
	}
}

// Vital reports whether a unit's side loses without its type.
func (v *Values) Vital(u *world.Unit) bool { return v.Stakes[u.Side].Units[u.Type] }
