package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
)

// Limits on a game's types.
const (
	MaxTypes      = 256
	MaxNameLength = 100
)

// Catalog is the kinds of thing that a game's worlds hold.
type Catalog struct {
	Teams
	Topology *api.Topology
	Legend   board.Legend
	Units    []UnitType
	Sites    []SiteType
	Fog      bool
	Opaque   uint64 // a bit for each terrain that stops sight and shots

	TerrainNames, UnitNames, SiteNames Names
}

// UnitType is what all units of a kind share.
type UnitType struct {
	Name     string
	Cost     int32
	Worth    float32 // 1 for the cheapest type
	Health   int32
	Sight    board.Radius
	Immobile bool
}

// SiteType is what all sites of a kind share.
type SiteType struct {
	Name   string
	Blocks bool
	Builds bool
	Sees   bool // its owner sees from it
	Sight  board.Radius
}

// NewCatalog checks the types in a game's rules.
func NewCatalog(rules *api.Rules) (*Catalog, error) {
	c := &Catalog{Topology: rules.GetTopology(), Fog: rules.GetFog()}
	if err := board.CheckTopology(c.Topology); err != nil {
		return nil, fault.In("topology", err)
	}
	if c.Fog && c.Topology.GetShape() == api.Shape_SHAPE_GRAPH {
		return nil, fault.At("fog", "sight is measured on a grid; leave fog out for a graph")
	}
	var errs [5]error
	c.Legend, errs[0] = board.NewLegend(rules.GetTerrain())
	c.TerrainNames, errs[1] = namesOf("terrain", c.Legend)
	c.UnitNames, errs[2] = namesOf("unit_types", rules.GetUnitTypes())
	c.SiteNames, errs[3] = namesOf("site_types", rules.GetSiteTypes())
	c.Teams, errs[4] = newTeams(rules.GetTeams())
	if err := cmp.Or(errs[:]...); err != nil {
		return nil, err
	}
	if len(c.UnitNames) == 0 {
		return nil, fault.At("unit_types", "list at least one kind of unit")
	}
	for i, terrain := range c.Legend {
		c.Opaque |= uint64(Flag(terrain.GetOpaque())) << i
	}
	cheapest := float32(math.MaxFloat32)
	for i, spec := range rules.GetUnitTypes() {
		unit, err := newUnitType(spec, c.Fog)
		if err != nil {
			return nil, fault.InItem("unit_types", i, err)
		}
		cheapest = min(cheapest, unit.Worth)
		c.Units = append(c.Units, unit)
	}
	for i := range c.Units {
		c.Units[i].Worth /= cheapest
	}
	for i, spec := range rules.GetSiteTypes() {
		sight, err := board.NewRadius(spec.GetSight())
		if err != nil {
			return nil, fault.InItem("site_types", i, fault.In("sight", err))
		}
		c.Sites = append(c.Sites, SiteType{Name: spec.GetName(), Blocks: spec.GetBlocks(), Builds: spec.GetBuilder() != nil, Sight: sight})
	}
	return c, nil
}

func newUnitType(spec *api.UnitType, fog bool) (UnitType, error) {
	sight, err := board.NewRadius(spec.GetSight())
	if err == nil && fog && sight == (board.Radius{}) {
		err = fault.At("squared", "under fog every unit type needs sight")
	}
	worth := cmp.Or(spec.GetWorth(), float64(spec.GetCost()), 1)
	unit := UnitType{
		Name: spec.GetName(), Cost: spec.GetCost(), Worth: float32(worth),
		Health: cmp.Or(spec.GetHealth(), 1), Sight: sight, Immobile: spec.GetImmobile(),
	}
	return unit, cmp.Or(
		fault.In("sight", err),
		fault.Range("cost", unit.Cost, 0, MaxAmount),
		fault.Range("worth", worth, 0.001, MaxAmount),
		fault.Range("health", unit.Health, 1, MaxAmount),
	)
}

// NewWorld lays out a map with nothing on it, before turn 1.
func (c *Catalog) NewWorld(layout *api.Board) (*World, error) {
	b, err := board.Shared(c.Topology, layout)
	if err != nil {
		return nil, err
	}
	terrain, err := c.Legend.Read(b, layout)
	return &World{Board: b, Terrain: terrain}, err
}

// NewUnit makes one unhurt unit.
func (c *Catalog) NewUnit(id, side, unitType int32, at board.Cell) Unit {
	return Unit{ID: id, Side: side, Type: unitType, Cell: at, Count: 1, Health: c.Units[unitType].Health, Came: board.Nowhere}
}

// Names is a list of types' names.
type Names []string

func namesOf[T interface{ GetName() string }](field string, types []T) (Names, error) {
	if err := fault.AtMost(field, len(types), MaxTypes); err != nil {
		return nil, err
	}
	names := make(Names, len(types))
	for i, t := range types {
		names[i] = t.GetName()
		if names[i] == "" || len(names[i]) > MaxNameLength || slices.Contains(names[:i], names[i]) {
			return nil, fault.InItem(field, i, fault.At("name", "give it a name of its own, of 1 to %d bytes", MaxNameLength))
		}
	}
	return names, nil
}

// Find gives a name's index. No name means the only one there is.
func (n Names) Find(field, name string) (int32, error) {
	if name == "" && len(n) == 1 {
		return 0, nil
	}
	if i := slices.Index(n, name); i >= 0 {
		return int32(i), nil
	}
	return 0, fault.At(field, "%.60q is not in the rules; use one of %q", name, []string(n))
}
