package arena

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/games"
	"github.com/turnmesh/turnmesh/pkg/world"
)

// CensusTurns are the turns after which each side's units are counted: a quick sign of its economy.
var CensusTurns = []int{100, 200}

// Record is how one match went. Its lists are by seat.
type Record struct {
	Map     string            `json:"map,omitempty"`
	Seed    uint64            `json:"seed"`
	Turns   int               `json:"turns"`
	Winner  *int              `json:"winner"`          // a team's first seat; nil if enemies share first place
	Teams   []int             `json:"teams,omitempty"` // the first seat of each one's team; nil if there are no allies
	Ranks   []int             `json:"ranks"`
	Ending  string            `json:"ending"`
	Late    int               `json:"late"`    // of the mesh's players
	Illegal int               `json:"illegal"` // likewise
	Units   map[int][]float64 `json:"units,omitempty"`
	Worth   []float64         `json:"worth"` // of the units left at the end
	Seats   []*Conduct        `json:"seats"`
	Replay  string            `json:"replay,omitempty"` // the file, if it was recorded
}

func (r *Record) count(turn int, w *world.World) {
	if !slices.Contains(CensusTurns, turn) {
		return
	}
	counts := make([]float64, len(w.Sides))
	for i := range w.Units {
		counts[w.Units[i].Side] += float64(w.Units[i].Count)
	}
	if r.Units == nil {
		r.Units = map[int][]float64{}
	}
	r.Units[turn] = counts
}

func (r *Record) finish(result games.Result, over bool, leader int, j *judge) {
	r.Turns, r.Ranks, r.Ending, r.Worth = result.Turns, result.Ranks, result.Ending, j.worth()
	for seat := 0; j.catalog.Allied && seat < len(r.Ranks); seat++ {
		r.Teams = append(r.Teams, int(j.catalog.Team(int32(seat))))
	}
	switch {
	case over:
	case leader == undecided:
		r.Ending = "stopped at the turn cap"
	default:
		r.Ending = "adjudicated"
		for seat := range r.Ranks {
			if !r.Together(seat, leader) {
				r.Ranks[seat] = max(r.Ranks[seat], 1)
			}
		}
	}
	if first := result.Winner(&j.catalog.Teams); first != world.Nobody {
		r.Winner = &first
	}
	r.Late, r.Illegal = meshFaults(r.Seats)
}

// Together reports whether two seats are the same, or allies.
func (r *Record) Together(seat, other int) bool {
	return seat == other || r.Teams != nil && r.Teams[seat] == r.Teams[other]
}

// Means averages a list by seat: over a seat's team, and over the other seats.
func (r *Record) Means(values []float64, seat int) (own, others float64) {
	members := 0
	for other, value := range values {
		if r.Together(seat, other) {
			own, members = own+value, members+1
		} else {
			others += value
		}
	}
	return own / float64(members), others / float64(len(values)-members)
}

// Score is 1 for a seat whose team came first alone, a half if it shared first place, and otherwise 0.
func (r *Record) Score(seat int) float64 {
	switch {
	case r.Ranks[seat] > 0:
		return 0
	case r.Winner == nil:
		return 0.5
	}
	return 1
}

// Conduct is how a player behaved, in one match or in many.
type Conduct struct {
	Player   string `json:"player"`
	Outside  bool   `json:"outside"`
	Turns    int    `json:"turns"`
	Late     int    `json:"late"`
	Illegal  int    `json:"illegal"`
	Degraded int    `json:"degraded"`
	Timeouts int    `json:"timeouts"` // matches in which an outside bot ran out of time
	Crashes  int    `json:"crashes"`  // or failed in another way
	Failure  string `json:"failure,omitempty"`

	cpu   time.Duration
	times map[string]*histogram
}

// WholeTurn names the latency of a player's answers. The others are named by engine and wave.
const WholeTurn = "turn"

func (c *Conduct) note(answer *api.Answer, took, due time.Duration) {
	c.Turns++
	if took > due && !c.Outside {
		c.Late++
	}
	if answer.GetDegraded() {
		c.Degraded++
	}
	c.timing(WholeTurn).note(took)
	for _, call := range answer.GetCalls() {
		wave := strings.ToLower(strings.TrimPrefix(call.GetWave().String(), "WAVE_"))
		c.timing(call.GetEngine() + " " + wave).note(call.GetElapsed().AsDuration())
	}
}

func (c *Conduct) timing(name string) *histogram {
	if c.times == nil {
		c.times = map[string]*histogram{}
	}
	if c.times[name] == nil {
		c.times[name] = &histogram{bins: map[int]int{}}
	}
	return c.times[name]
}

// Add counts another's turns in with these.
func (c *Conduct) Add(other *Conduct) {
	c.Turns += other.Turns
	c.Late += other.Late
	c.Illegal += other.Illegal
	c.Degraded += other.Degraded
	c.Timeouts += other.Timeouts
	c.Crashes += other.Crashes
	c.cpu += other.cpu
	for name, times := range other.times {
		c.timing(name).add(times)
	}
}

func meshFaults(all []*Conduct) (late, illegal int) {
	for _, c := range all {
		if !c.Outside {
			late, illegal = late+c.Late, illegal+c.Illegal
		}
	}
	return late, illegal
}

// CPUPerTurn is an outside command's CPU time, start-up included, in milliseconds a turn. Otherwise it is 0.
func (c *Conduct) CPUPerTurn() float64 { return milliseconds(c.cpu) / float64(max(c.Turns, 1)) }

// Latencies gives that of whole turns, and of each engine in each wave.
func (c *Conduct) Latencies() map[string]Latency {
	all := map[string]Latency{}
	for name, times := range c.times {
		all[name] = times.latency()
	}
	return all
}

// MarshalJSON adds the CPU time and latencies.
func (c *Conduct) MarshalJSON() ([]byte, error) {
	type counts Conduct
	return json.Marshal(struct {
		*counts
		CPU     float64            `json:"cpu_ms_per_turn,omitempty"`
		Latency map[string]Latency `json:"latency"`
	}{(*counts)(c), c.CPUPerTurn(), c.Latencies()})
}
