package initiative

import (
	"math"
	"sync"

	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/rules"
)

const (
	// mostArms allows the first options to be tried in several styles.
	mostArms = 2 * mostOptions
	// pairedDeals is how many of each arm's results are kept one by one.
	pairedDeals = 1024
	// firstTrials is the play-outs that an arm gets when it is taken up.
	firstTrials = 2
	// The root takes up this many arms at once, and another every so many iterations.
	firstArms, armEvery = 6, 12
	// proof is the standard errors by which an arm must beat a better-tried one.
	proof = 1
)

// arm is an act at the root, with a way to play on.
type arm struct {
	edge

	option option
	how    *style
	total  float64 // of its results' values
	wins   int32
	noise  float32 // the sum of its squared differences from the leader, deal by deal
	pairs  float32 // how many those are
	// sums[n] adds up the values of its first n deals.
	sums [pairedDeals + 1]float32
}

// lane is one search of the active fighter's turn. Every arm's nth play-out gets the same deal of
// luck, and arms are compared only over the deals that both have had.
type lane struct {
	lister
	tree

	root    *rules.Battle
	stakes  *stakes
	seed    uint64
	expand  int32
	explore float32

	arms         []arm
	leader       *arm
	iterations   int
	noise, pairs float32 // over all arms' first deals
	luck         luck
	battle       rules.Battle
}

var lanes = sync.Pool{New: func() any {
	return &lane{tree: newTree(), arms: make([]arm, mostArms), lister: lister{options: make([]option, 0, 4*mostOptions)}}
}}

// newLane prepares a search. Release it when done.
func newLane(root *rules.Battle, t *tactics, at *stakes, p *doctrine.TreeParams, pressed bool, seed uint64) *lane {
	s := lanes.Get().(*lane)
	*s = lane{
		lister: lister{t, s.options}, tree: tree{s.nodes[:1], s.edges[:0], s.path}, arms: s.arms[:0],
		root: root, stakes: at, seed: seed, expand: int32(p.Expand), explore: float32(p.Explore),
	}
	styles := t.styles(root, at)
	for _, o := range s.listFirst(root, 0, pressed) {
		s.addArm(o, styles[0])
		for _, how := range styles[1:] {
			if o.rank <= mainRank && len(s.arms) < mostOptions {
				s.addArm(o, how)
			}
		}
	}
	s.leader = &s.arms[0]
	return s
}

func (s *lane) release() { lanes.Put(s) }

// addArm leaves the sums as they were, since each is written before it is read.
func (s *lane) addArm(o option, how *style) {
	s.arms = s.arms[:len(s.arms)+1]
	a := &s.arms[len(s.arms)-1]
	a.edge, a.option, a.how = edge{act: o.Act}, o, how
	a.total, a.wins, a.noise, a.pairs = 0, 0, 0, 0
}

// step runs one iteration.
func (s *lane) step() {
	a, b := s.choose(), &s.battle
	deal := a.visits
	*b = *s.root
	s.luck.deal(s.seed, int(deal))
	s.descend(b, &a.edge, a.how)
	s.playOut(b, &s.luck, a.how)
	r := s.stakes.result(b)
	s.backUp(r.value)
	s.iterations++

	a.total, a.wins = a.total+float64(r.value), a.wins+r.wins
	if deal < pairedDeals {
		a.sums[deal+1] = a.sums[deal] + r.value
		if a != s.leader && deal < s.leader.visits {
			gap := r.value - (s.leader.sums[deal+1] - s.leader.sums[deal])
			a.noise, a.pairs = a.noise+gap*gap, a.pairs+1
			if deal < block { // or a twin of the leader, played again and again, would make all seem certain
				s.noise, s.pairs = s.noise+gap*gap, s.pairs+1
			}
		}
	}
	if lead, _ := s.lead(a); a.visits >= s.leader.visits && lead > 0 {
		s.leader.noise, s.leader.pairs, s.leader = a.noise, a.pairs, a
	}
}

// choose gives the challenger with the most hope of beating the leader, or the leader if that
// challenger has had all its deals.
func (s *lane) choose() *arm {
	challenger, most := s.leader, float32(math.Inf(-1))
	doubt := s.explore * float32(math.Sqrt(math.Log(float64(s.iterations+2))/6))
	for i := range min(len(s.arms), firstArms+s.iterations/armEvery) {
		a := &s.arms[i]
		if a == s.leader {
			continue
		}
		if a.visits < firstTrials {
			challenger = a
			break
		}
		if lead, err := s.lead(a); lead+doubt*err > most {
			challenger, most = a, lead+doubt*err
		}
	}
	if challenger.visits >= s.leader.visits {
		return s.leader
	}
	return challenger
}

// lead gives the mean by which an arm beats the leader, and its standard error.
func (s *lane) lead(a *arm) (lead, err float32) {
	n := a.visits
	if a == s.leader || n == 0 {
		return 0, 0
	}
	if n <= pairedDeals {
		lead = (a.sums[n] - s.leader.sums[n]) / float32(n)
	} else {
		lead = float32(a.total/float64(n) - s.leader.total/float64(s.leader.visits))
	}
	const borrowed = 3 // deals' worth of the other arms' noise, for an arm that has had few
	return lead, float32(math.Sqrt(float64((a.noise + borrowed*s.variance()) / (a.pairs + borrowed) / float32(n))))
}

func (s *lane) variance() float32 { return (s.noise + 1e-4) / (s.pairs + 1) }

// spread is the scale on which this battle's results differ.
func (s *lane) spread() float32 { return float32(math.Sqrt(float64(s.variance()))) }

// merit is what an arm has shown itself to be worth, at least, beside the leader.
func (s *lane) merit(a *arm) float32 {
	if a != s.leader && a.visits*4 < s.leader.visits || a.visits == 0 {
		return float32(math.Inf(-1))
	}
	lead, err := s.lead(a)
	return lead - proof*err
}
