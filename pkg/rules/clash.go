package rules

import (
	"math/bits"

	"github.com/turnmesh/turnmesh/pkg/board"
)

// Lanes is a set of the 64 versions of a turn that a Clash holds, a bit for each.
type Lanes = uint64

// AllLanes is every version.
const AllLanes = ^Lanes(0)

// MaxOptions is the most cells that a fighter can choose among: eight ways, or to stay.
const MaxOptions = 9

// Clash is the incremental evaluator of Outnumber. It holds 64 versions of one turn side by side,
// one in each bit of a word, so that a move is scored against 64 replies at the cost of one.
// It leaves collisions to its caller.
type Clash struct {
	// Score sums, over the lanes, the stakes of the fighters that survive.
	Score int64

	fighters []fighter
	links    []link // each fighter's together
	planes   int    // the bits needed to count any fighter's enemies
	changed  []int32
	shaken   []int32
}

// Entrant describes a unit to a Clash.
type Entrant struct {
	Cells []board.Cell // its options
	// Stake is added to the score for each lane in which it survives, and Prize too if it survives on
	// option PrizeAt.
	Stake, Prize int64
	PrizeAt      int
}

// Contact is an enemy that a fighter could meet.
type Contact struct {
	Enemy int32
	// Reach holds, for each of the fighter's options, a bit for each of the enemy's that is in range of it.
	Reach [MaxOptions]uint16
}

type fighter struct {
	pick         [MaxOptions]Lanes // where each option is chosen
	beset        [8]Lanes          // the count of enemies in range, a word for each binary digit
	dead         Lanes
	value        int64 // its part of the score
	stake, prize int64
	first, last  int32 // its links
	prizeAt      int32
	shaken       bool
}

type link struct {
	touch Lanes // where the two are in range
	hurts Lanes // where the enemy kills this fighter
	Contact
	twin int32 // the enemy's link to this fighter
}

// NewClash sets up a fight between pairs of enemies, each listed once. Everyone starts on its first option.
func (o *Outnumber) NewClash(b *board.Board, fighters []Entrant, pairs [][2]int32) *Clash {
	c := &Clash{
		fighters: make([]fighter, len(fighters)), links: make([]link, 2*len(pairs)),
		changed: make([]int32, 0, len(fighters)), shaken: make([]int32, 0, len(fighters)),
	}
	for _, pair := range pairs {
		c.fighters[pair[0]].last++
		c.fighters[pair[1]].last++
	}
	next := int32(0)
	for i := range c.fighters {
		f, in := &c.fighters[i], &fighters[i]
		c.planes = min(max(c.planes, bits.Len32(uint32(f.last))), len(f.beset))
		f.first, f.last, next = next, next, next+f.last
		f.stake, f.prize, f.prizeAt = in.Stake, in.Prize, int32(in.PrizeAt)
	}
	for _, pair := range pairs {
		one, other := &c.fighters[pair[0]], &c.fighters[pair[1]]
		out, back := &c.links[one.last], &c.links[other.last]
		out.Enemy, out.twin, back.Enemy, back.twin = pair[1], other.last, pair[0], one.last
		one.last++
		other.last++
		for i, from := range fighters[pair[0]].Cells {
			for j, to := range fighters[pair[1]].Cells {
				if b.Within(from, to, o.Range) {
					out.Reach[i] |= 1 << j
					back.Reach[j] |= 1 << i
				}
			}
		}
	}
	for i := range c.fighters {
		c.Move(int32(i), AllLanes, 0)
	}
	return c
}

// Contacts counts the enemies that a fighter could meet.
func (c *Clash) Contacts(i int32) int { return int(c.fighters[i].last - c.fighters[i].first) }

// Contact gives a fighter's nth contact.
func (c *Clash) Contact(i int32, n int) *Contact { return &c.links[int(c.fighters[i].first)+n].Contact }

// Dead gives the lanes in which a fighter dies.
func (c *Clash) Dead(i int32) Lanes { return c.fighters[i].dead }

// Move puts a fighter on an option in some lanes, and settles only what that changes.
func (c *Clash) Move(i int32, lanes Lanes, option int) {
	f := &c.fighters[i]
	for o := range f.pick {
		f.pick[o] &^= lanes
	}
	f.pick[option] |= lanes

	changed := c.changed[:0]
	links := c.links[f.first:f.last]
	for n := range links {
		l := &links[n]
		enemy := &c.fighters[l.Enemy]
		var near Lanes
		for reach := l.Reach[option]; reach != 0; reach &= reach - 1 {
			near |= enemy.pick[bits.TrailingZeros16(reach)]
		}
		flipped := (near ^ l.touch) & lanes
		if flipped == 0 {
			continue
		}
		left := flipped & l.touch
		l.touch ^= flipped
		c.links[l.twin].touch = l.touch
		count(f.beset[:c.planes], flipped, left)
		count(enemy.beset[:c.planes], flipped, left)
		changed = append(changed, l.Enemy)
	}

	f.shaken, c.shaken = true, append(c.shaken[:0], i)
	if len(changed) > 0 {
		c.judge(i)
		for _, enemy := range changed {
			c.judge(enemy)
		}
	}
	for _, j := range c.shaken {
		c.settle(&c.fighters[j])
	}
}

// count adds one in the flipped lanes, but takes one away in those that are also in down.
func count(digits []Lanes, flipped, down Lanes) {
	for d := range digits {
		digits[d], flipped = digits[d]^flipped, flipped&(digits[d]^down)
	}
}

// judge decides afresh who kills whom between a fighter and each enemy in range.
func (c *Clash) judge(i int32) {
	f := &c.fighters[i]
	links := c.links[f.first:f.last]
	for n := range links {
		l := &links[n]
		twin := &c.links[l.twin]
		if l.touch|l.hurts|twin.hurts == 0 {
			continue
		}
		enemy := &c.fighters[l.Enemy]
		var more, differ Lanes // where this fighter has more enemies than that one; where the counts differ
		for d, digit := range f.beset[:c.planes] {
			unlike := digit ^ enemy.beset[d&7]
			more, differ = more&^unlike|digit&unlike, differ|unlike
		}
		if hurts := l.touch & (more | ^differ); hurts != l.hurts {
			l.hurts = hurts
			c.shake(f, i)
		}
		if hurts := l.touch &^ more; hurts != twin.hurts {
			twin.hurts = hurts
			c.shake(enemy, l.Enemy)
		}
	}
}

func (c *Clash) shake(f *fighter, i int32) {
	if !f.shaken {
		f.shaken, c.shaken = true, append(c.shaken, i)
	}
}

func (c *Clash) settle(f *fighter) {
	var dead Lanes
	links := c.links[f.first:f.last]
	for n := range links {
		dead |= links[n].hurts
	}
	value := f.stake*int64(bits.OnesCount64(^dead)) + f.prize*int64(bits.OnesCount64(f.pick[f.prizeAt]&^dead))
	c.Score += value - f.value
	f.dead, f.value, f.shaken = dead, value, false
}
