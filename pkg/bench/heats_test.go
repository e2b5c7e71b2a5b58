package bench

import (
	"errors"
	"strings"
	"testing"
)

// logged is a task that writes a letter for each of its steps, and gives way between them.
func logged(log *strings.Builder, name Name, letters string) task {
	return task{name, func(w *stopwatch) error {
		for i, letter := range letters {
			if i > 0 {
				w.giveWay()
			}
			log.WriteRune(letter)
		}
		return nil
	}}
}

func TestComparedRowsRunBackToBack(t *testing.T) {
	var log strings.Builder
	tasks := []task{
		logged(&log, Name{"turn", "ants", usual, decideFour}, "d"),
		logged(&log, Name{"search-battle", "ants", usual, oneCore}, "abc"),
		logged(&log, Name{"trace", "ants", usual, playFour}, "t"),
		logged(&log, Name{"turn", "ants", usual, inJSON}, "j"),
		logged(&log, Name{"search-battle", "ants", usual, twoCores}, "ABC"),
		logged(&log, Name{"turn", "ants", usual, playFour}, "p"),
	}
	rows, err := timeTasks(t.Context(), tasks, 0)
	if want := "dabctjABCp" + "j" + "aAbBcC" + "dtp"; err != nil || log.String() != want {
		t.Fatalf("got %s and %v, want %s", log.String(), err, want)
	}
	for i, row := range rows {
		if row.Name != tasks[i].name {
			t.Errorf("row %d is %s", i, row.Name)
		}
	}
}

func TestAFailureInAHeatNamesItsRow(t *testing.T) {
	var log strings.Builder
	failure, warmed := errors.New("the server has gone"), false
	_, err := timeTasks(t.Context(), []task{
		logged(&log, Name{"search-battle", "ants", usual, oneCore}, "abc"),
		{Name{"search-battle", "ants", usual, twoCores}, func(*stopwatch) error {
			if warmed {
				return failure
			}
			warmed = true
			return nil
		}},
	}, 0)
	if !errors.Is(err, failure) || !strings.Contains(err.Error(), twoCores) {
		t.Errorf("got %v", err)
	}
}
