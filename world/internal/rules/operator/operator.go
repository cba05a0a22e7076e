// Package operator carries out what the admin API does to a character.
package operator

import (
	"slices"
	"strings"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/rules/chat"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/internal/rules/death"
	"github.com/tickhold/tickhold/world/internal/rules/items"
	"github.com/tickhold/tickhold/world/internal/rules/mobs"
	"github.com/tickhold/tickhold/world/internal/rules/travel"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

type operator struct {
	z      *rules.Zone
	combat *combat.Rules
	travel *travel.Rules
	chat   *chat.Rules
	items  *items.Rules
	mobs   *mobs.Rules
	death  *death.Rules
}

// Register adds operations to a zone.
func Register(
	z *rules.Zone, combat *combat.Rules, travel *travel.Rules, chat *chat.Rules, items *items.Rules,
	mobs *mobs.Rules, death *death.Rules,
) {
	o := &operator{z, combat, travel, chat, items, mobs, death}
	zone.HandleCharacterOrder(z.State, func(e *entity.Entity, op zoneio.Operation) {
		var done zoneio.Operated
		if target := z.Entities.Get(e.Target); target != nil && op.Verb == zoneio.KillTarget {
			done.Mob = target.ContentKind()
		}
		done.Refusal = o.operate(e, op)
		done.Character = z.Saves.StateOf(e)
		z.Report(e.Player.ID, done)
	})
}

func (o *operator) operate(e *entity.Entity, op zoneio.Operation) proto.Reason {
	switch op.Verb {
	case zoneio.Move:
		return o.travel.SetOut(e, zoneio.Trip{Purpose: zoneio.Moved, Map: op.Map, Cell: op.Cell}).Reason
	case zoneio.Summon:
		return o.travel.SetOut(e, zoneio.Trip{Purpose: zoneio.ToCharacter, Name: op.Text, Summoned: true}).Reason
	case zoneio.Give:
		return o.give(e, saved.Goods{Item: op.Text, Count: op.Count})
	case zoneio.Spawn:
		return o.spawn(e, o.z.World.Mobs[op.Text], op.Count)
	case zoneio.KillTarget:
		return o.killTarget(e)
	case zoneio.Kill:
		return o.kill(e)
	case zoneio.Revive:
		return o.death.ReviveNow(e).Reason
	case zoneio.Forget:
		o.forget(e, strings.Fields(op.Text))
	case zoneio.Halt:
		o.z.On.Interrupted.Publish(e)
	case zoneio.Announce:
		o.z.Views.Tell(e, &proto.Event{What: &proto.Event_Announcement{Announcement: op.Text}})
	}
	return proto.Reason_NONE
}

// forget takes the names of deleted characters off e's contacts and items.
func (o *operator) forget(e *entity.Entity, keys []string) {
	gone := func(name string) bool { return slices.Contains(keys, saved.NameKey(name)) }
	p := e.Player
	if contacts, changed := saved.WithoutContacts(p.Contacts, gone); changed {
		o.chat.ReplaceContacts(e, contacts)
	}
	if stacks, changed := saved.WithoutMakers(p.Bag.Stacks, gone); changed {
		o.items.SetBag(e, saved.Bag{Gold: p.Bag.Gold, Stacks: stacks})
	}
	if containers, changed := saved.ContainersWithoutMakers(p.Containers, gone); changed {
		p.Containers = containers
		o.z.Saves.ThisStep(e)
	}
}

func (o *operator) give(e *entity.Entity, gift saved.Goods) proto.Reason {
	if !o.items.CanMake(gift) {
		return proto.Reason_INVALID
	}
	return o.items.Exchange(e, nil, []saved.Goods{gift}, "operator").Reason
}

// spawn makes mobs that do not respawn, where e stands.
func (o *operator) spawn(e *entity.Entity, kind *content.Mob, count int64) proto.Reason {
	switch {
	case kind == nil || count < 1:
		return proto.Reason_INVALID
	case count > int64(o.mobs.Room()):
		return proto.Reason_FULL
	}
	for range count {
		o.mobs.Summon(kind, e.Position.Cell())
	}
	return proto.Reason_NONE
}

func (o *operator) killTarget(e *entity.Entity) proto.Reason {
	target := o.z.Entities.Get(e.Target)
	if target == nil || target.Mob == nil || !target.Alive() {
		return proto.Reason_TARGET_GONE
	}
	o.combat.Damage(target, nil, target.Health, "")
	return proto.Reason_NONE
}

func (o *operator) kill(e *entity.Entity) proto.Reason {
	if !e.Alive() {
		return proto.Reason_DEAD
	}
	o.combat.Kill(e, "")
	if e.Alive() {
		return proto.Reason_CANCELLED
	}
	return proto.Reason_NONE
}
