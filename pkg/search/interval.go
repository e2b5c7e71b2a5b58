package search

import "math"

// Interval gives Wilson's 95% interval of a proportion. Draws only narrow the true one.
func Interval(p float64, trials int) (low, high float64) {
	const z = 1.96
	n := float64(trials)
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return max((centre-spread)/(1+z*z/n), 0), min((centre+spread)/(1+z*z/n), 1)
}
