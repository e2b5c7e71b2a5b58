// Package cache keeps the things most recently built from a board or a match.
package cache

import lru "github.com/hashicorp/golang-lru/v2"

const (
	// largeCells is the size of board past which an entry is large. The largest hold thirty times as much.
	largeCells = 1 << 15
	largeBytes = 128 << 10
	keptLarge  = 8
)

// Cache holds many small entries but only a few large ones, so that its memory is bounded. It is safe for many goroutines.
type Cache[K comparable, V any] struct{ small, large *lru.Cache[K, V] }

// New makes a cache of some small entries, at least one.
func New[K comparable, V any](entries int) *Cache[K, V] {
	small, _ := lru.New[K, V](entries) // fails only for a size below 1
	large, _ := lru.New[K, V](keptLarge)
	return &Cache[K, V]{small, large}
}

// Get finds an entry.
func (c *Cache[K, V]) Get(key K) (V, bool) {
	if value, found := c.small.Get(key); found {
		return value, true
	}
	return c.large.Get(key)
}

// Add keeps an entry for a board of some cells, built from a message of some bytes.
func (c *Cache[K, V]) Add(key K, value V, cells, bytes int) {
	if cells > largeCells || bytes > largeBytes {
		c.large.Add(key, value)
	} else {
		c.small.Add(key, value)
	}
}
