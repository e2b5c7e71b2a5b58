package arena

import "github.com/turnmesh/turnmesh/pkg/search"

// Summary is how a series stands, from the first player's side.
type Summary struct {
	Games     int     `json:"games"` // those counted
	Wins      int     `json:"wins"`  // first places, alone
	Draws     int     `json:"draws"` // first places, shared
	Losses    int     `json:"losses"`
	LeftOut   int     `json:"left_out"`
	Score     float64 `json:"score"`
	Low       float64 `json:"low"` // the score's 95% interval
	High      float64 `json:"high"`
	Late      int     `json:"late"`    // of the mesh's players, in every match
	Illegal   int     `json:"illegal"` // likewise
	MeanTurns float64 `json:"mean_turns"`
	// Units holds the means for each of CensusTurns.
	Units   map[int]*Census `json:"units,omitempty"`
	Players []*Conduct      `json:"players"`
	Test    *SPRT           `json:"sprt,omitempty"`

	round []float64 // the scores so far in the round under way
}

// Census is the mean number of units, over the matches that lasted long enough.
type Census struct {
	Games  int     `json:"games"`
	First  float64 `json:"first"`
	Second float64 `json:"second"` // for one of its seats
}

func newSummary(s Series) *Summary {
	summary := &Summary{High: 1, Units: map[int]*Census{}, Test: s.Test}
	for _, entrant := range []Entrant{s.First, s.Second} {
		summary.Players = append(summary.Players, &Conduct{Player: entrant.Name, Outside: entrant.Doctrine == nil})
	}
	return summary
}

func (s *Summary) add(o Outcome) {
	for seat, conduct := range o.Seats {
		if o.Together(seat, o.Seat) {
			s.Players[0].Add(conduct)
		} else {
			s.Players[1].Add(conduct)
		}
	}
	s.Late, s.Illegal = meshFaults(s.Players)
	if o.Seat == 0 {
		s.round = s.round[:0]
	}
	if o.LeftOut {
		s.LeftOut++
		return
	}
	score := o.Score(o.Seat)
	switch s.Games++; score {
	case 1:
		s.Wins++
	case 0:
		s.Losses++
	default:
		s.Draws++
	}
	s.Score = (float64(s.Wins) + float64(s.Draws)/2) / float64(s.Games)
	s.Low, s.High = search.Interval(s.Score, s.Games)
	average(&s.MeanTurns, float64(o.Turns), s.Games)
	for turn, counts := range o.Units {
		if s.Units[turn] == nil {
			s.Units[turn] = new(Census)
		}
		census := s.Units[turn]
		census.Games++
		first, second := o.Means(counts, o.Seat)
		average(&census.First, first, census.Games)
		average(&census.Second, second, census.Games)
	}
	if s.round = append(s.round, score); len(s.round) == o.roundLength && s.Test != nil {
		s.Test.Add(sum(s.round) / float64(len(s.round)))
	}
}

// average brings the nth value into a running mean.
func average(mean *float64, value float64, n int) { *mean += (value - *mean) / float64(n) }

func sum(values []float64) (total float64) {
	for _, value := range values {
		total += value
	}
	return total
}
