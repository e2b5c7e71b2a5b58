package path

// Decay tabulates the powers of a rate, for discounting by distance.
type Decay []float32

// NewDecay tabulates a rate below 1 until its powers no longer matter.
func NewDecay(rate float64) Decay {
	const negligible, longest = 1e-6, 1024
	d := make(Decay, 0, 256)
	for power := 1.0; power > negligible && len(d) < longest; power *= rate {
		d = append(d, float32(power))
	}
	return d
}

// At gives the discount at a distance.
func (d Decay) At(steps int32) float32 { return d[min(int(steps), len(d)-1)] }
