package gateway

import "github.com/turnmesh/turnmesh/pkg/api"

// mostSpare is how many more unused items than used ones an observation may have room for.
const mostSpare = 2048

// recycle lets a later request be decoded into an observation, which may be nil. Nothing may still refer to it.
func recycle(seen *api.Observation) {
	if !oversized(seen) {
		seen.ReturnToVTPool()
	}
}

// oversized reports whether an observation is mostly what a far larger one left, which steady traffic would never free.
func oversized(seen *api.Observation) bool {
	return spare(seen.GetUnits())+spare(seen.GetFallen())+spare(seen.GetSites())+spare(seen.GetGround())+spare(seen.GetOffers()) > mostSpare
}

func spare[T any](list []T) int { return max(cap(list)-2*len(list), 0) }
