package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
)

const (
	// maxTargetedBy keeps Self within a frame.
	maxTargetedBy = 256
	// maxPending is the bytes of events beyond which a client is spared chatter, so that no
	// script can have it dropped as too slow.
	maxPending = 32 << 10
)

// viewer is what a character's client knows, and what it has yet to be told.
type viewer struct {
	epoch           uint64 // of its Arrival
	every, nextBeat int64  // it gets one view in so many beats, and is due at that one
	known           []sighting
	corpses         corpseView
	ack             uint32
	pending         []byte // encoded events and answers

	// The steps of its latest view, and of the latest that left nothing in sight unknown.
	viewedAt, caughtUpAt step
	skipped              int     // views since it last had one of all that it sees
	patience             float32 // of its next ration

	fresh                       bool // it has had no Arrival yet
	behind                      bool // its latest view had no room for something
	newSelf, newBag, newJournal bool
	newSkillbook, newVigour     bool
	bagChanged                  bool // and is not merely due again
	bagBefore                   Bag  // while bagChanged is set, what it had before this step
	urgent, steered             bool // in Zone.urgent; in round.steerers
}

// startView has e's client start again from nothing, in this step.
func (z *Zone) startView(e *entity, most Rate) {
	p, every := e.player, Rate(1)
	if most > 0 {
		every = (z.config.ViewRate + most - 1) / most
	}
	p.viewer = viewer{epoch: p.Epoch, every: int64(every), caughtUpAt: z.step, fresh: true, newSelf: true, newBag: true,
		bagChanged: p.bagChanged, bagBefore: p.bagBefore, urgent: p.urgent, steered: p.steered}
	p.talk = conversation{number: p.talk.number}
	z.changedJournal(e)
	z.repeatSkills(e)
	z.hurry(e)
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
	} else if !p.steered {
		p.steered, z.round.steerers = true, append(z.round.steerers, e.id)
	}
}

// tell sends an event to e's client alone.
func (z *Zone) tell(e *entity, event *proto.Event) {
	e.player.pending = wire.AppendEvent(e.player.pending, event)
	z.hurry(e)
}

// tellIfRoom is tell for what scripts send. It reports whether there was room.
func (z *Zone) tellIfRoom(e *entity, event *proto.Event) bool {
	room := len(e.player.pending) < maxPending
	if room {
		z.tell(e, event)
	}
	return room
}

// fail tells e's client that the command seq came to nothing.
func (z *Zone) fail(e *entity, seq uint32, reason proto.Reason) {
	z.tell(e, &proto.Event{What: &proto.Event_Failure{Failure: &proto.Failure{Seq: seq, Reason: reason}}})
}

// announce sends an event to everyone in sight of e, with their next view.
func (z *Zone) announce(e *entity, event *proto.Event) {
	encoded, speech := wire.AppendEvent(nil, event), event.GetSpeech() != nil
	for other := range z.interest.near(e.position, z.sight) {
		if other.player != nil && len(other.player.pending) < maxPending && (!speech || !other.ignores(e)) {
			other.player.pending = append(other.player.pending, encoded...)
		}
	}
}

// showHit announces a blow. An onlooker with half a view of events waiting is spared
// it, as the target's status says what came of it.
func (z *Zone) showHit(attacker EntityID, target *entity, damage int, skill string) {
	encoded := z.writer.Hit(uint64(attacker), uint64(target.id), uint32(damage), !target.alive(), skill)
	for other := range z.interest.near(target.position, z.sight) {
		if p := other.player; p != nil && (other.id == attacker || other == target || len(p.pending) < z.allowance(p)/2) {
			p.pending = append(p.pending, encoded...)
		}
	}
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
		if ack = p.ack; p.fresh || p.behind || z.interest.stirred(e.position, z.sight, p.viewedAt) {
			z.updateKnown(e)
		}
		z.updateCorpses(e)
		if p.viewedAt = z.step; p.newSelf {
			p.newSelf = false
			w.Self(z.self(e))
		}
	}
	if p.newBag { // in the step that saves it, so that the client knows the bag of every revision
		bag := noticeBag(p.Bag, z.world, p.Revision, p.bagChanged)
		if p.fresh && p.bagChanged {
			bag.Before = noticeBag(p.bagBefore, z.world, p.Revision-1, false)
		}
		w.Bag(bag)
		p.newBag, p.bagChanged, p.bagBefore = false, false, Bag{}
	}
	if p.newJournal {
		w.Journal(z.journal(e))
	}
	if p.newSkillbook {
		w.Skillbook(z.skillbook(e))
	}
	if p.newVigour {
		w.Vigour(z.vigour(e))
	}
	p.newJournal, p.newSkillbook, p.newVigour = false, false, false
	w.Fields(p.pending)
	p.pending, p.fresh, p.urgent = p.pending[:0], false, false
	if data := w.End(ack); len(data) > 0 {
		z.out.Frames = append(z.out.Frames, Frames{p.ID, data, p.ack})
	}
}

func (z *Zone) arrival(e *entity) *proto.Arrival {
	return &proto.Arrival{
		Epoch: e.player.epoch, Self: uint64(e.id), Map: z.area.Name, MapHash: z.area.Hash, Shard: uint32(z.config.Shard),
		Sight: uint32(z.sight), Reach: uint32(units(z.world.Player.Reach)), CooldownMs: uint32(e.stats.Cooldown.Milliseconds()),
		Dungeon: z.area.Private, Pvp: z.area.PvP,
	}
}

// self returns a message that is valid until the next call.
func (z *Zone) self(e *entity) *proto.Self {
	p, self := e.player, &z.drafts.self
	*self = proto.Self{Experience: uint64(p.Experience), Revision: p.Revision, DurableRevision: p.durable, Speed: uint32(units(e.stats.Speed)), TargetedBy: self.TargetedBy[:0]}
	if e.level < z.world.Player.MaxLevel {
		self.NextLevel = uint64(z.world.Player.ExperienceFor(e.level + 1))
	}
	if e.stats.Reach > z.world.Player.Reach {
		self.Reach = uint32(units(e.stats.Reach))
	}
	if !e.alive() {
		self.Death = z.deathNotice(e)
	}
	for _, id := range e.targetedBy[:min(len(e.targetedBy), maxTargetedBy)] {
		self.TargetedBy = append(self.TargetedBy, uint64(id))
	}
	return self
}
