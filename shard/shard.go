// Package shard joins a zone to the rest of a realm.
//
// Everything reaches a shard through its [Inbox]: orders from the roster in one
// lane, and each session's commands in its own [Route]. [Shard.Step] feeds them
// to the zone and returns what came of them. It starts no goroutine and never
// waits; package engine runs it.
package shard

import (
	"fmt"
	"maps"
	"runtime/debug"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/replay"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// ID names a shard. It is opaque, and never reused.
type ID uint64

// Order is what the roster tells a shard to do, usually about one character.
type Order struct {
	Character world.CharacterID
	Order     zoneio.Order
	// Route comes with [zoneio.Admit] and [zoneio.Rejoin].
	Route *Route
}

// Delivery is frames for one client.
type Delivery struct {
	Route *Route
	Data  []byte
}

// Output is what a step did. Act on its saves, then its deliveries and then its reports, so that nobody hears of
// a change before its save is queued, and a character's next shard never overtakes its last. It is valid until the
// next step.
type Output struct {
	zoneio.Output
	// Deliveries is the Frames, each with its route.
	Deliveries []Delivery
	// Inputs is how many messages the step took, and Shed how many of those were
	// commands that a full route had no room for.
	Inputs, Shed int
	// Crash, if set, is all that came of the step.
	Crash *Crash
}

// Shard is one running copy of a map. Only one goroutine may step it.
type Shard struct {
	zone      *world.Zone
	inbox     *Inbox
	recording *replay.Recording // or nil
	routes    map[world.CharacterID]*Route
	// emitted is the last save of each character in the zone, which outlasts a crash.
	emitted map[world.CharacterID]world.Character

	orders []Order
	ready  []*Route
	inputs []zoneio.Input
	out    Output
}

// New returns an empty shard that takes its messages from inbox.
func New(config world.Config, inbox *Inbox) *Shard {
	return &Shard{
		zone: world.NewZone(config), inbox: inbox,
		routes: map[world.CharacterID]*Route{}, emitted: map[world.CharacterID]world.Character{},
	}
}

// Record has the shard's steps added to a recording. Call it before the first.
func (s *Shard) Record(to *replay.Recording) { s.recording = to }

// Due returns when the shard next needs a step if its inbox stays empty. A time
// that has passed means at every tick.
func (s *Shard) Due() world.Time { return s.zone.Due() }

// Zone returns the shard's zone, for its own goroutine to look at between steps.
func (s *Shard) Zone() *world.Zone { return s.zone }

// Step runs one tick at the time now, with all that is in the inbox.
func (s *Shard) Step(now world.Time) *Output {
	s.gather()
	done, crash := s.stepZone(now)
	if crash != nil {
		if s.recording != nil {
			s.recording.Panic(now, s.inputs, crash.Cause)
		}
		return &Output{Crash: crash}
	}
	if s.recording != nil {
		s.recording.Step(now, s.inputs, done)
	}

	clear(s.out.Deliveries)
	s.out = Output{Output: *done, Deliveries: s.out.Deliveries[:0], Inputs: len(s.inputs)}
	for i := range s.inputs {
		if s.inputs[i].Command.Refused == proto.Reason_BUSY {
			s.out.Shed++
		}
	}
	for i := range done.Saves {
		s.emitted[done.Saves[i].ID] = done.Saves[i]
	}
	for _, f := range done.Frames {
		route := s.routes[f.Character]
		route.answered = max(route.answered, f.Answered)
		s.out.Deliveries = append(s.out.Deliveries, Delivery{route, f.Data})
	}
	for _, r := range done.Reports {
		switch r.News.(type) {
		case zoneio.Settled:
			s.routes[r.Character].attach(s.inbox)
		case zoneio.Departed, zoneio.Returned, zoneio.LoggedOut:
			s.routes[r.Character].attach(nil)
			delete(s.routes, r.Character)
			delete(s.emitted, r.Character)
		}
	}
	return &s.out
}

// gather turns the inbox into the zone's inputs. Commands go before orders, so
// every command that is taken from a route is answered before its character leaves.
func (s *Shard) gather() {
	clear(s.inputs)
	s.inputs = s.inputs[:0]
	s.orders, s.ready = s.inbox.swap(s.orders, s.ready)
	for _, route := range s.ready {
		s.inputs = route.drain(s.inbox, s.inputs)
	}
	for _, o := range s.orders {
		if o.Route != nil {
			if old := s.routes[o.Character]; old != nil {
				old.attach(nil)
			}
			s.routes[o.Character] = o.Route
		}
		s.inputs = append(s.inputs, zoneio.Input{Character: o.Character, Order: o.Order})
	}
}

// Crash is what is left of a shard whose zone panicked. Nothing of the step that
// failed has been released, and the shard must not be stepped again.
type Crash struct {
	Cause, Stack string
	// Characters is the last state that the shard emitted of each that it held.
	Characters []world.Character
	// Corpses is those that could be read from the zone afterwards, which may include some
	// of the failed step.
	Corpses []world.Corpse
}

// stepZone returns what a step of the zone did, or how it crashed.
func (s *Shard) stepZone(now world.Time) (done *zoneio.Output, crash *Crash) {
	defer func() {
		if cause := recover(); cause != nil {
			crash = &Crash{Cause: fmt.Sprint(cause), Stack: string(debug.Stack()), Corpses: s.zone.Corpses()}
			for _, id := range slices.Sorted(maps.Keys(s.emitted)) {
				crash.Characters = append(crash.Characters, s.emitted[id])
			}
			for _, route := range s.routes {
				route.abandon()
			}
		}
	}()
	return s.zone.Step(now, s.inputs), nil
}
