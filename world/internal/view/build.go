package view

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/wire"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Views are built in two stages. First the zone's goroutine decides whose turn it is, and has the features write what
// is private to each. Then the zone stands still while workers write what each viewer sees. A worker changes only
// itself and the viewers of its tasks, so the bytes do not depend on how many workers there are.

// Workers lends goroutines to a zone.
type Workers interface {
	// Size returns a number above that of every worker.
	Size() int
	// Run calls do once for each task, and returns when all are done. Calls for one worker do not overlap.
	Run(tasks int, do func(worker, task int))
}

const (
	turnsPerTask = 32
	// heavyViews is how many entities the viewers of a step must know between them to be worth waking a worker for.
	heavyViews = 40_000
)

// turn is one client's frames in one step.
type turn struct {
	entity *entity.Entity
	viewer *viewer
	// surroundings is false if it gets only its events, answers and sections.
	surroundings bool
	// urgent is set if its events cannot wait for a later view.
	urgent  bool
	arrival *proto.Arrival
	private private
	frames  []byte
}

// private is what features have added to views.
type private struct {
	leaves []uint64
	fields []byte
}

// Frame is where a feature adds to the view of one character's client.
type Frame struct {
	Entity *entity.Entity
	// First is set if the client has just arrived.
	First   bool
	private *private
}

// Add adds the fields of a view, such as its bag.
func (f Frame) Add(part *proto.View) { f.private.fields = wire.AppendPart(f.private.fields, part) }

// Enter adds something that has come into sight, and is not in the zone's table.
func (f Frame) Enter(e *proto.Entity) { f.private.fields = wire.AppendEnter(f.private.fields, e) }

// Leave takes back an Enter.
func (f Frame) Leave(id uint64) { f.private.leaves = append(f.private.leaves, id) }

// Build writes the frames of a step that covers this much time.
func (v *Views) Build(elapsed clock.Time) {
	v.actions.file(v.z)
	clear(v.turns)
	v.turns, v.private = v.turns[:0], private{v.private.leaves[:0], v.private.fields[:0]}
	known := 0
	for _, e := range v.takeTurns(elapsed) {
		p := v.viewers.Of(e)
		v.addTurn(e, p, true)
		known += len(p.known)
	}
	for _, e := range v.flushing {
		if p := v.viewers.Of(e); p.flushing {
			v.addTurn(e, p, p.first && !e.Gone)
		}
	}
	clear(v.flushing)
	v.flushing = v.flushing[:0]

	v.writeTurns(v.lender != nil && known >= heavyViews)
	for i := range v.turns {
		if t := &v.turns[i]; len(t.frames) > 0 {
			frames := zoneio.Frames{Character: t.entity.Player.ID, Data: t.frames, Answered: t.viewer.ack}
			v.z.Out.Frames = append(v.z.Out.Frames, frames)
		}
	}
}

// addTurn does the part of a client's frames that needs the features.
func (v *Views) addTurn(e *entity.Entity, p *viewer, surroundings bool) {
	t := turn{entity: e, viewer: p, surroundings: surroundings, urgent: p.flushing || p.ack != p.sentAck}
	frame, before := Frame{e, p.first, &v.private}, v.private
	if p.first {
		t.arrival = v.arrival(e, p)
	}
	if surroundings {
		p.room = v.bytesPerView(p)
		v.Surroundings.Publish(frame)
		if e.Player.SelfChanged {
			e.Player.SelfChanged = false
			v.private.fields = wire.AppendSelf(v.private.fields, v.selfOf(e))
		}
	}
	for i := 0; p.sections != 0; i, p.sections = i+1, p.sections>>1 {
		if p.sections&1 != 0 {
			v.sections[i](frame)
		}
	}
	t.private = private{v.private.leaves[len(before.leaves):], v.private.fields[len(before.fields):]}
	v.turns, p.flushing = append(v.turns, t), false
}

func (v *Views) writeTurns(borrow bool) {
	for borrow && len(v.workers) < v.lender.Size() {
		v.workers = append(v.workers, v.newWorker())
	}
	for _, w := range v.workers {
		w.beginStep(degradations[v.level])
	}
	tasks := (len(v.turns) + turnsPerTask - 1) / turnsPerTask
	if borrow {
		v.lender.Run(tasks, v.runTask)
		return
	}
	for task := range tasks {
		v.writeTask(0, task)
	}
}

func (v *Views) writeTask(worker, task int) {
	for i := task * turnsPerTask; i < min((task+1)*turnsPerTask, len(v.turns)); i++ {
		v.workers[worker].write(&v.turns[i])
	}
}

func (v *Views) arrival(e *entity.Entity, p *viewer) *proto.Arrival {
	z := v.z
	return &proto.Arrival{
		Epoch: p.epoch, Self: uint64(e.ID), Map: z.Map.Name, MapHash: z.Map.Hash, Shard: uint32(z.Shard),
		Sight: uint32(z.Sight), Reach: uint32(geom.Units(z.World.Player.Reach)),
		CooldownMs: uint32(z.World.Player.Cooldown.Milliseconds()), Dungeon: z.Map.Private, Pvp: z.Map.PvP,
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
