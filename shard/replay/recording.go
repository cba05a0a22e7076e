package replay

import (
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxUnwritten is how many steps and inputs together may wait in memory. Beyond that the recording ends, because
// a tick never waits for the disk.
const maxUnwritten = 200_000

var errTooSlow = errors.New("the disk does not keep up")

// Recording is the steps of one shard. The shard's goroutine adds to it, and another writes it out.
type Recording struct {
	hasher hasher // only for the shard's goroutine

	mu        sync.Mutex
	unwritten batch
	closed    bool
	overflown bool

	// These are only for the goroutine that writes.
	header   Header
	encoder  *gob.Encoder // which writes to encoded and to checksum
	encoded  bytes.Buffer
	checksum xxhash.Digest
	spare    batch
	stored   []storedInput
}

// batch is steps in memory. The inputs of all are in one list.
type batch struct {
	steps  []storedStep
	counts []int // of each step's inputs
	inputs []zoneio.Input
}

// NewRecording begins the recording of a zone that has yet to take a step.
func NewRecording(build string, config world.Config) *Recording {
	return &Recording{header: Header{
		Format: format, Build: build, Map: refTo(config.World, config.Map),
		ID: config.ID, Shard: config.Shard, ViewRate: config.ViewRate, ViewPhase: config.ViewPhase,
		SearchBudget: config.SearchBudget, Seed: config.Seed, Settings: config.Settings,
	}}
}

// Step records a step and what came of it.
func (r *Recording) Step(now clock.Time, inputs []zoneio.Input, out *zoneio.Output) {
	r.add(storedStep{Now: now, Hash: r.hasher.hash(out)}, inputs)
}

// Panic records a step that panicked.
func (r *Recording) Panic(now clock.Time, inputs []zoneio.Input, cause string) {
	r.add(storedStep{Now: now, Panic: "panic: " + cause}, inputs)
}

func (r *Recording) add(step storedStep, inputs []zoneio.Input) {
	r.mu.Lock()
	defer r.mu.Unlock()
	b := &r.unwritten
	if len(b.steps)+len(b.inputs) > maxUnwritten {
		r.closed, r.overflown = true, true
	}
	if !r.closed {
		b.steps, b.counts, b.inputs = append(b.steps, step), append(b.counts, len(inputs)), append(b.inputs, inputs...)
	}
}

// Close ends the recording. What it has so far is still to be flushed.
func (r *Recording) Close() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.closed = true
}

// Flush writes the steps since the last call, and reports whether more may follow. Pass it the same writer each time.
func (r *Recording) Flush(w io.Writer) (more bool, err error) {
	r.mu.Lock()
	b, closed, overflown := r.unwritten, r.closed, r.overflown
	r.unwritten = r.spare
	r.mu.Unlock()

	err = r.write(w, b)
	clear(b.inputs)
	clear(b.steps)
	clear(r.stored)
	r.spare = batch{b.steps[:0], b.counts[:0], b.inputs[:0]}
	if err == nil && overflown {
		err = errTooSlow
	}
	if err != nil {
		r.Close()
	}
	return !closed && err == nil, err
}

func (r *Recording) write(w io.Writer, b batch) error {
	if r.encoder == nil {
		r.checksum.Reset()
		r.encoder = gob.NewEncoder(io.MultiWriter(&r.encoded, &r.checksum))
		if err := r.encode(w, r.header); err != nil {
			return err
		}
	}
	if len(b.steps) == 0 {
		return nil
	}
	r.stored = r.stored[:0]
	for i := range b.inputs {
		stored, err := store(&b.inputs[i])
		if err != nil {
			return err
		}
		r.stored = append(r.stored, stored)
	}
	rest := r.stored
	for i, count := range b.counts {
		b.steps[i].Inputs, rest = rest[:count], rest[count:]
	}
	return r.encode(w, b.steps)
}

// encode writes a value and the checksum after it, at once.
func (r *Recording) encode(w io.Writer, value any) error {
	if err := errors.Join(r.encoder.Encode(value), r.encoder.Encode(r.checksum.Sum64())); err != nil {
		return err
	}
	_, err := r.encoded.WriteTo(w)
	return err
}
