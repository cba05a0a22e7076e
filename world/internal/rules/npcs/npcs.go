// Package npcs stands a zone's NPCs at their posts, and runs their dialogues and shops.
package npcs

import (
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/nav"
)

type npcs struct {
	z             *rules.Zone
	items         *items.Rules
	quests        *quests.Rules
	conversations *entity.Component[conversation]
	// posts has the NPCs of each cell, during a reload.
	posts map[nav.Cell][]*content.NPC
}

// Register adds NPCs to a zone.
func Register(z *rules.Zone, items *items.Rules, quests *quests.Rules) {
	n := &npcs{z: z, items: items, quests: quests, conversations: entity.NewComponent[conversation](z.Entities)}
	command.Handle(z.Commands, n.talk, command.WhileAlive)
	command.Handle(z.Commands, n.choose, command.WhileAlive)
	command.Handle(z.Commands, n.buy, command.WhileAlive)
	command.Handle(z.Commands, n.sell, command.WhileAlive)
	z.On.Started.Subscribe(func(struct{}) {
		for _, post := range z.Map.Posts {
			n.add(post.NPC, geom.Centre(post.Cell))
		}
	})
	z.On.LifeChanged.Subscribe(n.endConversation)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if c := n.conversations.Find(e.Body); c != nil {
			*c = conversation{number: c.number}
		}
	})
	z.On.Reloading.Subscribe(n.listPosts)
	z.On.EntityReloaded.Subscribe(n.reload)
	z.On.Reloaded.Subscribe(func(*content.World) { n.posts = nil })
}

func (n *npcs) add(npc *content.NPC, at geom.Point) {
	const south = 2
	n.z.Add(&entity.Entity{Name: npc.Name, Kind: proto.Kind_NPC, NPC: npc, Facing: south}, at)
}

func (n *npcs) listPosts(*content.World) {
	n.posts = map[nav.Cell][]*content.NPC{}
	for _, post := range n.z.Map.Posts {
		n.posts[post.Cell] = append(n.posts[post.Cell], post.NPC)
	}
}

func (n *npcs) reload(reload zone.EntityReload) {
	e := reload.Entity
	n.endConversation(e) // its prices may have changed
	if e.NPC == nil {
		return
	}
	here := n.posts[e.Position.Cell()]
	at := slices.IndexFunc(here, func(npc *content.NPC) bool { return npc.Kind == e.NPC.Kind })
	switch {
	case at < 0:
	case here[at].Name != e.NPC.Name || here[at].Look != e.NPC.Look: // clients are told those once
		n.z.Remove(e)
		n.add(here[at], e.Position)
	default:
		e.NPC = here[at]
	}
}

// inReach returns the NPC with an id, if e is near enough to deal with it.
func (n *npcs) inReach(e *entity.Entity, id entity.ID) (*entity.Entity, zone.Refusal) {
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
func (n *npcs) partner(e *entity.Entity) (*entity.Entity, zone.Refusal) {
	if with := n.conversations.Of(e).with; with != 0 {
		return n.inReach(e, with)
	}
	return nil, zone.Refuse(proto.Reason_NOT_TALKING)
}
