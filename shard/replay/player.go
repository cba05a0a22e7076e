package replay

import (
	"bufio"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/cespare/xxhash/v2"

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

	worlds   []Loader
	file     *bufio.Reader
	decoder  *gob.Decoder
	checksum *xxhash.Digest // of what the decoder has read
	ahead    []storedStep
	hasher   hasher
}

// Loader loads a world. Each call must load it anew, as a reload does.
type Loader func() (*content.World, error)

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
	file, checksum := bufio.NewReader(r), xxhash.New()
	p := &Player{worlds: worlds, file: file, checksum: checksum}
	p.decoder = gob.NewDecoder(struct {
		io.Reader
		io.ByteReader // keeps gob from reading ahead, which would add later bytes to the checksum
	}{io.TeeReader(file, checksum), file})
	h := &p.Header
	err := p.decode(h)
	switch {
	case h.Format != format:
		return nil, errors.New("it is damaged, or is not a recording that this version can read")
	case err != nil || h.ViewRate < 1:
		return nil, errors.New("its header is damaged")
	}
	start, err := p.load(h.Map)
	if err != nil {
		return nil, err
	}
	p.Zone = world.NewZone(world.Config{
		World: start.World, Map: start.Map, ID: h.ID, Shard: h.Shard, ViewRate: h.ViewRate, ViewPhase: h.ViewPhase,
		SearchBudget: h.SearchBudget, Seed: h.Seed, Settings: h.Settings, Extensions: extensions,
	})
	return p, nil
}

// decode reads a value, and checks the checksum after it.
func (p *Player) decode(value any) error {
	if err := p.decoder.Decode(value); err != nil {
		return err
	}
	computed, recorded := p.checksum.Sum64(), uint64(0)
	if err := p.decoder.Decode(&recorded); err != nil || computed == recorded {
		return err
	}
	return errors.New("its checksum does not match")
}

func (p *Player) atEnd() bool {
	_, err := p.file.Peek(1)
	return errors.Is(err, io.EOF)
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

// Next runs the next step. It returns [io.EOF] after the last, and otherwise an error, such as a [*Panic], if the
// step has gone another way. A server that was killed may have written only part of a step, which is left out.
func (p *Player) Next() error {
	for len(p.ahead) == 0 {
		if p.atEnd() {
			return io.EOF
		}
		var steps []storedStep
		err := p.decode(&steps)
		ranOut := errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case ranOut && p.atEnd():
			p.CutShort = true
			return io.EOF
		case ranOut:
			return fmt.Errorf("the file is damaged after step %d", p.Steps)
		case err != nil:
			return fmt.Errorf("the file is damaged after step %d: %w", p.Steps, err)
		}
		p.ahead = steps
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
		return fmt.Errorf("step %d differs: it no longer ends in %s", p.Steps, step.Panic)
	case hash.State != step.Hash.State:
		return fmt.Errorf("step %d differs: its saves, ledger entries, logs or reports are different", p.Steps)
	case hash.Frames != step.Hash.Frames:
		return fmt.Errorf("step %d differs: it sends different bytes to clients", p.Steps)
	}
	return nil
}
