package world

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
)

const (
	// maxEnters paces a fresh view of a crowd: the rest enter in later views.
	maxEnters = 200
	// maxTargetedBy keeps Self within a frame.
	maxTargetedBy = 256
)

// viewer is what a character's client knows, and what it has yet to be told.
type viewer struct {
	epoch   uint64 // of its Arrival
	known   []EntityID
	corpses corpseView
	ack     uint32
	pending []byte // encoded events and answers

	fresh           bool // it has had no Arrival yet
	behind          bool // more is in sight than it knows
	newSelf, newBag bool
	urgent          bool // in Zone.urgent
}

// startView has e's client start again from nothing, in this step.
func (z *Zone) startView(e *entity) {
	z.endView(e)
	p := e.player
	p.viewer = viewer{epoch: p.Epoch, fresh: true, newSelf: true, newBag: true, urgent: p.urgent}
	z.hurry(e)
}

func (z *Zone) endView(e *entity) {
	for _, id := range e.player.known {
		z.unwatch(z.entities.get(id))
	}
	e.player.known = nil
}

func (z *Zone) changedSelf(e *entity) {
	if e.player != nil {
		e.player.newSelf = true
	}
}

// hurry sends e's client its events and answers in this step, view or no view.
func (z *Zone) hurry(e *entity) {
	if !e.player.urgent {
		e.player.urgent = true
		z.urgent = append(z.urgent, e)
	}
}

func (z *Zone) answer(e *entity, c *Command, r refusal) {
	p := e.player
	p.ack, p.pending = c.Seq, wire.AppendAnswer(p.pending, c.Seq, r.reason, uint32(r.wait))
	// Steering is most of all commands. Its answer waits for the view that shows
	// its effect, which saves a write.
	if c.Action != Steer || r != accepted {
		z.hurry(e)
	}
}

// tell sends an event to e's client alone.
func (z *Zone) tell(e *entity, event *proto.Event) {
	e.player.pending = wire.AppendEvent(e.player.pending, event)
	z.hurry(e)
}

// fail tells e's client that the command seq came to nothing.
func (z *Zone) fail(e *entity, seq uint32, reason proto.Reason) {
	z.tell(e, &proto.Event{What: &proto.Event_Failure{Failure: &proto.Failure{Seq: seq, Reason: reason}}})
}

// announce sends an event to everyone in sight of e, with their next view.
func (z *Zone) announce(e *entity, event *proto.Event) {
	encoded := wire.AppendEvent(nil, event)
	for other := range z.interest.near(e.position, z.sight) {
		if other.player != nil {
			other.player.pending = append(other.player.pending, encoded...)
		}
	}
}

func (z *Zone) buildViews() {
	if beat := z.config.ViewRate.Beat(z.now); beat > z.lastView {
		z.lastView = beat
		z.buildRound()
	}
	for _, e := range z.urgent {
		if e.player.urgent {
			z.send(e, e.player.fresh && !e.gone)
		}
	}
	z.urgent = emptied(z.urgent)
}

// buildRound gives everyone a view.
func (z *Zone) buildRound() {
	for _, id := range z.viewers {
		z.dropUnseenTarget(z.entities.get(id))
	}
	z.encodeChanges()
	for _, id := range z.viewers {
		z.send(z.entities.get(id), true)
	}
	z.forgetChanges()
}

// send writes the step's frames for e's client, with or without its surroundings.
func (z *Zone) send(e *entity, surroundings bool) {
	p, w := e.player, &z.writer
	w.Begin(p.epoch, uint64(z.now))
	if p.fresh {
		w.Arrival(z.arrival(e))
	}
	ack := uint32(0)
	if surroundings {
		if ack = p.ack; p.fresh || p.behind || z.interest.stirred(e.position, z.sight) {
			z.updateKnown(e)
			z.addEnters(e)
		}
		z.updateCorpses(e)
		if p.newSelf {
			p.newSelf = false
			w.Self(z.self(e))
		}
	}
	if p.newBag { // in the step that saves it, so that the client knows the bag of every revision
		p.newBag = false
		w.Field(wire.AppendBag(nil, p.Bag.notice(z.world, p.Revision)))
	}
	w.Fields(p.pending)
	p.pending, p.fresh, p.urgent = p.pending[:0], false, false
	if data := w.End(ack); len(data) > 0 {
		z.out.Frames = append(z.out.Frames, Frames{p.ID, data, p.ack})
	}
}

// updateKnown writes what became of the entities that e's client knows, and
// marks those that it still sees.
func (z *Zone) updateKnown(e *entity) {
	z.mark++
	e.player.known = slices.DeleteFunc(e.player.known, func(id EntityID) bool {
		other := z.entities.get(id)
		if other == nil || !z.sees(e, other) {
			z.writer.Leave(uint64(id))
			z.unwatch(other)
			return true
		}
		other.mark = z.mark
		if other.newMotion {
			z.writer.Move(&other.encodedMotion)
		}
		if other.newStatus {
			z.writer.Field(other.encodedStatus)
		}
		return false
	})
}

// addEnters writes the unmarked entities that e sees, itself first.
func (z *Zone) addEnters(e *entity) {
	p := e.player
	limit := len(p.known) + maxEnters
	enter := func(other *entity) {
		other.mark = z.mark
		p.known = append(p.known, other.id)
		z.writer.Field(z.whole(other))
		z.watch(other)
	}
	if p.behind = false; e.mark != z.mark {
		enter(e)
	}
	for other := range z.interest.near(e.position, z.sight) {
		if other.mark == z.mark || !z.sees(e, other) {
			continue
		}
		if p.behind = len(p.known) == limit; p.behind {
			return
		}
		enter(other)
	}
}

func (z *Zone) arrival(e *entity) *proto.Arrival {
	return &proto.Arrival{
		Epoch: e.player.epoch, Self: uint64(e.id), Map: z.area.Name, MapHash: z.area.Hash, Shard: uint32(z.config.Shard),
		Sight: uint32(z.sight), Reach: uint32(units(e.stats.Reach)), CooldownMs: uint32(e.stats.Cooldown.Milliseconds()),
	}
}

func (z *Zone) self(e *entity) *proto.Self {
	p := e.player
	self := &proto.Self{Experience: uint64(p.Experience), Revision: p.Revision, DurableRevision: p.durable}
	if e.level < z.world.Player.MaxLevel {
		self.NextLevel = uint64(z.experienceFor(e.level + 1))
	}
	if !e.alive() {
		self.Death = z.deathNotice(e)
	}
	for _, id := range e.targetedBy[:min(len(e.targetedBy), maxTargetedBy)] {
		self.TargetedBy = append(self.TargetedBy, uint64(id))
	}
	return self
}
