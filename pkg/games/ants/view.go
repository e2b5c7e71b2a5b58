package ants

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
)

// Observe shows what the protocol would: no ids, scores or hives, and owners in the seat's own numbering.
func (r *referee) Observe(seat int) *api.Observation {
	p := &r.players[seat]
	p.lastTurn = r.World().Turn
	seen := r.survey(seat)
	p.renumber(seen)
	return seen
}

// survey gives a seat's view in the protocol's order, with true owners. The seat meets those of live ants.
func (r *referee) survey(seat int) *api.Observation {
	seen := r.FileReferee.Observe(seat)
	seen.Sides = nil
	for _, units := range [][]*api.Unit{seen.GetUnits(), seen.GetFallen()} {
		slices.SortFunc(units, inReadingOrder)
	}
	slices.SortFunc(seen.Sites, inReadingOrder)
	for _, u := range seen.GetUnits() {
		r.players[seat].number(u.GetSide())
	}
	return seen
}

func inReadingOrder[T interface {
	GetX() int32
	GetY() int32
	GetSide() int32
}](a, b T) int {
	return cmp.Or(cmp.Compare(a.GetY(), b.GetY()), cmp.Compare(a.GetX(), b.GetX()), cmp.Compare(a.GetSide(), b.GetSide()))
}

func (p *player) renumber(seen *api.Observation) {
	for _, site := range seen.GetSites() {
		if site.Side != nil {
			*site.Side = p.number(site.GetSide())
		}
	}
	for _, u := range slices.Concat(seen.GetUnits(), seen.GetFallen()) {
		u.Id, u.Side = nil, p.number(u.GetSide())
	}
}

// number is what the player calls an owner. One not met before takes the next.
func (p *player) number(owner int32) int32 {
	if !slices.Contains(p.met, owner) {
		p.met = append(p.met, owner)
	}
	return int32(slices.Index(p.met, owner))
}

// farewell writes the end message. A lone survivor is not shown the hills that it was paid for.
func (r *referee) farewell(seat int, alone bool) []byte {
	p := &r.players[seat]
	seen := r.survey(seat)
	text := fmt.Appendf(nil, "end\nplayers %d\n", len(r.players))
	list := func(name string, value func(owner int32) any) {
		text = append(text, name...)
		for i := range r.players {
			if i < len(p.met) {
				text = fmt.Appendf(text, " %v", value(p.met[i]))
			} else {
				text = append(text, " None"...)
			}
		}
		text = append(text, '\n')
	}
	list("score", func(owner int32) any { return r.World().Sides[owner].Score })
	list("status", func(owner int32) any { return r.players[owner].status })
	list("playerturns", func(owner int32) any { return r.players[owner].lastTurn })
	seen.Sites = slices.DeleteFunc(seen.Sites, func(site *api.Site) bool {
		return alone && site.Side != nil && int(site.GetSide()) != seat
	})
	p.renumber(seen)
	return appendView(text, seen)
}
