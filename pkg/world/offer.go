package world

import (
	"cmp"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Limits on what one observation offers.
const (
	MaxOffers = 4096
	maxValue  = 1e9
)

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
