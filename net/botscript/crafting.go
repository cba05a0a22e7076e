package botscript

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
)

func craft(c *call) (any, reason) {
	kind, count := c.args.Text(1, maxName), c.args.wholeOr(2, 1, 1)
	known := c.view().Recipes
	at := slices.IndexFunc(known, func(r *proto.Recipe) bool { return strings.EqualFold(r.Kind, kind) })
	if at < 0 {
		return nil, refusal(proto.Reason_UNKNOWN_RECIPE)
	}
	before := c.view().Bag.GetStacks()
	why := c.persist(func() reason { return c.craftOnce(known[at], uint32(count)) })
	made := []any{}
	for _, s := range c.view().Bag.GetStacks() {
		same := func(old *proto.Stack) bool { return old.Instance == s.Instance }
		if s.Instance != "" && !slices.ContainsFunc(before, same) {
			made = append(made, c.describeStack(s))
		}
	}
	return made, why
}

func (c *call) craftOnce(recipe *proto.Recipe, count uint32) reason {
	if recipe.Station != "" {
		station := target{call: c, name: recipe.Station, kind: -1, fits: c.mayGetTo}
		if _, why := station.reach(nearRange); why == notInSight {
			return refusal(proto.Reason_NO_STATION)
		} else if why != done {
			return why
		}
	}
	products := func() (n int64) {
		for _, product := range recipe.Makes {
			n += c.owned(product.Item)
		}
		return n
	}
	before := products()
	why := c.perform(client.Craft(recipe.Kind, count))
	if why == linkLost {
		// The character may still be at work. Once it has stopped, its bag shows whether it had finished.
		c.persist(func() reason { return repeatable(c.do(client.Cancel())) })
		if products() > before {
			return done
		}
	}
	if recipe.Station != "" {
		why = retryOn(why, proto.Reason_NO_STATION)
	}
	return repeatable(why)
}

func recipes(c *call) []any {
	amounts := func(ingredients []*proto.Ingredient) (all luatask.Table) {
		for _, i := range ingredients {
			all = append(all, i.Item, int(i.Count))
		}
		return all
	}
	all := luatask.Table{}
	c.args.Charge(len(c.view().Recipes))
	for _, r := range c.view().Recipes {
		t := luatask.Table{"name", r.Name, "takes", amounts(r.Takes), "makes", amounts(r.Makes)}
		all = append(all, r.Kind, withTexts(t, "station", r.Station, "tool", r.Tool.GetItem()))
	}
	return []any{all}
}
