package view

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html/template"
	"io"
	"math/bits"
)

// DetailBudget is the size that a page is kept under, if it can be, by leaving out the detail of some turns.
const DetailBudget = 9_500_000

// Span is the turns from First to Last.
type Span struct{ First, Last int32 }

// exporter gathers a page's parts.
type exporter struct {
	parts []part
	size  int
	zip   *gzip.Writer
}

// Export writes the page as one file that needs no server. It holds every position and order, and the
// detail (overlays and runners-up) of a span of turns or, given none, of as many evenly spaced turns as fit
// DetailBudget. It gives how many turns have detail, and how many could have.
func (v *Viewer) Export(ctx context.Context, out io.Writer, span *Span) (detailed, answered int, err error) {
	e, frames := exporter{zip: gzip.NewWriter(nil)}, len(v.match.Turns)
	e.add("match", v.match)
	for index := 0; index*chunkFrames < frames; index++ {
		c, err := v.chunk(index)
		if err != nil {
			return 0, 0, err
		}
		e.add(fmt.Sprintf("frames/%d", index), c)
	}
	// Counting with the bits reversed halves the gaps again and again, so the turns are spread wherever it stops.
	width, full := bits.Len(uint(frames)), false
	for n := range uint32(1) << width {
		frame := int(bits.Reverse32(n) >> (32 - width))
		if frame >= frames || len(v.replay.Moments[frame].Turns) == 0 {
			continue
		}
		answered++
		if turn := v.match.Turns[frame]; full || span != nil && (turn < span.First || turn > span.Last) {
			continue
		}
		before := len(e.parts)
		for _, t := range v.replay.Moments[frame].Turns {
			d, err := v.detail(ctx, frame, t.Seat)
			if err != nil {
				return 0, 0, err
			}
			e.add(fmt.Sprintf("detail/%d/%d", frame, t.Seat), d)
		}
		if full = span == nil && e.size > DetailBudget; full {
			e.parts = e.parts[:before]
		} else {
			detailed++
		}
	}
	return detailed, answered, writePage(out, v.match.Game, e.parts)
}

func (e *exporter) add(path string, value any) {
	const markup = 60
	var zipped bytes.Buffer
	e.zip.Reset(&zipped)
	_ = json.NewEncoder(e.zip).Encode(value) // plain data, into memory
	_ = e.zip.Close()
	data := base64.StdEncoding.EncodeToString(zipped.Bytes())
	e.parts, e.size = append(e.parts, part{path, template.HTML(data)}), e.size+len(data)+markup //nolint:gosec // base64 holds no markup
}
