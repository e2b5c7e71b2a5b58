package world

import "testing"

func TestEveryAgeAdvancesWhereverItLies(t *testing.T) {
	ages := make([]uint8, 9*257)
	for c := range ages {
		ages[c] = uint8(c % 257)
	}
	for _, elapsed := range []int{0, 1, 2, LongAgo} {
		for c, got := range aged(ages, uint8(elapsed)) {
			if want := max(min(int(ages[c])+elapsed, LongAgo), int(ages[c]), 1); int(got) != want {
				t.Fatalf("age %d after %d turns is %d, want %d", ages[c], elapsed, got, want)
			}
		}
	}
}
