package gateway

import (
	"bytes"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"github.com/turnmesh/turnmesh/pkg/api"
	"github.com/turnmesh/turnmesh/pkg/doctrine"
	"github.com/turnmesh/turnmesh/pkg/engine"
	"github.com/turnmesh/turnmesh/pkg/fault"
	"github.com/turnmesh/turnmesh/pkg/mesh"
)

// Memory bytes are the magic, a version byte, a checksum of the rest, and an encoded api.Memory.
const (
	memoryMagic   = "TMM"
	memoryVersion = 1
	memoryHeader  = len(memoryMagic) + 1 + 8
	maxMemory     = 16 << 20
)

func (m *match) save() []byte {
	last := m.seal()
	saved := &api.Memory{Fingerprint: m.fingerprint, Notes: m.notes, LastTurn: last.digest, LastAnswer: last.answer}
	m.memory.Save(saved)
	out := make([]byte, memoryHeader+saved.SizeVT())
	_, _ = saved.MarshalToSizedBufferVT(out[memoryHeader:]) // cannot fail: the buffer is sized for it
	out[copy(out, memoryMagic)] = memoryVersion
	binary.LittleEndian.PutUint64(out[memoryHeader-8:], xxhash.Sum64(out[memoryHeader:]))
	return out
}

func (m *match) restore(data []byte) error {
	const resend = "send back the bytes of the last response unchanged"
	saved := new(api.Memory)
	switch {
	case len(data) > maxMemory:
		return fault.At("memory", "it is over the limit of %d MiB; %s", maxMemory>>20, resend)
	case len(data) < memoryHeader || !bytes.HasPrefix(data, []byte(memoryMagic)):
		return fault.At("memory", "these are not memory bytes; %s", resend)
	case data[len(memoryMagic)] != memoryVersion:
		return fault.At("memory", "it has format %d, from a later release; upgrade this gateway", data[len(memoryMagic)])
	case binary.LittleEndian.Uint64(data[memoryHeader-8:]) != xxhash.Sum64(data[memoryHeader:]),
		mesh.Decode(data[memoryHeader:], saved) != nil:
		return fault.At("memory", "it is damaged or cut short; %s", resend)
	case saved.GetFingerprint() != m.fingerprint:
		return fault.At("memory", "it belongs to other rules, another board or another side; "+
			"send the same match every turn, with changes of terrain in the observation's ground")
	}
	for _, name := range doctrine.Engines {
		notes := saved.GetNotes()[name]
		if err := fault.AtMost("memory.notes", len(notes), engine.MaxNotes); err != nil {
			return err
		}
		m.notes[name] = notes
	}
	m.last = lastTurn{digest: saved.GetLastTurn(), answer: saved.GetLastAnswer()}
	return fault.In("memory", m.memory.Restore(saved))
}
