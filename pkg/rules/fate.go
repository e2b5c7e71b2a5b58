package rules

// Event is something in a battle that happens by chance.
type Event uint8

// The events.
const (
	LostTurn Event = iota
	ExtraTurn
	Culling
)

// Fate settles a battle's chances. It is told what each is for, so that a search can give every
// line of play the same luck. Dice that are also a Fate are used as one.
type Fate interface {
	// Damage picks from low to high, both included.
	Damage(by, on *Fighter, low, high int32) int32
	// Happens decides an event that befalls a fighter with some chance.
	Happens(event Event, f *Fighter, chance float32) bool
}

// Average is the fate in which damage is always the middle of its range, and nothing else happens.
type Average struct{}

// Damage implements Fate.
func (Average) Damage(_, _ *Fighter, low, high int32) int32 { return middle(low, high) }

// Happens implements Fate.
func (Average) Happens(Event, *Fighter, float32) bool { return false }

func middle(low, high int32) int32 { return low + (high-low)/2 }

// thrown is the fate of a stepper's dice.
type thrown Stepper

func (t *thrown) Damage(_, _ *Fighter, low, high int32) int32 { return roll(t.dice, low, high) }

func (t *thrown) Happens(_ Event, _ *Fighter, chance float32) bool {
	return happens(t.dice, float64(chance))
}

func (s *Stepper) fate() Fate {
	if s.dice == nil {
		return Average{}
	}
	if fate, ok := s.dice.(Fate); ok {
		return fate
	}
	return (*thrown)(s)
}

// roll picks a damage. With no dice it is the middle of the range.
func roll(dice Dice, low, high int32) int32 {
	if dice == nil || low == high {
		return middle(low, high)
	}
	return low + int32(dice.IntN(int(high-low)+1))
}
