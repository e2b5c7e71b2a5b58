package cache

import "testing"

func TestLargeEntriesAreFewAndEvictNoSmallOne(t *testing.T) {
	c := New[int, int](100)
	c.Add(-1, 7, 100, 100)
	for key := range 50 {
		c.Add(key, key, key%2*(largeCells+1), (1-key%2)*(largeBytes+1))
	}
	for key := range 50 {
		if _, found := c.Get(key); found != (key >= 50-keptLarge) {
			t.Errorf("large entry %d: found is %v", key, found)
		}
	}
	if value, _ := c.Get(-1); value != 7 {
		t.Error("the small entry is gone")
	}
}
