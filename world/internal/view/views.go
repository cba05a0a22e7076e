// Package view tells each client what its character sees, and what has happened to it. It knows no rule, and
// nothing that it does changes what the rules do.
package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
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
	actions  actionLog
	level    zoneio.Degradation

	turns   []turn // of this step
	private private
	lender  Workers // or nil
	workers []*worker
	runTask func(worker, task int) // is writeTask, kept so that a step need not allocate it

	// These are filled in again for each use.
	self    proto.Self
	hit     proto.Event
	encoded []byte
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
	ack, sentAck    uint32 // its latest command that is answered, and the latest whose answer has been written
	pending         []byte // encoded events and answers
	sections        uint64 // has a bit for each that is due

	viewedAt  entity.Step // of its latest view
	watchedAt entity.Step // the latest step whose actions it has been told
	skipped   int         // views since it last had one of all that it sees
	delay     float32     // for the budget of its next view
	targetAt  int         // where in known its target was last found
	room      int         // the bytes that one view may spend on entities

	first             bool // it has had no Arrival yet
	behind            bool // its latest view had no room for something
	missed            bool // its latest search had no room for a newcomer
	searched          bool // its latest view of all that it knows also looked for newcomers
	flushing, steered bool // it is in Views.flushing, and in rounds.steerers
}

// New returns the views of a zone, which come at most at a rate. Their beats are shifted by phase. The lender
// may be nil.
func New(z *zone.State, rate clock.Rate, phase clock.Time, lender Workers) *Views {
	v := &Views{
		z: z, viewers: entity.NewComponent[viewer](z.Entities), rounds: rounds{rate: rate, phase: phase},
		lender: lender, hit: proto.Event{What: &proto.Event_Hit{Hit: new(proto.Hit)}},
	}
	v.workers, v.runTask = []*worker{v.newWorker()}, v.writeTask
	z.On.Leaving.Subscribe(v.leave)
	zone.HandleOrder(z, func(_ saved.CharacterID, o zoneio.Degrade) { v.level = o.Level })
	return v
}

// Attach has e's client start from nothing, in this step. It gets at most so many views a second, or with 0 all.
func (v *Views) Attach(e *entity.Entity, most clock.Rate) {
	p, every := v.viewers.Of(e), clock.Rate(1)
	if most > 0 {
		every = (v.rounds.rate + most - 1) / most
	}
	*p = viewer{
		epoch: e.Player.Epoch, every: int64(every), watchedAt: v.z.Step - 1, first: true,
		flushing: p.flushing, steered: p.steered,
	}
	p.room = v.bytesPerView(p)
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

// UpToDate reports whether the last step has told e's client of all that e sees.
func (v *Views) UpToDate(e *entity.Entity) bool {
	p := v.viewers.Of(e)
	return p.viewedAt == v.z.Step && !p.behind && p.searched
}
