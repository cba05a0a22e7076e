// Package edits has a zone and its characters follow edits of the world.
//
// A character catches up when it enters a zone, and when its zone is reloaded. So it makes no difference how many
// edits it has missed, and the ledger and the bag change in one commit, as always.
package edits

import (
	"fmt"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/quests"
	"github.com/tickhold/tickhold/world/internal/rules/stats"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is the edits in one zone.
type Rules struct {
	z      *rules.Zone
	stats  *stats.Rules
	travel *travel.Rules
	items  *items.Rules
	quests *quests.Rules
}

// New adds reloading to a zone.
func New(z *rules.Zone, stats *stats.Rules, travel *travel.Rules, items *items.Rules, quests *quests.Rules) *Rules {
	r := &Rules{z, stats, travel, items, quests}
	zone.HandleOrder(z.State, r.reload)
	return r
}

// Follow brings a character up to date with its zone's world, and computes its stats.
func (r *Rules) Follow(e *entity.Entity) saved.Edits {
	p, w := e.Player, r.z.World
	p.FollowMaps(w)
	if p.Trip != nil {
		p.Trip.FollowMaps(w)
	}
	before := p.Bag
	edits := p.FollowKinds(w)
	r.items.FollowEdit(e, before, &edits)
	r.stats.Recompute(e)
	return edits
}

// Announce tells a character and the handlers what Follow has done, once the character has its view.
func (r *Rules) Announce(e *entity.Entity, edits saved.Edits) {
	for _, item := range edits.TakenOff {
		r.z.Views.Notice(e, fmt.Sprintf("%s has changed, so you have put it in your bag.", item.Name))
	}
	for _, change := range edits.Steps {
		r.quests.AnnounceEdit(e, change.Progress)
	}
}

// reload has everything in the zone follow the rules of a new world.
func (r *Rules) reload(_ saved.CharacterID, to zoneio.Reload) {
	z, from := r.z, r.z.World
	z.World, z.Map = to.World, to.Map
	z.On.Reloading.Publish(from)
	var announcements []func()
	for e := range z.Entities.All {
		if e.Player != nil && !e.Gone {
			edits := r.reloadCharacter(e, from)
			announcements = append(announcements, func() { r.Announce(e, edits) })
		} else if !e.Gone {
			z.On.EntityReloaded.Publish(zone.EntityReload{Entity: e, From: from})
		}
	}
	z.On.Reloaded.Publish(from)
	for _, announce := range announcements { // handlers hear of a new step after their start
		announce()
	}
}

func (r *Rules) reloadCharacter(e *entity.Entity, from *content.World) saved.Edits {
	z, speed := r.z, e.Stats.Speed
	edits := r.Follow(e)
	z.On.EntityReloaded.Publish(zone.EntityReload{Entity: e, From: from})
	r.stats.SetHealth(e, e.Health)
	if e.Stats.Speed != speed {
		z.Movement.Halt(e)
	}
	z.SelfChanged(e)
	r.travel.SendBack(e)
	z.Views.Flush(e)
	return edits
}
