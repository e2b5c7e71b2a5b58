package initiative

import (
	"slices"

	"github.com/turnmesh/turnmesh/pkg/rules"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// heed notes what the game asks of the active fighter's attacks. The battle itself bounds its moves.
func (t *tactics) heed(w *world.World, b *rules.Battle) {
	u := &w.Units[b.Fighters[b.Active].Unit]
	for i := range b.Alive.All {
		switch victim := &w.Units[b.Fighters[i].Unit]; {
		case !w.MayStrike(u, victim):
			t.banned |= rules.Only(i)
		case w.Prefers(u, victim):
			t.preferred |= rules.Only(i)
		}
	}
}

// listFirst is list for the turn at hand, which alone is held to the game's bans and preferences.
func (l *lister) listFirst(b *rules.Battle, overlooked rules.Band, pressed bool) []option {
	options, spared := l.list(b, overlooked, pressed), l.banned
	attacks := func(band rules.Band) func(option) bool {
		return func(o option) bool { return o.Attacks() && band.Has(int(o.Target)) }
	}
	if slices.ContainsFunc(options, attacks(l.preferred)) {
		spared = ^l.preferred
	}
	if spared == 0 {
		return options
	}
	meant := options[0].Attacks()
	if options = slices.DeleteFunc(options, attacks(spared)); len(options) == 0 {
		return append(options, option{})
	}
	if i := slices.IndexFunc(options, attacks(^spared)); meant && i > 0 {
		options[0], options[i] = options[i], options[0]
	}
	return options
}
