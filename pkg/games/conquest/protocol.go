package conquest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/board"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// maxBody bounds a request or a reply, in bytes.
const maxBody = 8 << 20

// request is what the hub posts to each player each turn.
type request struct {
	Me          string
	GameID      string `json:"GameId"`
	TurnOrdinal int32
	AIs         map[string]string // the players' names, by id
	State       state
}

type state struct {
	Nodes map[string]node
	// The last turn's changes by node, and orders by player.
	Changes map[string][]change
	Orders  map[string][]order
}

type node struct {
	ID    string `json:"Id"`
	Size  int32
	Units counts
	Edges map[string]edge // by destination
}

type edge struct {
	Src, Dst string
	Units    []counts // a slot for each turn of the way
}

type counts map[string]int32 // by player

type change struct {
	Units    int32
	PlayerID string `json:"PlayerId"`
	Reason   string
}

type order struct {
	Src, Dst string
	Units    int64
}

func sortedKeys[V any](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// layout reads the graph. Two edges that mirror each other make one link.
func (s *state) layout() (*api.Board, error) {
	if err := fault.Range("State.Nodes", len(s.Nodes), 1, board.MaxNodes); err != nil {
		return nil, fmt.Errorf("%w nodes", err)
	}
	layout := &api.Board{Nodes: sortedKeys(s.Nodes)}
	for _, from := range layout.GetNodes() {
		edges := s.Nodes[from].Edges
		for _, to := range sortedKeys(edges) {
			length := len(edges[to].Units)
			if _, known := s.Nodes[to]; !known || length == 0 || length > board.MaxLength {
				return nil, fault.At("State.Nodes", "the edge from %.60q to %.60q must lead to a node and have 1 to %d slots", from, to, board.MaxLength)
			}
			if mirrored := len(s.Nodes[to].Edges[from].Units) == length; !mirrored || from <= to {
				layout.Links = append(layout.Links, &api.Link{From: from, To: to, Length: int32(length), OneWay: !mirrored})
			}
		}
	}
	return layout, nil
}

// observe reads the units and sizes. A player's side is its place in players; others follow as they are met.
func (s *state) observe(players []string) (*api.Observation, error) {
	seen := new(api.Observation)
	var err error
	add := func(units counts, at, toward string, landsIn int) {
		if len(units) == 0 || err != nil {
			return
		}
		for _, player := range sortedKeys(units) {
			if units[player] == 0 || err != nil {
				continue
			}
			if !slices.Contains(players, player) {
				players = append(players, player)
			}
			err = cmp.Or(fault.Range("Units", units[player], 0, world.MaxCount),
				fault.AtMost("players", len(players), world.MaxSides), fault.AtMost("stacks", len(seen.GetUnits())+1, world.MaxUnits))
			seen.Units = append(seen.Units, &api.Unit{
				Id: new(int32(len(seen.GetUnits()))), Side: int32(slices.Index(players, player)),
				Node: at, Toward: toward, LandsIn: int32(landsIn), Count: units[player],
			})
		}
	}
	for _, id := range sortedKeys(s.Nodes) {
		n := s.Nodes[id]
		seen.Sites = append(seen.Sites, &api.Site{Node: id, Size: n.Size})
		add(n.Units, id, "", 0)
		for _, to := range sortedKeys(n.Edges) {
			for slot, units := range n.Edges[to].Units {
				add(units, id, to, len(n.Edges[to].Units)-slot)
			}
		}
		if err := cmp.Or(err, fault.Range("Size", n.Size, 0, world.MaxCount)); err != nil {
			return nil, fault.In(fmt.Sprintf("State.Nodes[%.60q]", id), err)
		}
	}
	return seen, nil
}

// nodesOf writes a world as the hub would. players gives each side's id.
func nodesOf(w *world.World, players []string) map[string]node {
	names, sizes := w.Board.Layout().GetNodes(), sizesOf(w)
	nodes := make(map[string]node, len(names))
	for cell, name := range names {
		n := node{ID: name, Size: sizes[cell], Units: counts{}, Edges: map[string]edge{}}
		for _, e := range w.Board.Edges(board.Cell(cell)) {
			slots := make([]counts, e.Length)
			for i := range slots {
				slots[i] = counts{}
			}
			n.Edges[names[e.To]] = edge{name, names[e.To], slots}
		}
		nodes[name] = n
	}
	for i := range w.Units {
		u := &w.Units[i]
		place := nodes[names[u.Cell]].Units
		if u.LandsIn > 0 {
			slots := nodes[names[u.Cell]].Edges[names[u.Toward]].Units
			place = slots[len(slots)-int(u.LandsIn)]
		}
		place[players[u.Side]] += u.Count
	}
	return nodes
}

func sizesOf(w *world.World) []int32 {
	sizes := make([]int32, w.Board.Size)
	for _, site := range w.Sites {
		sizes[site.Cell] += site.Size
	}
	return sizes
}

// hubOrders writes orders as a bot sends them.
func hubOrders(orders []*api.Order) []order {
	out := []order{}
	for _, o := range orders {
		for _, action := range o.GetActions() {
			out = append(out, order{o.GetNode(), action.GetSend().GetTo(), int64(action.GetSend().GetCount())})
		}
	}
	return out
}
