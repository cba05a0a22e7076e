package world

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/script"
)

// conversation is a character's side of a dialogue. Nothing is promised by it: each
// answer is checked when it is given.
type conversation struct {
	with    EntityID
	number  uint32
	options []option
}

// option is what a choice of the latest dialogue does.
type option struct {
	content.Choice
	effect proto.Choice_Effect
	quest  string
}

func (z *Zone) post(npc *content.NPC, at Point) {
	const south = 2
	z.add(&entity{name: npc.Name, kind: proto.Kind_NPC, npc: npc, facing: south}, at)
}

// listener returns the NPC with an id, if e is near enough to deal with it.
func (z *Zone) listener(e *entity, id EntityID) (*entity, refusal) {
	npc := z.entities.get(id)
	switch {
	case npc == nil || npc.npc == nil || !z.sees(e, npc):
		return nil, refuse(proto.Reason_TARGET_GONE)
	case e.position.Distance(npc.position) > float64(units(content.TalkReach)):
		return nil, refuse(proto.Reason_OUT_OF_RANGE)
	}
	return npc, accepted
}

func (z *Zone) partnerInTalk(e *entity) (*entity, refusal) {
	if e.player.talk.with == 0 {
		return nil, refuse(proto.Reason_NOT_TALKING)
	}
	return z.listener(e, e.player.talk.with)
}

func (z *Zone) talk(e *entity, id EntityID) refusal {
	npc, refused := z.listener(e, id)
	if refused != accepted {
		return refused
	}
	z.halt(e)
	page, refused := z.scriptedPage(script.Talk, npc.npc.Kind, e, npc, npc.npc.Page)
	if refused == accepted {
		z.greet(e, npc, page)
	}
	return refused
}

// greet shows a page, with the quests that e can take up with an NPC before its own choices.
func (z *Zone) greet(e, npc *entity, page content.Page) {
	var options []option
	for t := range z.tasks(e) {
		if t.step.Talk == npc.npc.Kind && e.ready(t) && len(options) < maxTasks {
			options = append(options, option{content.Choice{Text: t.quest.Name}, proto.Choice_ADVANCE, t.Quest})
		}
	}
	for _, q := range e.offers(z.world, npc.npc.Kind) {
		options = append(options, option{content.Choice{Text: q.Name}, proto.Choice_ASK, q.Kind})
	}
	z.show(e, npc, page, options...)
}

func (z *Zone) show(e, npc *entity, page content.Page, options ...option) {
	for _, c := range page.Choices {
		if c.After == "" || e.player.Progress(c.After).Finished > 0 {
			options = append(options, option{Choice: c})
		}
	}
	talk := &e.player.talk
	*talk = conversation{npc.id, talk.number + 1, options}
	d := &proto.Dialogue{Npc: uint64(npc.id), Number: talk.number, Text: page.Says, Sells: z.wares(npc.npc.Sells), Buys: z.wares(npc.npc.Buys)}
	for _, o := range options {
		d.Choices = append(d.Choices, &proto.Choice{Text: o.Text, Effect: o.effect, Quest: o.quest})
	}
	z.tell(e, &proto.Event{What: &proto.Event_Dialogue{Dialogue: d}})
}

// endTalk ends e's conversation, if it has one.
func (z *Zone) endTalk(e *entity) {
	if talk := &e.player.talk; talk.with != 0 {
		*talk = conversation{number: talk.number + 1}
		z.tell(e, &proto.Event{What: &proto.Event_Dialogue{Dialogue: &proto.Dialogue{Number: talk.number}}})
	}
}

// reply takes one of the choices of the dialogue with a number.
func (z *Zone) reply(e *entity, number uint32, choice int) refusal {
	talk := &e.player.talk
	npc, refused := z.partnerInTalk(e)
	switch {
	case number != talk.number:
		return refuse(proto.Reason_NOT_TALKING)
	case refused != accepted:
		return refused
	case choice < 0 || choice >= len(talk.options):
		return refuse(proto.Reason_INVALID)
	case talk.options[choice].quest != "":
		return z.discuss(e, npc, talk.options[choice])
	}
	o := talk.options[choice]
	page := npc.npc.Pages[o.Page]
	if o.Event != "" {
		page, refused = z.scriptedPage(script.Choice, o.Event, e, npc, page)
	}
	switch {
	case refused != accepted:
	case page.Says == "" && len(page.Choices) == 0:
		z.endTalk(e)
	default:
		z.show(e, npc, page)
	}
	return refused
}

// discuss takes a choice that is about a quest.
func (z *Zone) discuss(e, npc *entity, o option) (refused refusal) {
	q := z.world.Quest(o.quest)
	t, underWay := z.task(e, o.quest)
	switch {
	case o.effect == proto.Choice_ASK:
		z.show(e, npc, content.Page{Says: cmp.Or(q.Offer, q.Steps[0].Text), Choices: []content.Choice{{Text: q.Decline}}},
			option{content.Choice{Text: q.Accept}, proto.Choice_ACCEPT, q.Kind})
	case o.effect == proto.Choice_ACCEPT:
		if refused = z.begin(e, q); refused == accepted {
			z.endTalk(e)
		}
	case !underWay || t.step.Talk != npc.npc.Kind:
		return refuse(proto.Reason_INVALID)
	default:
		says := t.step.Says
		if t.last() {
			says = cmp.Or(says, q.Thanks)
		}
		if refused = z.handIn(e, t); refused == accepted {
			z.greet(e, npc, content.Page{Says: cmp.Or(says, npc.npc.Says), Choices: npc.npc.Choices})
		}
	}
	return refused
}
