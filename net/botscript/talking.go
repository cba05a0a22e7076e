package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
)

// conversation is what a bot needs to take up a dialogue again, since a handoff, a death or a lost link ends it.
type conversation struct {
	npc string // its name, or "" if the conversation is over
	// asked is the choice that led to the offer of a quest, which is safe to take twice.
	asked string
}

func isNPC(e *client.Entity) bool { return e.Kind == proto.Kind_NPC }

func talk(c *call) (any, reason) {
	t := c.target(1, isNPC)
	c.talk = conversation{}
	why := c.persist(func() reason { return c.talk.greet(c, &t) })
	return c.page(), why
}

// greet walks up to an NPC, and opens a dialogue.
func (v *conversation) greet(c *call, t *target) reason {
	npc, why := t.reach(nearRange)
	if why != done {
		return why
	}
	name := npc.Name
	why = retryOn(repeatable(c.do(client.Talk(npc.ID))), proto.Reason_OUT_OF_RANGE)
	if why != done {
		return why
	}
	if c.view().Dialogue == nil { // a handoff came right after the answer
		return cutShort
	}
	v.npc = name
	return done
}

// resume opens the dialogue again if something other than a choice has ended it.
func (v *conversation) resume(c *call) reason {
	switch {
	case c.view().Dialogue != nil:
		return done
	case v.npc == "":
		return refusal(proto.Reason_NOT_TALKING)
	}
	if why := v.greet(c, &target{call: c, name: v.npc, kind: -1, fits: isNPC}); why != done {
		return why
	}
	d := c.view().Dialogue
	at := slices.IndexFunc(d.Choices, func(o *proto.Choice) bool {
		return o.Effect == proto.Choice_ASK && o.Text == v.asked
	})
	if at < 0 {
		return done
	}
	why := repeatable(c.do(client.Choose(d, at)))
	if why == done && c.view().Dialogue == nil {
		return cutShort
	}
	return why
}

// page returns the open dialogue, or an empty one.
func (c *call) page() luatask.Table {
	d, choices := c.view().Dialogue, []any{}
	for _, choice := range d.GetChoices() {
		choices = append(choices, choice.Text)
	}
	return luatask.Table{
		"says", d.GetText(), "choices", choices, "sells", prices(d.GetSells()), "buys", prices(d.GetBuys()),
	}
}

func prices(wares []*proto.Ware) (all luatask.Table) {
	for _, w := range wares {
		all = append(all, w.Item.GetItem(), float64(w.Price))
	}
	return all
}

func choose(c *call) (any, reason) {
	number, text := 0, ""
	if c.args.IsNumber(1) {
		number = int(c.args.Whole(1, 1, 1000))
	} else {
		text = c.args.Text(1, 1000)
	}
	why := c.persist(func() reason {
		if why := c.talk.resume(c); why != done {
			return why
		}
		d, at := c.view().Dialogue, number-1
		if text != "" {
			at = findChoice(d.Choices, text)
		}
		if at < 0 || at >= len(d.Choices) {
			return noSuchChoice
		}
		return c.talk.choose(c, d, at)
	})
	return c.page(), why
}

// findChoice returns the index of the choice that has a text, or else of the first that has it as a part, or -1.
func findChoice(choices []*proto.Choice, text string) int {
	if at := slices.IndexFunc(choices, func(o *proto.Choice) bool { return strings.EqualFold(o.Text, text) }); at >= 0 {
		return at
	}
	return slices.IndexFunc(choices, func(o *proto.Choice) bool { return containsFold(o.Text, text) })
}

func (v *conversation) choose(c *call, d *proto.Dialogue, at int) reason {
	choice, arrivals := d.Choices[at], c.inbox.arrivals
	why := c.do(client.Choose(d, at))
	if choice.Effect == proto.Choice_ASK {
		why = repeatable(why)
	}
	if why != done {
		return why
	}
	v.asked = ""
	if choice.Effect == proto.Choice_ASK {
		v.asked = choice.Text
	}
	if c.view().Dialogue == nil && c.inbox.arrivals == arrivals {
		*v = conversation{}
	}
	return done
}

func buy(goods *proto.Goods) *proto.Command { return client.Buy(goods.Item, goods.Count) }

func sell(goods *proto.Goods) *proto.Command {
	return &proto.Command{Action: &proto.Command_Sell{Sell: goods}}
}

// shopWith returns the action that buys or sells.
func shopWith(command func(*proto.Goods) *proto.Command) func(*call) (any, reason) {
	return func(c *call) (any, reason) {
		item, count := c.args.item(1), c.args.wholeOr(2, 1, 1)
		return true, c.persist(func() reason {
			if why := c.talk.resume(c); why != done {
				return why
			}
			return c.moveGoods(item, command(c.goods(item, count)))
		})
	}
}
