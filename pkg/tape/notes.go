package tape

import (
	"bytes"
	"crypto/subtle"
	"encoding/binary"
	"errors"
)

// NotesChain is how often a seat's notes are written whole. In between, they build on the last turn's.
const NotesChain = 32

// changes writes each engine's notes as a count, then the notes with that many bytes XORed with the last
// ones. Notes tend to begin with what changes slowly, so the count is that which gives the most zeros.
func changes(notes, last map[string][]byte) map[string][]byte {
	out := make(map[string][]byte, len(notes))
	for engine, now := range notes {
		const block = 128
		mixed, zero := make([]byte, min(len(now), len(last[engine]))), []byte{0}
		subtle.XORBytes(mixed, now, last[engine])
		count, gained, most := 0, 0, 0
		for from := 0; from < len(mixed); from += block {
			to := min(from+block, len(mixed))
			if gained += bytes.Count(mixed[from:to], zero) - bytes.Count(now[from:to], zero); gained > most {
				count, most = to, gained
			}
		}
		head := binary.AppendUvarint(make([]byte, 0, binary.MaxVarintLen32+len(now)), uint64(count))
		out[engine] = append(append(head, mixed[:count]...), now[count:]...)
	}
	return out
}

// RestoreNotes gives back the notes of a recorded turn, in place, given those of the turn before.
func RestoreNotes(notes, last map[string][]byte) error {
	for engine, changed := range notes {
		count, n := binary.Uvarint(changed)
		if n <= 0 || count > uint64(len(last[engine])) {
			return errors.New("the engines' notes are damaged")
		}
		notes[engine] = changed[n:]
		subtle.XORBytes(changed[n:], changed[n:], last[engine][:count])
	}
	return nil
}
