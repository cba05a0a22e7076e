package recipes

import (
	"cmp"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// maxCount is how many times over one command crafts.
const maxCount = 100

// batch is a recipe, so many times over. A reload interrupts it, so the recipe is always the world's.
type batch struct {
	*content.Recipe
	count int
}

func (b batch) goods(shares []content.Share) []saved.Goods {
	all := saved.KitGoods(shares)
	for i := range all {
		all[i].Count *= int64(b.count)
	}
	return all
}

func (r *Rules) craft(by command.Request, c *proto.Command_Craft) zone.Refusal {
	b := batch{r.z.World.Recipes[c.Craft.GetRecipe()], int(cmp.Or(min(c.Craft.GetCount(), maxCount+1), 1))}
	switch {
	case b.Recipe == nil:
		return zone.Refuse(proto.Reason_UNKNOWN_RECIPE)
	case b.count > maxCount:
		return zone.Refuse(proto.Reason_INVALID)
	}
	if refused := r.check(by.Actor, b); refused != zone.Accepted {
		return refused
	}
	return r.activity.Begin(by.Actor, activity.Activity{
		Sort: proto.Activity_CRAFTING, Kind: b.Kind, Lasts: b.Time * time.Duration(b.count), Seq: by.Seq,
		Finish: func(e *entity.Entity) zone.Refusal { return r.finish(e, b) },
	})
}

// check returns the first thing that keeps e from a batch.
func (r *Rules) check(e *entity.Entity, b batch) zone.Refusal {
	if !Knows(e, b.Recipe) {
		return zone.Refuse(proto.Reason_UNKNOWN_RECIPE)
	}
	var tool, station zone.Refusal
	if b.Tool != "" {
		tool = r.items.ToolLasts(e, b.Tool, b.count)
	}
	if b.Station != "" && r.objects.Near(e, b.Station) == nil {
		station = zone.Refuse(proto.Reason_NO_STATION)
	}
	_, goods := e.Player.Bag.Exchanged(r.z.World, b.goods(b.Takes), b.goods(b.Makes))
	return cmp.Or(r.stats.Meets(e, &b.Requires), tool, station, zone.Refuse(goods))
}

// finish does a batch and runs its handlers, as one transaction.
func (r *Rules) finish(e *entity.Entity, b batch) zone.Refusal {
	if refused := r.check(e, b); refused != zone.Accepted {
		return refused
	}
	made, craft := r.products(e, b), event.Craft{ID: e.ID, Recipe: b.Kind, Count: b.count}
	crafted := &proto.Crafted{Recipe: b.Kind}
	for _, goods := range made {
		crafted.Made = append(crafted.Made, items.GoodsMessage(goods))
		if goods.Instance != nil {
			craft.Instances = append(craft.Instances, goods.Instance.ID)
		}
	}
	_, refused := dispatch.RequestAfter(r.z.Handlers, func(*event.Craft) zone.Refusal {
		maker := r.z.Entities.Of(e.Body) // which logs it for a rollback
		refused := r.items.Exchange(maker, b.goods(b.Takes), made, "craft")
		if refused == zone.Accepted && b.Tool != "" {
			r.items.WearTool(maker, b.Tool, b.count)
		}
		return refused
	}, craft)
	if refused != zone.Accepted {
		return refused
	}
	r.z.Views.Tell(e, &proto.Event{What: &proto.Event_Crafted{Crafted: crafted}})
	if b.Experience > 0 {
		r.stats.Reward(e, b.Experience*b.count)
	}
	return zone.Accepted
}

// products returns what a batch makes. Each item that does not stack is an instance, with its maker and a quality.
func (r *Rules) products(e *entity.Entity, b batch) (made []saved.Goods) {
	for _, goods := range b.goods(b.Makes) {
		item := r.z.World.Item(goods.Item)
		if item == nil || item.Stack > 1 {
			made = append(made, goods)
			continue
		}
		for range goods.Count { // they fit in the bag, so they are few
			instance, quality := r.items.NewInstance(item), r.rollQuality(e, b.Qualities)
			instance.Maker, instance.Quality, instance.Factor = e.Name, quality.Name, quality.Factor
			made = append(made, saved.Goods{Item: goods.Item, Count: 1, Instance: instance})
		}
	}
	return made
}

// rollQuality picks one by weight, of those whose requirements e meets. It returns the zero value if there is none.
func (r *Rules) rollQuality(e *entity.Entity, qualities []content.Quality) (picked content.Quality) {
	total := 0.0
	for _, q := range qualities {
		if r.stats.Meets(e, &q.Requires) == zone.Accepted {
			total += q.Weight
			if r.z.Random.Float64() < q.Weight/total {
				picked = q
			}
		}
	}
	return picked
}
