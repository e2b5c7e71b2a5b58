package main

import "os"

// ballast spaces out garbage collections. The live heap is a few megabytes, so Go would otherwise collect every
// few turns. Unlike a higher GOGC it does not multiply a large heap, and being never touched it takes no memory.
var ballast []byte //nolint:unused // it only has to stay reachable

func init() {
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, 10<<20)
	}
}
