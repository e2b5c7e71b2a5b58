package sortie

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

const (
	// horizon is the turns of income that a site is worth.
	horizon = 6
	// decisive is the worth of winning, as a share of all the units' worth. It is at least leastDecisive.
	decisive, leastDecisive = 0.5, 30
	// freshMemory is the greatest age at which an enemy out of sight is still feared.
	freshMemory = 1
)

// Scene is one side's turn, appraised. Once its aims are set it does not change, so goroutines may share one.
type Scene struct {
	*Values
	// Start is the position that planning starts from. It is for the goroutine that made the scene.
	Start *rules.Theatre
	Rules *rules.Rules
	World *world.World
	Side  int32
	// Free lists the side's units that are still to be given orders.
	Free []int32
	// Recruiters lists those that have only built, and so could be given another.
	Recruiters []int32
	// Spent lists those that have had their turn, as when the side is asked again.
	Spent []int32
	// Enemies lists the enemies in view or lately seen, in the sequence in which they are expected to act.
	Enemies []int32
	// Worth is what each unit is worth unhurt, and Prize what each site is worth to its owner.
	Worth, Prize []float32

	decides []float32 // by site: the part of its prize that is for winning outright

	atlas
	nearby
	aims     []aim
	berths   []bool  // by cell: a unit that stops here is in the way of a build, or of a unit directed here
	menace   []int32 // by cell: 1 + the index of its first link
	foes     []foe   // by unit
	menaces  []menace
	advances []board.Cell // by unit: where an enemy that is closing in goes if it has nothing to strike, or nil
}

// NewScene appraises a side's turn, as it stands after some orders. Their units are no longer free.
func NewScene(r *rules.Rules, w *world.World, side int32, given []world.Order) *Scene {
	t := r.NewTheatre(w, side)
	busy, committed := make([]bool, len(w.Units)), make([]bool, len(w.Units))
	for i := range given {
		if o := &given[i]; t.Do(o, nil) == nil && o.Unit != world.Nobody {
			busy[o.Unit], committed[o.Unit] = true, committed[o.Unit] || !r.LeavesFree(o)
		}
	}
	s := &Scene{Values: ValuesOf(r), Start: t, Rules: r, World: t.World, Side: side, aims: make([]aim, len(t.World.Units))}
	for i := range int32(len(w.Units)) {
		switch u := &s.World.Units[i]; {
		case u.Health <= 0:
		case u.Side == side && (u.Acted == 0 || t.MovesOn(u)) && !committed[i] && !w.Banned(u, world.Hold):
			if busy[i] {
				s.Recruiters = append(s.Recruiters, i)
			} else {
				s.Free = append(s.Free, i)
			}
		case u.Side == side && (u.Acted != 0 || committed[i]):
			s.Spent = append(s.Spent, i)
		case t.Foes(side, u.Side) && (u.Age <= freshMemory || r.Units[u.Type].Immobile):
			s.Enemies = append(s.Enemies, i)
		}
	}
	s.appraise()
	s.inTurn(s.Enemies)
	s.index()
	return s
}

// inTurn puts units in a good sequence for attacking: those that fire from afar, and then the dearest.
func (s *Scene) inTurn(units []int32) {
	key := func(unit int32) float32 {
		if weapon := s.Rules.Kits[s.World.Units[unit].Type].Weapon; weapon != nil && weapon.Range.Extent() > 1 {
			return s.Worth[unit] * 100
		}
		return s.Worth[unit]
	}
	slices.SortStableFunc(units, func(a, b int32) int { return descending(key(a), key(b)) })
}

func descending(a, b float32) int { return int(world.Flag(a < b) - world.Flag(a > b)) }

func (s *Scene) appraise() {
	r, w := s.Rules, s.World
	var total float32
	var vitalUnits, vitalSites [world.MaxSides]float32
	for i := range w.Units {
		u := &w.Units[i]
		s.Worth = append(s.Worth, r.WorthOf(w, u))
		total += s.Worth[i] * float32(u.Count)
		vitalUnits[u.Side] += float32(world.Flag(s.Vital(u)))
	}
	usual, game := total/float32(max(len(w.Units), 1)), max(total*decisive, leastDecisive)
	for i := range w.Units {
		if u := &w.Units[i]; s.Vital(u) {
			s.Worth[i] += game / vitalUnits[u.Side] / 2
		}
	}
	turns := float32(horizon)
	if limit := r.TurnLimit(); limit > 0 {
		turns = min(turns, float32(max(limit-w.Turn, 0)))
	}
	for i := range w.Sites {
		if site := &w.Sites[i]; site.Side != world.Nobody && s.Stakes[site.Side].Sites[site.Type] {
			vitalSites[site.Side]++
		}
	}
	stakes, point := &s.Stakes[s.Side], usual/4/slices.Max(append([]float32{tiny}, s.Points...))
	if stakes.Score > 0 {
		point = usual * float32(len(w.UnitsOf(s.Side))) / float32(stakes.Score)
	}
	for i := range w.Sites {
		site := &w.Sites[i]
		prize := s.Pay[site.Type]*turns + 0.2
		if r.Yards[site.Type] != nil {
			prize += turns / 3
		}
		if stakes.Scores && s.Points[site.Type] > 0 {
			prize += s.Points[site.Type] * point * max(turns, 1)
		}
		var decides float32
		if stakes.Fatal[site.Type] || s.Stakes[r.FirstFoe(s.Side)].Fatal[site.Type] {
			decides = game / 2
		}
		if stakes.Counted[site.Type] {
			prize += usual * (0.5 + (horizon-turns)/2)
		}
		if site.Side != world.Nobody && s.Stakes[site.Side].Sites[site.Type] {
			decides += game / vitalSites[site.Side] / 2
		}
		s.Prize, s.decides = append(s.Prize, prize+decides), append(s.decides, decides)
	}
}

// Discount scales what sites that fall at once are worth to the units in a fight, winning outright aside. Whoever
// takes one is unlikely to keep it without winning the fight, unless the game is about to end. It follows Aim.
func (s *Scene) Discount(share float32) {
	if limit := s.Rules.TurnLimit(); share == 1 || limit > 0 && s.World.Turn >= limit-1 {
		return
	}
	fleeting := func(site int32) bool {
		capture := s.Start.Captures[s.World.Sites[site].Type]
		return capture == nil || capture.Points <= 1 || s.decides[site] > 0
	}
	for i := range int32(len(s.Prize)) {
		if fleeting(i) {
			s.Prize[i] = s.decides[i] + share*(s.Prize[i]-s.decides[i])
		}
	}
	for _, unit := range s.Free {
		if a := &s.aims[unit]; a.gain != 0 && s.Start.Prize(unit, a.goal) != nil && fleeting(s.Start.SiteAt(a.goal)) && s.Stakes[s.Side].Deadline == 0 {
			a.gain *= share
		}
	}
}

// Dry reports whether a unit lacks the ammunition for any weapon that needs some.
func (s *Scene) Dry(u *world.Unit) bool {
	return u.ShotsUsed > 0 && !slices.ContainsFunc(s.Rules.Kits[u.Type].Weapons, func(w *rules.Weapon) bool { return w.Spends > 0 && s.Rules.Loaded(u, w) })
}

// Deals is a unit's row of Dealt, with the ammunition that it has.
func (s *Scene) Deals(u *world.Unit) []float32 {
	if s.Dry(u) {
		return s.dry[u.Type]
	}
	return s.Dealt[u.Type]
}

// markBerths notes the cells of the team's sites that build on their own cell, and could now, and those that units are directed to.
func (s *Scene) markBerths() {
	w := s.World
	s.berths = make([]bool, w.Board.Size)
	for i := range w.Sites {
		site := &w.Sites[i]
		if yard := s.Rules.Yards[site.Type]; yard != nil && !s.Rules.Foes(s.Side, site.Side) && yard.Range == (board.Radius{}) {
			// An ally has its income before it builds.
			s.berths[site.Cell] = site.Side != s.Side || s.Affords(yard, w.Sides[s.Side].Money)
		}
	}
	for _, d := range w.Directives {
		if d.Post != board.Nowhere && d.Range == (board.Radius{}) {
			s.berths[d.Post] = true
		}
	}
}

// Affords reports whether some money buys anything of a builder, which may be nil.
func (s *Scene) Affords(builder *rules.Builder, money int32) bool {
	return builder != nil && slices.ContainsFunc(builder.Types, func(made int32) bool { return s.Rules.Units[made].Cost <= money && s.World.MayBuild(made) })
}

// Recruits reports whether a unit is a builder with money to spend. The planner has first call on it.
func (s *Scene) Recruits(unit int32) bool {
	u := &s.World.Units[unit]
	return s.Start.Builds && u.Acted == 0 && s.Affords(s.Rules.Kits[u.Type].Builder, *s.Rules.Purse(s.World, u))
}

// Split divides the free units into those that could strike now, be struck next turn or boost one of
// those, and the rest. It follows Watch.
func (s *Scene) Split() (engaged, quiet []int32) {
	m := s.NewMarshal(Skills{})
	for _, unit := range s.Free {
		if m.sight(unit) || slices.ContainsFunc(m.t.Reach(unit).Cells, s.Menaced) {
			engaged = append(engaged, unit)
		} else {
			quiet = append(quiet, unit)
		}
	}
	if fighters := engaged; s.Start.Boosts != nil {
		quiet = slices.DeleteFunc(quiet, func(unit int32) bool {
			joins := slices.ContainsFunc(fighters, func(friend int32) bool { return s.mightBoost(unit, friend) })
			if joins {
				engaged = append(engaged, unit)
			}
			return joins
		})
	}
	return engaged, quiet
}

// mightBoost reports whether a unit could get near enough to boost a friend in this turn.
func (s *Scene) mightBoost(unit, friend int32) bool {
	t, u, other := s.Start, &s.World.Units[unit], &s.World.Units[friend]
	return slices.ContainsFunc(t.Boosts[u.Type], func(boost rules.Boost) bool {
		return s.World.Board.Steps(u.Cell, other.Cell) <= t.Steps(u)+t.Steps(other)+boost.Range.Extent()+world.Flag(boost.Enemies)
	})
}
