// Package npcs stands a zone's NPCs at their posts, walks them, and runs their dialogues and shops.
package npcs

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// Rules is the NPCs of one zone.
type Rules struct {
	z             *rules.Zone
	items         *items.Rules
	quests        *quests.Rules
	conversations *entity.Component[conversation]
	minds         *entity.Component[mind]
	// think is when each NPC next decides where to walk. One that stays where it is has no timer.
	think *entity.Timer
}

// New adds NPCs to a zone.
func New(z *rules.Zone, items *items.Rules, quests *quests.Rules) *Rules {
	n := &Rules{
		z: z, items: items, quests: quests, conversations: entity.NewComponent[conversation](z.Entities),
		minds: entity.NewComponent[mind](z.Entities),
	}
	n.think = entity.NewTimer(z.Entities, n.act)
	command.Handle(z.Commands, n.talk, command.WhileAlive)
	command.Handle(z.Commands, n.choose, command.WhileAlive)
	command.Handle(z.Commands, n.buy, command.WhileAlive)
	command.Handle(z.Commands, n.sell, command.WhileAlive)
	z.On.Started.Subscribe(func(struct{}) {
		for i, post := range z.Map.Posts {
			n.add(mind{post: i}, geom.Centre(post.Cell))
		}
	})
	z.On.LifeChanged.Subscribe(n.endConversation)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if c := n.conversations.Find(e.Body); c != nil {
			*c = conversation{number: c.number}
		}
	})
	z.On.EntityReloaded.Subscribe(n.reload)
	return n
}

func (n *Rules) add(m mind, at geom.Point) {
	const south = 2
	npc := n.z.Map.Posts[m.post].NPC
	e := n.z.Add(&entity.Entity{Name: npc.Name, Kind: proto.Kind_NPC, NPC: npc, Facing: south}, at)
	*n.minds.Of(e) = m
	n.wake(e)
}

// PostOf returns where and how an NPC was placed.
func (n *Rules) PostOf(e *entity.Entity) *content.Post { return &n.z.Map.Posts[n.minds.Of(e).post] }

// reload relies on the map's layout being the same, and so the order of its posts.
func (n *Rules) reload(reload zone.EntityReload) {
	e := reload.Entity
	n.endConversation(e) // its prices may have changed
	if e.NPC == nil {
		return
	}
	if npc := n.PostOf(e).NPC; npc.Name == e.NPC.Name && npc.Look == e.NPC.Look {
		e.NPC = npc
		n.wake(e)
		return
	}
	n.z.Remove(e) // clients are told those two once
	n.add(*n.minds.Of(e), e.Position)
}

// inReach returns the NPC with an id, if e is near enough to deal with it.
func (n *Rules) inReach(e *entity.Entity, id entity.ID) (*entity.Entity, zone.Refusal) {
	npc := n.z.Seen(e, id)
	switch {
	case npc == nil || npc.NPC == nil:
		return nil, zone.Refuse(proto.Reason_TARGET_GONE)
	case !e.Position.Within(content.TalkReach, npc.Position):
		return nil, zone.Refuse(proto.Reason_OUT_OF_RANGE)
	}
	return npc, zone.Accepted
}

// partner returns the NPC that e talks with.
func (n *Rules) partner(e *entity.Entity) (*entity.Entity, zone.Refusal) {
	if with := n.conversations.Of(e).with; with != 0 {
		return n.inReach(e, with)
	}
	return nil, zone.Refuse(proto.Reason_NOT_TALKING)
}
