package world

import (
	"cmp"
	"errors"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Limits on what one observation offers and bans.
const (
	MaxOffers = 4096
	MaxBans   = 200_000
	maxValue  = 1e9
)

// ErrBanned is why an order that a ban covers is illegal.
var ErrBanned = errors.New("the observation bans it")

// Ban is something that a unit may not do this turn. It is a row of a Table.
type Ban struct {
	Unit   int32 // an id
	Kind   Kind  // Hold for every kind
	Narrow int32 // a flag: only the cell, or the victim's id, that Object gives
	Object int32
}

func compareBans(a, b Ban) int {
	return cmp.Or(cmp.Compare(a.Unit, b.Unit), cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Narrow, b.Narrow), cmp.Compare(a.Object, b.Object))
}

// Forbids reports whether a ban covers any action of an order.
func (w *World) Forbids(o *Order) bool {
	if len(w.Bans) == 0 || o.Unit == Nobody {
		return false
	}
	id := w.Units[o.Unit].ID
	has := func(ban Ban) bool {
		_, found := slices.BinarySearchFunc(w.Bans, ban, compareBans)
		return found
	}
	for _, a := range o.Actions {
		kind, object := a.Kind, int32(a.Cell)
		switch kind {
		case Strike:
			object = w.Units[a.Target].ID
		case Send:
			kind = Move
		}
		if kind != Hold && (has(Ban{Unit: id}) || has(Ban{Unit: id, Kind: kind}) || has(Ban{id, kind, 1, object})) {
			return true
		}
	}
	return false
}

// ReadBans takes in the bans of the observation that the world's first units came from.
func (w *World) ReadBans(in *api.Observation) error {
	w.Bans = nil
	for i, unit := range in.GetUnits() {
		ban, id := unit.GetBan(), w.Units[i].ID
		if ban == nil {
			continue
		}
		if err := fault.AtMost("ban", len(w.Bans)+len(ban.GetCells())+len(ban.GetTargets()), MaxBans); err != nil {
			return fault.InItem("units", i, err)
		}
		for kind, banned := range []bool{Hold: ban.GetAll(), Move: ban.GetMove(), Strike: ban.GetStrike(), Build: ban.GetBuild(), Capture: ban.GetCapture()} {
			if banned {
				w.Bans = append(w.Bans, Ban{Unit: id, Kind: Kind(kind)})
			}
		}
		for j, position := range ban.GetCells() {
			c, err := w.Board.Find(position)
			if err != nil {
				return fault.InItem("units", i, fault.InItem("ban.cells", j, err))
			}
			w.Bans = append(w.Bans, Ban{id, Move, 1, int32(c)})
		}
		for _, target := range ban.GetTargets() {
			w.Bans = append(w.Bans, Ban{id, Strike, 1, target})
		}
	}
	slices.SortFunc(w.Bans, compareBans)
	return nil
}

// UnpackBans reads the bans that an engine is sent.
func (w *World) UnpackBans(table *api.Table) (err error) {
	w.Bans, err = UnpackRows[Ban]("bans", table, MaxBans+8*MaxUnits)
	return err
}

// Offer is something that the game lets a unit or a side do, beyond its rules.
type Offer struct {
	// Order is what the unit does first. Its unit is Nobody if the offer is the side's.
	Order
	Name, Group string
	Value       float32
	Cost        int32
	Free        bool // it takes no unit's turn
}

// ReadOffers gives the offers of the observation that a world's first units came from.
func (c *Catalog) ReadOffers(w *World, side int32, in *api.Observation) (offers []Offer, err error) {
	var reader *OrderReader
	add := func(unit int32, list []*api.Offer) error {
		if err := fault.AtMost("offers", len(offers)+len(list), MaxOffers); err != nil {
			return err
		}
		for i, offer := range list {
			if reader == nil {
				reader = c.OrderReader(w, side)
			}
			read, err := reader.offer(unit, offer)
			if err != nil {
				return fault.InItem("offers", i, err)
			}
			offers = append(offers, read)
		}
		return nil
	}
	for i, unit := range in.GetUnits() {
		if len(unit.GetOffers()) > 0 && unit.GetSide() != side {
			err = fault.At("offers", "the unit is not side %d's; give offers only for its own", side)
		}
		if err = cmp.Or(err, add(int32(i), unit.GetOffers())); err != nil {
			return nil, fault.InItem("units", i, err)
		}
	}
	return offers, add(Nobody, in.GetOffers())
}

func (r *OrderReader) offer(unit int32, in *api.Offer) (Offer, error) {
	o := Offer{Order{Unit: unit}, in.GetName(), in.GetGroup(), in.GetValue(), in.GetCost(), in.GetFree() || unit == Nobody}
	switch {
	case o.Name == "" || len(o.Name) > MaxNameLength:
		return o, fault.At("name", "give it a name, of 1 to %d bytes", MaxNameLength)
	case o.Free && len(in.GetActions()) > 0:
		return o, fault.At("actions", "an offer that takes no unit's turn can have none")
	case len(in.GetActions()) > len(o.Actions):
		return o, fault.AtMost("actions", len(in.GetActions()), len(o.Actions))
	}
	for i, action := range in.GetActions() {
		var err error
		if o.Actions[i], err = r.action(action); err != nil {
			return o, fault.InItem("actions", i, err)
		}
	}
	return o, cmp.Or(fault.Range("value", float64(o.Value), -maxValue, maxValue), fault.Range("cost", o.Cost, 0, MaxAmount))
}
