package mesh

import "sync"

// Together makes a call for each item, all at the same time, and waits for them.
func Together[T any](items []T, call func(T)) {
	if len(items) == 0 {
		return
	}
	var group sync.WaitGroup
	for _, item := range items[1:] {
		group.Go(func() {
			growStack(0)
			call(item)
		})
	}
	call(items[0])
	group.Wait()
}

// growStack gives a call's new goroutine its stack in one step, while there is little to copy.
// Doubling it again and again, deep in a call, took an eighth of a short turn.
//
//go:noinline
func growStack(i int) byte {
	var frame [10 << 10]byte
	return frame[i]
}
