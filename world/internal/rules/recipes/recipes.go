// Package recipes is crafting. Nothing is taken until a recipe is finished, when it is all checked again and done in
// one step. So an interruption, a logout or a crash costs only the time.
package recipes

import (
	"maps"
	"slices"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/activity"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/objects"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Rules is the recipes of one zone.
type Rules struct {
	z        *rules.Zone
	stats    *stats.Rules
	items    *items.Rules
	activity *activity.Rules
	objects  *objects.Rules
	section  view.Section
}

// New adds recipes to a zone.
func New(
	z *rules.Zone, stats *stats.Rules, items *items.Rules, activity *activity.Rules, objects *objects.Rules,
) *Rules {
	r := &Rules{z: z, stats: stats, items: items, activity: activity, objects: objects}
	r.section = z.Views.NewSection(r.write)
	command.Handle(z.Commands, r.craft, command.WhileAlive|command.MovesValue)
	z.On.ClientAttached.Subscribe(func(e *entity.Entity) {
		if len(z.World.Recipes) > 0 {
			r.resend(e)
		}
	})
	z.On.EntityReloaded.Subscribe(func(reload zone.EntityReload) {
		if reload.Entity.Player != nil && len(z.World.Recipes)+len(reload.From.Recipes) > 0 {
			r.resend(reload.Entity)
		}
	})
	return r
}

// Knows reports whether e may craft by a recipe, once it meets what that asks for.
func Knows(e *entity.Entity, recipe *content.Recipe) bool {
	return !recipe.MustLearn || slices.Contains(e.Player.Recipes, recipe.Kind)
}

// SetLearnt has e learn or forget a recipe.
func (r *Rules) SetLearnt(e *entity.Entity, recipe *content.Recipe, learnt bool) {
	kinds := slices.DeleteFunc(slices.Clone(e.Player.Recipes), func(kind string) bool { return kind == recipe.Kind })
	if learnt {
		kinds = append(kinds, recipe.Kind)
	}
	if len(kinds) != len(e.Player.Recipes) {
		slices.Sort(kinds)
		e.Player.Recipes = kinds
		r.z.Saves.ThisStep(e)
		r.resend(e)
		r.z.Views.Flush(e)
	}
}

func (r *Rules) known(e *entity.Entity) (all []*content.Recipe) {
	for _, kind := range slices.Sorted(maps.Keys(r.z.World.Recipes)) {
		if recipe := r.z.World.Recipes[kind]; Knows(e, recipe) {
			all = append(all, recipe)
		}
	}
	return all
}

func (r *Rules) resend(e *entity.Entity) {
	for _, recipe := range r.known(e) {
		r.items.Describe(e, saved.KitGoods(recipe.Makes)...)
	}
	r.section.Resend(e)
}

// write sends the list in parts that each fit in a frame.
func (r *Rules) write(f view.Frame) {
	const partSize = proto.MaxServerFrame / 2
	part, size := &proto.Recipes{First: true}, 0
	for _, recipe := range r.known(f.Entity) {
		m := recipe.Message(r.z.World)
		size += protobuf.Size(m)
		if size > partSize {
			f.Add(&proto.View{Recipes: part})
			part, size = new(proto.Recipes), protobuf.Size(m)
		}
		part.Recipes = append(part.Recipes, m)
	}
	f.Add(&proto.View{Recipes: part})
}
