package npcs

import (
	"cmp"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// conversation is a character's side of a dialogue. It promises nothing: each answer is checked when it is given.
type conversation struct {
	with    entity.ID
	number  uint32
	options []option
}

// option is what a choice of the latest dialogue does.
type option struct {
	content.Choice
	effect proto.Choice_Effect
	quest  string
}

func (n *Rules) talk(by command.Request, c *proto.Command_Talk) zone.Refusal {
	e := by.Actor
	npc, refused := n.inReach(e, entity.ID(c.Talk))
	if refused != zone.Accepted {
		return refused
	}
	talk, refused := dispatch.Request(n.z.Handlers, talkEvent(e, npc, npc.NPC.Page))
	if refused == zone.Accepted {
		n.z.Movement.Halt(e)
		n.greet(e, npc, talk.Page)
		n.z.On.Visited.Publish(zone.Visit{Visitor: e, Host: npc})
	}
	return refused
}

// talkEvent has a copy of the page, which all shards share.
func talkEvent(e, npc *entity.Entity, page content.Page) event.Talk {
	page.Choices = slices.Clone(page.Choices)
	return event.Talk{ID: e.ID, NPC: npc.ID, Kind: npc.NPC.Kind, Page: page}
}

// greet shows a page, with the quests that e can take up with an NPC before its own choices.
func (n *Rules) greet(e, npc *entity.Entity, page content.Page) {
	var options []option
	for t := range n.quests.Tasks(e) {
		if t.Step.Talk == npc.NPC.Kind && t.Ready(e) && len(options) < quests.MaxActive {
			options = append(options, option{content.Choice{Text: t.Quest.Name}, proto.Choice_ADVANCE, t.Quest.Kind})
		}
	}
	for _, q := range n.quests.Offers(e, npc.NPC.Kind) {
		options = append(options, option{content.Choice{Text: q.Name}, proto.Choice_ASK, q.Kind})
	}
	n.show(e, npc, page, options...)
}

func (n *Rules) show(e, npc *entity.Entity, page content.Page, options ...option) {
	for _, choice := range page.Choices {
		if choice.After == "" || e.Player.Progress(choice.After).Finished > 0 {
			options = append(options, option{Choice: choice})
		}
	}
	c := n.conversations.Of(e)
	*c = conversation{npc.ID, c.number + 1, options}
	n.attend(npc, e)
	d := &proto.Dialogue{
		Npc: uint64(npc.ID), Number: c.number, Text: page.Says,
		Sells: n.wares(npc.NPC.Sells), Buys: n.wares(npc.NPC.Buys),
	}
	for _, o := range options {
		d.Choices = append(d.Choices, &proto.Choice{Text: o.Text, Effect: o.effect, Quest: o.quest})
	}
	n.z.Views.Tell(e, &proto.Event{What: &proto.Event_Dialogue{Dialogue: d}})
}

// endConversation ends e's, if it has one.
func (n *Rules) endConversation(e *entity.Entity) {
	if c := n.conversations.Find(e.Body); c != nil && c.with != 0 {
		*c = conversation{number: c.number + 1}
		n.z.Views.Tell(e, &proto.Event{What: &proto.Event_Dialogue{Dialogue: &proto.Dialogue{Number: c.number}}})
	}
}

// choose takes one of the choices of the latest dialogue.
func (n *Rules) choose(by command.Request, c *proto.Command_Choose) zone.Refusal {
	e, current := by.Actor, n.conversations.Of(by.Actor)
	npc, refused := n.partner(e)
	switch {
	case c.Choose.Dialogue != current.number:
		return zone.Refuse(proto.Reason_NOT_TALKING)
	case refused != zone.Accepted:
		return refused
	case c.Choose.Choice >= uint32(len(current.options)):
		return zone.Refuse(proto.Reason_INVALID)
	}
	o := current.options[c.Choose.Choice]
	if o.quest != "" {
		return n.discuss(e, npc, o)
	}
	choice := event.Choice{Talk: talkEvent(e, npc, npc.NPC.Pages[o.Page]), Name: o.Event}
	if o.Event != "" {
		choice, refused = dispatch.Request(n.z.Handlers, choice)
	}
	switch page := choice.Page; {
	case refused != zone.Accepted:
	case page.Says == "" && len(page.Choices) == 0:
		n.endConversation(e)
	default:
		n.show(e, npc, page)
	}
	return refused
}

// discuss takes a choice that is about a quest.
func (n *Rules) discuss(e, npc *entity.Entity, o option) (refused zone.Refusal) {
	q := n.z.World.Quest(o.quest)
	t, underWay := n.quests.Task(e, o.quest)
	switch {
	case o.effect == proto.Choice_ASK:
		page := content.Page{Says: cmp.Or(q.Offer, q.Steps[0].Text), Choices: []content.Choice{{Text: q.Decline}}}
		n.show(e, npc, page, option{content.Choice{Text: q.Accept}, proto.Choice_ACCEPT, q.Kind})
	case o.effect == proto.Choice_ACCEPT:
		refused = n.quests.Begin(e, q)
		if refused == zone.Accepted {
			n.endConversation(e)
		}
	case !underWay || t.Step.Talk != npc.NPC.Kind:
		return zone.Refuse(proto.Reason_INVALID)
	default:
		says := t.Step.Says
		if t.Last() {
			says = cmp.Or(says, q.Thanks)
		}
		refused = n.quests.HandIn(e, t)
		if refused == zone.Accepted {
			n.greet(e, npc, content.Page{Says: cmp.Or(says, npc.NPC.Says), Choices: npc.NPC.Choices})
		}
	}
	return refused
}
