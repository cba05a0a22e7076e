// Package gear is what fights do to the items that characters wear: they lose durability, and use up their ammo.
package gear

import (
	"slices"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/saved"
)

type gear struct {
	z     *rules.Zone
	items *items.Rules
	// wears and shoots are set if the world has any item with durability, or with ammo.
	wears, shoots bool
	// striker is whose plain blow is on its way. It pays once the damage is rolled, so that its last shot counts.
	striker *entity.Entity
}

// Register adds wear and ammo to a zone.
func Register(z *rules.Zone, stats *stats.Rules, fights *combat.Rules, items *items.Rules) {
	g := &gear{z: z, items: items}
	g.survey(nil)
	z.On.Reloading.Subscribe(g.survey)
	fights.Striking.Subscribe(func(e *entity.Entity) { g.striker = e })
	fights.Damaged.Subscribe(g.damaged)
	items.BagChanged.Subscribe(func(e *entity.Entity) {
		if g.shoots && slices.ContainsFunc(e.Player.Bag.Stacks, g.takesAmmo) {
			stats.Refresh(e)
		}
	})
}

func (g *gear) survey(*content.World) {
	g.wears = slices.ContainsFunc(g.z.World.Items, func(i *content.Item) bool { return i.Durability > 0 })
	g.shoots = slices.ContainsFunc(g.z.World.Items, func(i *content.Item) bool { return i.Ammo != "" })
}

// worn returns the kind of what is in a slot, if that is worn.
func (g *gear) worn(s saved.Stack) *content.Item {
	if !s.Worn {
		return nil
	}
	return g.z.World.Item(s.Item)
}

func (g *gear) takesAmmo(s saved.Stack) bool {
	item := g.worn(s)
	return item != nil && item.Ammo != ""
}

func (g *gear) damaged(d combat.Damage) {
	striker := g.striker
	g.striker = nil
	if !g.wears && !g.shoots {
		return
	}
	if striker != nil && striker == d.Attacker && striker.Player != nil {
		ammo := g.ammoOf(striker)
		g.wear(striker, content.OnBlows)
		g.items.Exchange(striker, ammo, nil, "ammo") // while saves are behind, shots are free
	}
	if d.Target.Player != nil && d.Attacker != nil && d.Attacker != d.Target && d.Amount > 0 {
		g.wear(d.Target, content.OnHits)
	}
}

// ammoOf returns one of each kind that e's blow uses up.
func (g *gear) ammoOf(e *entity.Entity) (ammo []saved.Goods) {
	for _, s := range e.Player.Bag.Stacks {
		if item := g.worn(s); item != nil && item.Ammo != "" && items.Works(e, s, item) {
			if one := (saved.Goods{Item: item.Ammo, Count: 1}); !slices.Contains(ammo, one) {
				ammo = append(ammo, one)
			}
		}
	}
	return ammo
}

// wear goes from the last slot to the first, as an item that breaks may leave the bag.
func (g *gear) wear(e *entity.Entity, cause string) {
	for at, s := range slices.Backward(e.Player.Bag.Stacks) {
		if item := g.worn(s); item != nil && item.WearsOn == cause && items.Works(e, s, item) {
			g.items.Wear(e, at, 1)
		}
	}
}
