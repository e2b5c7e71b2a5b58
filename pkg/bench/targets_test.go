package bench

import (
	"slices"
	"testing"
)

func TestTargetsTakeTheWorstOfTheRowsThatHaveAPartner(t *testing.T) {
	row := func(feature, game, size, through string, median, iterations float64) Row {
		return Row{Name: Name{feature, game, size, through}, Median: median, Iterations: iterations}
	}
	got := judge([]Row{
		row("turn", "ants", usual, playInside, 1, 0), row("turn", "ants", tenfold, playInside, 11, 0),
		row("turn", "heroes", small, playInside, 1, 0), row("turn", "heroes", usual, playInside, 2, 0), row("turn", "heroes", tenfold, playInside, 13, 0),
		row("turn", "ants", usual, decideInside, 1.5, 0), row("turn", "ants", usual, decideFour, 99, 0),
		row("search-battle", "ants", usual, oneCore, 1, 100), row("search-battle", "ants", usual, twoCores, 1, 190),
		row("search-battle", "heroes", usual, oneCore, 1, 100), row("search-battle", "heroes", usual, twoCores, 1, 150),
	})
	want := []Target{
		{"Ten times the cells and units: time", 12, 13, "turn/heroes/x10/play-inside", false},
		{"Decide over Play", 1.5, 1.5, "turn/ants/usual/decide-inside", true},
		{"Iterations on two cores over one, at least", 1.7, 1.5, "search-battle/heroes/usual/two-cores", false},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}
