package world

import (
	"bytes"
	"slices"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/board"
)

const (
	mostSymmetries = 2 * MaxSides
	// A symmetry is believed once it pairs this many seen cells at the edge of a wall, and no two that differ.
	enoughEvidence = 70
	// The search costs a pass over the board, so it is made only now and then, from a few patches.
	searchEvery, patchesEach, trialsEach = 3, 3, 400
	largestSearched                      = 1 << 17
)

// inferFromSymmetry guesses unseen ground and enemy sites from their images, on a map that is known
// to be symmetric but not how. fresh lists the cells seen for the first time.
func (m *Memory) inferFromSymmetry(fresh []board.Cell) {
	w := m.World
	if len(fresh) == 0 || w.Board.Size > largestSearched || min(w.Board.Width, w.Board.Height) < patchSide {
		return
	}
	believed := m.mirror(fresh)
	changed := len(believed) < len(m.symmetries)
	m.symmetries = believed
	// The search is made more seldom once one is known. Another would at least double their number.
	if w.Turn%(searchEvery*(1+3*Flag(len(believed) > 0))) == 0 && 2*len(believed) < mostSymmetries {
		m.discover(fresh)
		changed = changed || len(m.symmetries) > len(believed)
	}
	if !changed {
		return
	}
	m.ownTerrain()
	m.guessSites()
	for c, age := range w.Age {
		if age == NeverSeen {
			w.Terrain[c] = 0
		}
	}
	m.mirror(m.seen())
}

// mirror copies some seen cells to their unseen images, and gives the symmetries that no seen image contradicts.
// If any is left out, the guesses must be made again.
func (m *Memory) mirror(cells []board.Cell) (sound []board.Symmetry) {
	if len(m.symmetries) == 0 {
		return nil
	}
	m.ownTerrain()
	b, terrain, age := m.World.Board, m.World.Terrain, m.World.Age
	originals := make([]original, len(cells))
	for i, c := range cells {
		x, y := b.XY(c)
		originals[i] = original{uint16(x), uint16(y), terrain[c]}
	}
	columns, rows := make([]board.Cell, b.Width), make([]board.Cell, b.Height)
	for _, s := range m.symmetries {
		if b.Tabulate(s, columns, rows); copyToImages(originals, columns, rows, terrain, age) {
			sound = append(sound, s)
		}
	}
	return sound
}

// original is a seen cell.
type original struct {
	x, y    uint16
	terrain uint8
}

// copyToImages reports whether all the seen images agree. It has no branch, since the edge of the fog is past predicting.
func copyToImages(originals []original, columns, rows []board.Cell, terrain, age []uint8) bool {
	var contradictions uint8
	for _, o := range originals {
		image := columns[o.x] + rows[o.y]
		difference, unseen := terrain[image]^o.terrain, -uint8(Flag(age[image] == NeverSeen))
		terrain[image] ^= difference & unseen
		contradictions |= difference &^ unseen
	}
	return contradictions == 0
}

func (m *Memory) seen() []board.Cell {
	cells := make([]board.Cell, 0, len(m.World.Age)-bytes.Count(m.World.Age, []byte{NeverSeen}))
	for c, age := range m.World.Age {
		if age != NeverSeen {
			cells = append(cells, board.Cell(c))
		}
	}
	return cells
}

// agrees reports whether each of some seen cells is like its image, where that has been seen.
func (m *Memory) agrees(s board.Symmetry, cells []board.Cell) bool {
	w := m.World
	for _, c := range cells {
		if image := w.Board.Image(s, c); w.Age[image] != NeverSeen && w.Terrain[image] != w.Terrain[c] {
			return false
		}
	}
	return true
}

// evidence counts the seen cells, at the edge of a wall, whose images are other seen cells.
func (m *Memory) evidence(s board.Symmetry, seen []board.Cell) (count int) {
	w := m.World
	for _, c := range seen {
		if image := w.Board.Image(s, c); image != c && w.Age[image] != NeverSeen && w.Terrain[c] != 0 {
			for _, next := range w.Board.Around(c)[:4] {
				if w.Terrain[next] == 0 && w.Age[next] != NeverSeen && w.Age[w.Board.Image(s, next)] != NeverSeen {
					count++
				}
			}
		}
	}
	return count
}

// discover looks for other copies of the most varied patches of newly seen ground.
func (m *Memory) discover(fresh []board.Cell) {
	b := m.World.Board
	patches := m.patches()
	var anchors []board.Cell
	for _, c := range fresh {
		x, y := b.XY(c)
		for _, corner := range [...][2]int32{{2, 2}, {2, -2}, {-2, 2}, {-2, -2}} {
			if centre := b.At(x+corner[0], y+corner[1]); centre != board.Nowhere && variety(patches[centre]) > 4 {
				anchors = append(anchors, centre)
			}
		}
	}
	// One anchor, the most varied, from each stretch of the new ground.
	var likenesses []likeness
	for stretch := range slices.Chunk(anchors, len(anchors)/patchesEach+1) {
		anchor := slices.MaxFunc(stretch, func(a, b board.Cell) int { return variety(patches[a]) - variety(patches[b]) })
		for turn := range b.Turns() {
			likenesses = append(likenesses, likeness{anchor, turn, turned(patches[anchor], turn)})
		}
	}
	places, seen, trials := sift(patches, likenesses), sync.OnceValue(m.seen), trialsEach
	for _, like := range likenesses {
		for _, c := range places {
			if patches[c] != like.patch {
				continue
			}
			if trials--; trials < 0 {
				return
			}
			if s := b.Mapping(like.turn, like.anchor, c); m.isNew(s) && m.agrees(s, seen()) && m.evidence(s, seen()) >= enoughEvidence {
				m.believe(s, seen())
			}
		}
	}
}

func (m *Memory) isNew(s board.Symmetry) bool {
	return s != board.Symmetry{} && m.World.Board.Allows(s) && !slices.Contains(m.symmetries, s)
}

// believe adds a symmetry, with all that it makes together with the others. If any of those is
// contradicted, it was a coincidence.
func (m *Memory) believe(s board.Symmetry, seen []board.Cell) {
	group := append(slices.Clone(m.symmetries), s)
	for i := 0; i < len(group); i++ {
		for j := 0; j <= i; j++ {
			for _, product := range [...]board.Symmetry{m.World.Board.Compose(group[i], group[j]), m.World.Board.Compose(group[j], group[i])} {
				if product == (board.Symmetry{}) || slices.Contains(group, product) {
					continue
				}
				if len(group) == mostSymmetries || !m.agrees(product, seen) {
					return
				}
				group = append(group, product)
			}
		}
	}
	m.symmetries = group
}

// guessSites puts an enemy site on each unseen image of one of ours.
func (m *Memory) guessSites() {
	w := m.World
	w.Sites = slices.DeleteFunc(w.Sites, func(s Site) bool { return s.Age == NeverSeen })
	enemy := m.catalog.FirstFoe(m.side)
	w.Seat(enemy)
	for _, site := range w.Sites {
		for _, s := range m.symmetries {
			if site.Side != m.side {
				break
			}
			image := w.Board.Image(s, site.Cell)
			if w.Age[image] == NeverSeen && len(w.Sites) < MaxSites && !slices.ContainsFunc(w.Sites, func(o Site) bool { return o.Cell == image }) {
				w.Sites = append(w.Sites, Site{Type: site.Type, Side: enemy, Cell: image, Size: site.Size, Age: NeverSeen})
			}
		}
	}
}
