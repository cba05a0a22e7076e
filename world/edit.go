package world

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

// A character catches up with the edits of its world when it enters a zone, and when its zone is reloaded. So it
// makes no difference how many it has missed, and the ledger and the bag change in one commit, as always.

// renameCause is that of the entries that destroy an item under its old name and make it under the new.
const renameCause = "rename"

// followEdits brings a character up to date with its zone's world, before its stats are computed.
func followEdits(z *Zone, e *entity) Edits {
	p, w := e.player, z.world
	if p.FollowMaps(w); p.trip != nil {
		p.trip.FollowMaps(w)
	}
	before := p.Bag
	edits := p.FollowKinds(w)
	if after := p.Bag; !slices.Equal(before.Stacks, after.Stacks) {
		z.endTrade(e, proto.Trade_CALLED_OFF)
		p.Bag = before
		z.setBag(e, after)
	}
	for _, r := range edits.Renamed {
		z.book(r.Goods, e.holder(), nowhere, renameCause)
		z.book(Goods{r.To, r.Count}, nowhere, e.holder(), renameCause)
	}
	return edits
}

// shortenWaits has no cooldown or lack of mana last longer than the world's rules can make it. It needs e's level.
func shortenWaits(z *Zone, e *entity) {
	p, w := e.player, z.world
	p.ManaFullAt = min(p.ManaFullAt, z.now+z.timeToRegain(z.maxMana(e)))
	for i, spell := range p.Cooldowns {
		if s := w.Skill(spell.Skill); s != nil && spell.Until > z.now.Add(s.Cooldown) {
			p.Cooldowns = slices.Clone(p.Cooldowns)
			p.Cooldowns[i].Until = z.now.Add(s.Cooldown)
		}
	}
}

// announceEdits tells a character and the scripts what followEdits has done, once the character has its view.
func announceEdits(z *Zone, e *entity, edits Edits) {
	for _, item := range edits.TakenOff {
		z.tellNotice(e, fmt.Sprintf("%s has changed, so you have put it in your bag.", item.Name))
	}
	for _, change := range edits.Steps {
		q := z.world.Quest(change.Quest)
		z.tellNotice(e, fmt.Sprintf("The quest %s has changed. Your next step: %s", q.Name, q.Step(change.Step).Text))
		z.moveQuest(e, change.Progress, "active")
	}
}

// renameHeap gives loot on a zone's ground the name that its item has now, and reports whether that is another.
func renameHeap(z *Zone, heap *loot, edition int) bool {
	old := heap.Goods
	if heap.Item = z.world.CurrentName(content.ItemThing, old.Item, edition); heap.Item == old.Item {
		return false
	}
	z.book(old, z.ground(), nowhere, renameCause)
	z.book(heap.Goods, nowhere, z.ground(), renameCause)
	return true
}

// reloadHeap puts renamed loot down anew, because clients are told only once what a heap is.
func reloadHeap(z *Zone, e *entity, edition int) {
	heap, expires := *e.loot, e.timers[thinkTimer].at
	if renameHeap(z, &heap, edition) {
		z.removeLoot(e)
		z.putDownUntil(expires, e.position, &heap)
	}
}

// renameBuffs gives the buffs on an entity the names that their skills have in w.
func renameBuffs(e *entity, w *content.World, edition int) {
	if e.buffs != nil {
		for i := range e.buffs.list {
			b := &e.buffs.list[i]
			b.Skill = w.CurrentName(content.SkillThing, b.Skill, edition)
		}
	}
}
