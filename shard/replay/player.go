package replay

import (
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Player runs a recording again, a step at a time.
type Player struct {
	Header Header
	Zone   *world.Zone
	// Steps counts those that have been run. First and Now are the times of the first and the latest.
	Steps      int
	First, Now clock.Time
	// CutShort is set at the end, if the last bytes of the file were not whole steps.
	CutShort bool

	worlds  []Loader
	decoder *gob.Decoder
	ahead   []storedStep
	hasher  hasher
}

// Loader loads a world. Each call must load it anew, as a reload does.
type Loader func() (*content.World, error)

// Mismatch is the error for a step that did not do what was recorded.
type Mismatch struct {
	Step int
	What string
}

func (m *Mismatch) Error() string { return fmt.Sprintf("step %d differs: %s", m.Step, m.What) }

// Panic is the error for a step that panicked.
type Panic struct {
	Step         int
	Cause, Stack string
	// Recorded is set if the step also panicked when it was recorded.
	Recorded bool
}

func (p *Panic) Error() string {
	if p.Recorded {
		return fmt.Sprintf("step %d panics, as it did when it was recorded: %s", p.Step, p.Cause)
	}
	return fmt.Sprintf("step %d panics, which it did not when it was recorded: %s", p.Step, p.Cause)
}

// NewPlayer reads the start of a recording. Among worlds must be each version of the world that the zone ran.
// extensions is the game's own Go code, made for this zone alone.
func NewPlayer(r io.Reader, worlds []Loader, extensions world.Extensions) (*Player, error) {
	p := &Player{worlds: worlds, decoder: gob.NewDecoder(r)}
	h := &p.Header
	if err := p.decoder.Decode(h); err != nil || h.Format != format {
		return nil, errors.New("it is not a recording that this version can read")
	}
	start, err := p.load(h.Map)
	if err != nil {
		return nil, err
	}
	if h.ViewRate < 1 {
		return nil, errors.New("its header is damaged")
	}
	p.Zone = world.NewZone(world.Config{
		World: start.World, Map: start.Map, ID: h.ID, Shard: h.Shard, ViewRate: h.ViewRate, ViewPhase: h.ViewPhase,
		SearchBudget: h.SearchBudget, Seed: h.Seed, Settings: h.Settings, Extensions: extensions,
	})
	return p, nil
}

func (p *Player) load(ref MapRef) (zoneio.Reload, error) {
	for _, load := range p.worlds {
		w, err := load()
		if err != nil {
			return zoneio.Reload{}, err
		}
		if m := w.Map(ref.Name); m != nil && hex.EncodeToString(w.Digest[:]) == ref.Digest {
			w.SetEditions(ref.Editions)
			return zoneio.Reload{World: w, Map: m}, nil
		}
	}
	return zoneio.Reload{}, fmt.Errorf(
		"step %d needs the files of the world %q as they were then (hash %.12s); name their folder with --world",
		p.Steps+1, ref.World, ref.Digest)
}

// Next runs the next step. It returns [io.EOF] after the last, and otherwise a [*Mismatch] or a [*Panic] if the
// step has gone another way. A server that was killed may have written only part of a step, which is left out.
func (p *Player) Next() error {
	for len(p.ahead) == 0 {
		p.ahead = nil // or gob would fill in what the last list has left there
		err := p.decoder.Decode(&p.ahead)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			p.CutShort = p.CutShort || errors.Is(err, io.ErrUnexpectedEOF)
			return io.EOF
		} else if err != nil {
			return fmt.Errorf("the file is damaged after step %d: %w", p.Steps, err)
		}
	}
	step := &p.ahead[0]
	inputs := make([]zoneio.Input, len(step.Inputs))
	for i := range inputs {
		var err error
		if inputs[i], err = step.Inputs[i].restore(p.load); err != nil {
			return err
		}
	}
	if p.Steps == 0 {
		p.First = step.Now
	}
	p.ahead, p.Steps, p.Now = p.ahead[1:], p.Steps+1, step.Now
	return p.run(step, inputs)
}

func (p *Player) run(step *storedStep, inputs []zoneio.Input) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = &Panic{p.Steps, fmt.Sprint(cause), string(debug.Stack()), step.Panic != ""}
		}
	}()
	hash := p.hasher.hash(p.Zone.Step(step.Now, inputs))
	switch {
	case step.Panic != "":
		return &Mismatch{p.Steps, "it no longer ends in " + step.Panic}
	case hash.State != step.Hash.State:
		return &Mismatch{p.Steps, "it saves, books, logs or reports something else"}
	case hash.Frames != step.Hash.Frames:
		return &Mismatch{p.Steps, "it sends other bytes to clients"}
	}
	return nil
}
