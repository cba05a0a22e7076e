// Package replay records what goes into a shard's steps, and runs that again.
//
// A zone's output follows from its configuration and its inputs alone. So a recording starts when the zone does,
// holds only those, and has a hash of each step's output to compare with. It is a stream in Go's gob encoding: a
// [Header], and then lists of steps. Each of those is followed by the checksum of the file so far.
package replay

import (
	"encoding/gob"
	"encoding/hex"
	"fmt"
	"reflect"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

// format changes whenever a recording can no longer be read as it was written.
const format = "tickhold recording 2"

// Header says what the recorded zone was made from.
type Header struct {
	Format string
	// Build describes the program that made the recording.
	Build string
	Map   MapRef

	ID           int64
	Shard        int
	ViewRate     clock.Rate
	ViewPhase    clock.Time
	SearchBudget int
	Seed         uint64
	Settings     zoneio.Settings
}

// MapRef names a map of one version of a world. In a step it stands for the order to reload.
type MapRef struct {
	Name, World string
	// Digest is the hash of the world's files, and Editions is the renames that its realm had been through.
	Digest   string
	Editions []content.Renames
}

func refTo(w *content.World, m *content.Map) MapRef {
	return MapRef{Name: m.Name, World: w.Name, Digest: hex.EncodeToString(w.Digest[:]), Editions: w.Editions()}
}

// storedStep is one step in a file.
type storedStep struct {
	Now    clock.Time
	Inputs []storedInput
	Hash   outputHash
	// Panic is the cause, if the step panicked.
	Panic string
}

// storedInput is a [zoneio.Input] in a file. It is flat, because gob spends bytes on each struct.
type storedInput struct {
	Character world.CharacterID
	Order     any

	Seq     uint32
	Refused proto.Reason
	Epoch   uint64
	Sender  *zoneio.Sender
	Kind    zoneio.CommandKind
	X, Y    int32 // a steer's direction, or a walk's goal
	Target  zoneio.EntityID
	Message []byte
}

func init() {
	for _, order := range zoneio.Orders() {
		gob.RegisterName(reflect.TypeOf(order).Name(), order)
	}
	gob.RegisterName("MapRef", MapRef{})
}

func store(in *zoneio.Input) (stored storedInput, err error) {
	c := &in.Command
	stored = storedInput{
		Character: in.Character, Order: in.Order, Seq: c.Seq, Refused: c.Refused, Epoch: c.Epoch, Kind: c.Kind,
		X: c.Direction.X + c.Goal.X, Y: c.Direction.Y + c.Goal.Y, Target: c.Target,
	}
	if reload, ok := in.Order.(zoneio.Reload); ok {
		stored.Order = refTo(reload.World, reload.Map)
	}
	if share, ok := in.Order.(zoneio.Share); ok && len(share.Changes) > 0 {
		stored.Order = zoneio.Share{Changes: share.Changes}
	}
	if c.Message != nil {
		stored.Sender = &c.Sender
		stored.Message, err = protobuf.Marshal(c.Message)
	}
	return stored, err
}

// restore undoes store. It calls load for the world of a reload.
func (s *storedInput) restore(load func(MapRef) (zoneio.Reload, error)) (in zoneio.Input, err error) {
	in.Character = s.Character
	switch order := s.Order.(type) {
	case MapRef:
		in.Order, err = load(order)
		return in, err
	case zoneio.Order:
		in.Order = order
		return in, nil
	}
	c := &in.Command
	*c = zoneio.Command{Seq: s.Seq, Refused: s.Refused, Epoch: s.Epoch, Kind: s.Kind, Target: s.Target}
	if s.Sender != nil {
		c.Sender = *s.Sender
	}
	switch {
	case s.Kind == zoneio.Steer:
		c.Direction = geom.Point{X: s.X, Y: s.Y}
	case s.Kind == zoneio.Walk:
		c.Goal = nav.Cell{X: s.X, Y: s.Y}
	case s.Message != nil:
		c.Message = new(proto.Command)
		if err := protobuf.Unmarshal(s.Message, c.Message); err != nil {
			return in, fmt.Errorf("a command is damaged: %w", err)
		}
	}
	return in, nil
}
