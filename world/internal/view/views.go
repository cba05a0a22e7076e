// Package view tells each client what its character sees, and what has happened to it. It knows no rule, and
// nothing that it does changes what the rules do.
package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxTargetedBy keeps Self within a frame.
const maxTargetedBy = 256

// Views is the views of one zone's clients.
type Views struct {
	// Surroundings is where a feature adds to a view what is in sight and is not an entity.
	Surroundings zone.Event[Frame]
	// Self is where a feature fills in its part of a character's private state.
	Self zone.Event[SelfMessage]

	z        *zone.State
	viewers  *entity.Component[viewer]
	sections []func(Frame)
	rounds   rounds
	flushing []*entity.Entity // those who are written to in this step, even with no view due
	mark     uint64           // the latest value of Body.ViewMark
	writer   wire.Writer
	encoder  encoder
	self     proto.Self // filled in again for each use
}

// Frame is what is being written for one character's client.
type Frame struct {
	Entity *entity.Entity
	Writer *wire.Writer
	// First is set if the client has just arrived.
	First bool
}

// SelfMessage is a character, and the message with its private state.
type SelfMessage struct {
	Entity *entity.Entity
	Self   *proto.Self
}

// viewer is what a character's client knows, and what it has yet to be told.
type viewer struct {
	epoch           uint64 // of its Arrival
	every, nextBeat int64  // it gets one view in so many beats, and is due at that one
	known           []knownEntity
	ack             uint32
	pending         []byte // encoded events and answers
	sections        uint64 // has a bit for each that is due

	// The steps of its latest view, and of the latest that left nothing in sight unknown.
	viewedAt, caughtUpAt entity.Step
	skipped              int     // views since it last had one of all that it sees
	delay                float32 // for the budget of its next view

	first             bool // it has had no Arrival yet
	behind            bool // its latest view had no room for something
	flushing, steered bool // it is in Views.flushing, and in rounds.steerers
}

// New returns the views of a zone, which come at most at a rate. Their beats are shifted by phase.
func New(z *zone.State, rate clock.Rate, phase clock.Time) *Views {
	v := &Views{z: z, viewers: entity.NewComponent[viewer](z.Entities), rounds: rounds{rate: rate, phase: phase}}
	z.On.Leaving.Subscribe(v.leave)
	return v
}

// Attach has e's client start from nothing, in this step. It gets at most so many views a second, or with 0 all.
func (v *Views) Attach(e *entity.Entity, most clock.Rate) {
	p, every := v.viewers.Of(e), clock.Rate(1)
	if most > 0 {
		every = (v.rounds.rate + most - 1) / most
	}
	*p = viewer{
		epoch: e.Player.Epoch, every: int64(every), caughtUpAt: v.z.Step, first: true,
		flushing: p.flushing, steered: p.steered,
	}
	v.z.SelfChanged(e)
	v.z.On.ClientAttached.Publish(e)
	v.Flush(e)
}

// Flush has e's client sent its events, answers and sections in this step, whether or not a view is due.
func (v *Views) Flush(e *entity.Entity) {
	if p := v.viewers.Of(e); !p.flushing {
		p.flushing = true
		undo.Append(v.z.Undo, &v.flushing, e)
	}
}

// Section is a part of a view that a feature writes, such as the bag. It is sent only when it is due.
type Section struct {
	views *Views
	bit   uint64
}

// NewSection adds a section after those that there are.
func (v *Views) NewSection(write func(Frame)) Section {
	v.sections = append(v.sections, write)
	return Section{v, 1 << (len(v.sections) - 1)}
}

// Resend has the section go with whatever e's client is sent next.
func (s Section) Resend(e *entity.Entity) { s.views.viewers.Of(e).sections |= s.bit }

// Flush has the section sent to e's client in this step.
func (s Section) Flush(e *entity.Entity) {
	s.Resend(e)
	s.views.Flush(e)
}

// Build writes the frames of a step that covers this much time.
func (v *Views) Build(elapsed clock.Time) {
	v.writer.Reset()
	for _, e := range v.takeTurns(elapsed) {
		v.write(e, v.viewers.Of(e), true)
	}
	for _, e := range v.flushing {
		if p := v.viewers.Of(e); p.flushing {
			v.write(e, p, p.first && !e.Gone)
		}
	}
	clear(v.flushing)
	v.flushing = v.flushing[:0]
}

// write writes the step's frames for e's client, with or without its surroundings.
func (v *Views) write(e *entity.Entity, p *viewer, surroundings bool) {
	z, w := v.z, &v.writer
	frame, ack := Frame{e, w, p.first}, uint32(0)
	w.Begin(p.epoch, uint64(z.Now))
	if p.first {
		w.Arrival(v.arrival(e, p))
	}
	if surroundings {
		if p.first || p.behind || z.Grid.ChangedSince(e.Position, z.Sight, p.viewedAt) {
			v.updateKnown(e, p)
		}
		v.Surroundings.Publish(frame)
		ack, p.viewedAt = p.ack, z.Step
		if e.Player.SelfChanged {
			e.Player.SelfChanged = false
			w.Self(v.selfOf(e))
		}
	}
	for i := 0; p.sections != 0; i, p.sections = i+1, p.sections>>1 {
		if p.sections&1 != 0 {
			v.sections[i](frame)
		}
	}
	w.Fields(p.pending)
	p.pending, p.first, p.flushing = p.pending[:0], false, false
	if data := w.End(ack); len(data) > 0 {
		z.Out.Frames = append(z.Out.Frames, zoneio.Frames{Character: e.Player.ID, Data: data, Answered: p.ack})
	}
}

func (v *Views) arrival(e *entity.Entity, p *viewer) *proto.Arrival {
	z := v.z
	return &proto.Arrival{
		Epoch: p.epoch, Self: uint64(e.ID), Map: z.Map.Name, MapHash: z.Map.Hash, Shard: uint32(z.Shard),
		Sight: uint32(z.Sight), Reach: uint32(geom.Units(z.World.Player.Reach)),
		CooldownMs: uint32(e.Stats.Cooldown.Milliseconds()), Dungeon: z.Map.Private, Pvp: z.Map.PvP,
	}
}

// selfOf returns a message that is valid until the next call.
func (v *Views) selfOf(e *entity.Entity) *proto.Self {
	self := &v.self
	*self = proto.Self{Revision: e.Player.Revision, DurableRevision: e.Player.Durable, TargetedBy: self.TargetedBy[:0]}
	for _, id := range e.TargetedBy[:min(len(e.TargetedBy), maxTargetedBy)] {
		self.TargetedBy = append(self.TargetedBy, uint64(id))
	}
	v.Self.Publish(SelfMessage{e, self})
	return self
}

// UpToDate reports whether the last step has told e's client of all that e sees.
func (v *Views) UpToDate(e *entity.Entity) bool {
	p := v.viewers.Of(e)
	return p.viewedAt == v.z.Step && !p.behind
}
