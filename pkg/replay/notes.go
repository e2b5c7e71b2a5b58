package replay

import (
	"bytes"
	"crypto/subtle"
)

// notesChain is how often a seat's notes are written whole. In between, only their changes are.
const notesChain = 32

// changes gives each engine's notes XORed with its last ones, which is mostly zeros. Applied to the
// result, it gives the notes back.
func changes(notes, last map[string][]byte) map[string][]byte {
	out := make(map[string][]byte, len(notes))
	for engine, now := range notes {
		out[engine] = bytes.Clone(now)
		subtle.XORBytes(out[engine], now, last[engine])
	}
	return out
}

// notesBefore gives the engines' notes as a turn began.
func (s *seat) notesBefore(index int) (notes map[string][]byte, err error) {
	for _, t := range s.turns[index-index%notesChain : index+1] {
		entry, _, err := unpack(t.entry)
		if err != nil {
			return nil, err
		}
		notes = changes(entry.GetTurn().GetRecord().GetNotes(), notes)
	}
	return notes, nil
}
