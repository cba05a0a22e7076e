// Package traits is a character's classes, and the faction, look and shown data of any entity. It tells a client of
// its character's sheet.
package traits

import (
	"cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/view"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
)

// Rules is the traits in one zone.
type Rules struct {
	// ClassChanged comes when a character's classes have changed in the world.
	ClassChanged zone.Event[*entity.Entity]

	z     *rules.Zone
	stats *stats.Rules
	items *items.Rules
	sheet view.Section
}

// New adds traits to a zone.
func New(z *rules.Zone, stats *stats.Rules, items *items.Rules) *Rules {
	r := &Rules{z: z, stats: stats, items: items}
	r.sheet = z.Views.NewSection(r.writeSheet)
	command.Handle(z.Commands, r.choose, command.WhileAlive|command.MovesValue|command.Passive)
	stats.Computing.Subscribe(r.addClasses)
	stats.Changed.Subscribe(func(e *entity.Entity) {
		if e.Player != nil && z.World.Stats.AnyShown {
			r.sheet.Resend(e)
		}
	})
	z.On.Loading.Subscribe(r.dress)
	z.On.ClientAttached.Subscribe(r.resend)
	z.On.EntityReloaded.Subscribe(r.reload)
	return r
}

func hasSheet(w *content.World) bool { return w.Stats.AnyShown || len(w.Classes)+len(w.Factions) > 0 }

func (r *Rules) resend(e *entity.Entity) {
	if hasSheet(r.z.World) {
		r.sheet.Resend(e)
	}
}

func (r *Rules) reload(reload zone.EntityReload) {
	if e := reload.Entity; e.Player != nil {
		r.dress(e)
		if hasSheet(reload.From) {
			r.sheet.Resend(e) // even an empty one
		}
	}
}

// classesOf returns those of a character's classes that the world has.
func (r *Rules) classesOf(e *entity.Entity) (classes []*content.Class) {
	if e.Player == nil {
		return nil
	}
	for _, kind := range e.Player.Classes {
		if c := r.z.World.Classes[kind]; c != nil {
			classes = append(classes, c)
		}
	}
	return classes
}

func (r *Rules) addClasses(t *stats.Totals) {
	for _, c := range r.classesOf(t.Entity) {
		t.Apply(c.Modifiers)
		t.AddEach(c.PerLevel, t.Entity.Level-1)
	}
}

// choose takes a class for a choice that is still open, with its kit.
func (r *Rules) choose(by command.Request, c *proto.Command_ChooseClass) zone.Refusal {
	e, class := by.Actor, r.z.World.Classes[c.ChooseClass]
	switch {
	case class == nil:
		return zone.Refuse(proto.Reason_INVALID)
	case r.z.World.Answered(class.Choice, e.Player.Classes):
		return zone.Refuse(proto.Reason_ALREADY_CHOSEN)
	case e.Player.Edition > r.z.World.Edition(): // it may have chosen under a name that this node has yet to load
		return zone.Refuse(proto.Reason_BUSY)
	}
	refused := r.items.Exchange(e, nil, saved.KitGoods(class.Kit), "class")
	if refused == zone.Accepted {
		r.SetClass(e, class)
	}
	return refused
}

// SetClass gives a character a class in place of any for the same choice, without its kit.
func (r *Rules) SetClass(e *entity.Entity, class *content.Class) {
	unhurt := e.Health == e.Stats.Health
	e.Player.Classes = saved.WithClass(r.z.World, e.Player.Classes, class)
	r.stats.Refresh(e)
	if unhurt {
		r.stats.SetHealth(e, e.Stats.Health)
	}
	r.save(e)
	r.ClassChanged.Publish(e)
	dispatch.Notify(r.z.Handlers, event.Class{ID: e.ID, Class: class.Kind})
}

// SetFaction puts a character or a mob in a faction, or with "" back in its usual one.
func (r *Rules) SetFaction(e *entity.Entity, kind string) {
	if e.Player != nil {
		e.Player.Faction = kind
		r.save(e)
		return
	}
	r.change(e, func(a *entity.Appearance) { a.Faction = r.z.World.Factions[cmp.Or(kind, e.Mob.Faction)] })
}

// SetLook gives any entity a look, or with "" its usual one.
func (r *Rules) SetLook(e *entity.Entity, look string) {
	if e.Player != nil {
		e.Player.Look = look
		r.save(e)
		return
	}
	r.change(e, func(a *entity.Appearance) { a.Look = look })
}

// SetShown gives any entity some JSON that all who see it are told, or with "" none.
func (r *Rules) SetShown(e *entity.Entity, shown string) {
	if e.Player != nil {
		e.Player.Shown = shown
		r.save(e)
		return
	}
	r.change(e, func(a *entity.Appearance) { a.Shown = shown })
}

func (r *Rules) change(e *entity.Entity, edit func(*entity.Appearance)) {
	appearance := e.Appearance
	edit(&appearance)
	r.z.SetAppearance(e, appearance)
	if e.Owner != 0 {
		r.z.Saves.ThisStep(r.z.Master(e))
	}
}

func (r *Rules) save(e *entity.Entity) {
	r.dress(e)
	r.z.Saves.ThisStep(e)
}

// dress gives a character the appearance that follows from its save. Of two classes, the first by choice counts.
func (r *Rules) dress(e *entity.Entity) {
	w, p, a := r.z.World, e.Player, e.Appearance
	a.Look, a.Shown, a.Faction = p.Look, p.Shown, w.Factions[p.Faction]
	for _, c := range r.classesOf(e) {
		a.Look, a.Faction = cmp.Or(a.Look, c.Look), cmp.Or(a.Faction, w.Factions[c.Faction])
	}
	a.Faction = cmp.Or(a.Faction, w.Factions[w.Player.Faction])
	r.z.SetAppearance(e, a)
	r.resend(e)
}

func (r *Rules) writeSheet(f view.Frame) {
	e, w := f.Entity, r.z.World
	sheet := &proto.Sheet{Offers: w.ClassOffers(e.Player.Classes)}
	for id, s := range w.Stats.All {
		if s.Shown {
			value := r.stats.Value(e, content.StatID(id))
			sheet.Stats = append(sheet.Stats, &proto.Stat{Kind: s.Kind, Name: s.Name, Value: value})
		}
	}
	for _, c := range r.classesOf(e) {
		sheet.Classes = append(sheet.Classes, c.Message())
	}
	if e.Faction != nil {
		sheet.Enemies = e.Faction.Enemies
	}
	f.Add(&proto.View{Sheet: sheet})
}
