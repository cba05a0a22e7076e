package game

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules/combat"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/zoneio"
)

// These add, remove, move, hurt or heal an entity. A handler that a rule is waiting for may not call them.

// MaxAmount is the most damage, health or experience that one call deals with.
const MaxAmount = combat.MaxDamage

var errRuleWaits = errors.New(
	`a rule is waiting for this handler, so it cannot act yet; use game.after(0, "name", data)`)

// act returns the entity that an action is about, or why there can be no such action.
func (r *Registry) act(id ID, suits func(*entity.Entity) bool, amount int) (*entity.Entity, error) {
	e := r.find(id, suits)
	switch {
	case r.z.Handlers.Deciding():
		return nil, errRuleWaits
	case amount < 0 || amount > MaxAmount:
		return nil, fmt.Errorf("the amount must be from 0 to %d, not %d", MaxAmount, amount)
	case e == nil:
		return nil, ErrGone
	}
	return e, nil
}

// Spawn makes a mob that does not respawn. It refuses in a wall, and if the shard has 1,000 such mobs.
func (tx *Tx) Spawn(kind string, x, y int) (ID, error) {
	r := tx.open()
	mob, cell := r.z.World.Mobs[content.Key(kind)], r.z.Map.Cell(x, y)
	switch {
	case r.z.Handlers.Deciding():
		return 0, errRuleWaits
	case mob == nil:
		return 0, unknown("mob", content.Key(kind), slices.Sorted(maps.Keys(r.z.World.Mobs)), content.Key)
	case !r.z.Map.Grid.Free(cell):
		return 0, Refusal(proto.Reason_BLOCKED)
	case r.features.Mobs.Room() < 1:
		return 0, Refusal(proto.Reason_FULL)
	}
	return r.features.Timers.Alias(r.features.Mobs.Summon(mob, cell).ID), nil
}

// Remove takes an object away, or a mob with no loot. A mob from a spawn area respawns.
func (tx *Tx) Remove(id ID) error {
	e, err := tx.open().act(id, func(e *entity.Entity) bool { return isLivingMob(e) || isObject(e) }, 0)
	switch {
	case err != nil:
		return err
	case isObject(e):
		return tx.removeObject(e)
	}
	tx.registry.features.Mobs.Dismiss(e)
	return nil
}

// Walk sends a mob or an NPC on its way to a cell.
func (tx *Tx) Walk(mob ID, x, y int) error {
	e, err := tx.open().act(mob, func(e *entity.Entity) bool { return isLivingMob(e) || e.NPC != nil }, 0)
	if err != nil {
		return err
	}
	z := tx.registry.z
	if e.NPC != nil {
		return errorOf(tx.registry.features.NPCs.Send(e, z.Map.Cell(x, y)))
	}
	return errorOf(z.Movement.Paths.Walk(e, z.Map.Cell(x, y), 0))
}

// Attack has a mob strike its target. If it cannot yet, it goes after it, and the refusal says why. A handler
// that returns that refusal undoes the chase too. With no target the mob lets go of the one that it has.
func (tx *Tx) Attack(mob, target ID) error {
	r := tx.open()
	e, err := r.act(mob, isLivingMob, 0)
	prey := r.find(target, isFighter)
	switch {
	case err != nil:
		return err
	case prey == e:
		return ErrGone
	case prey == nil:
		r.features.Mobs.LetGo(e)
		return ErrGone
	}
	return errorOf(r.features.Mobs.Attack(e, prey))
}

// Teleport moves a living character to any map, or a mob within this one. A trip to another map ends after the
// handler has, and fails if that map is full.
func (tx *Tx) Teleport(id ID, mapName string, x, y int) error {
	r := tx.open()
	m, travel := r.z.World.Map(mapName), r.features.Travel
	if m == nil {
		return fmt.Errorf("there is no map %q%s", mapName, r.z.World.SuggestMap(mapName))
	}
	e, err := r.act(id, isFighter, 0)
	switch cell := m.Cell(x, y); {
	case err != nil:
		return err
	case !m.Grid.Free(cell):
		return Refusal(proto.Reason_BLOCKED)
	case m.Index == r.z.Map.Index && (e.Mob != nil || e.Player.Trip == nil):
		r.z.Movement.Put(e, geom.Centre(cell))
		return nil
	case e.Mob != nil:
		return Refusal(proto.Reason_INVALID)
	default:
		return errorOf(travel.SetOut(e, travel.TripTo(nav.Place{Map: m.Index, Cell: cell}, zoneio.ToCell, 0)))
	}
}

// Hurt deals damage to a character or a mob. The attacker, which may be 0, earns threat and credit by it. It
// refuses if that attacker could not attack the target: on a map without PvP, in a friendly faction, or while immune.
func (tx *Tx) Hurt(id ID, damage int, attacker ID) error {
	r := tx.open()
	e, err := r.act(id, isFighter, damage)
	if err != nil {
		return err
	}
	by := r.find(attacker, (*entity.Entity).CanFight)
	if by != nil && by != e {
		err = errorOf(r.features.Combat.MayAttack(by, e))
	}
	if err == nil {
		r.features.Combat.Damage(e, by, damage, "")
	}
	return err
}

// Heal gives health to a living character or mob.
func (tx *Tx) Heal(id ID, health int) error {
	e, err := tx.open().act(id, isFighter, health)
	if err == nil {
		tx.registry.features.Stats.SetHealth(e, e.Health+health)
	}
	return err
}

// Reward gives a character experience.
func (tx *Tx) Reward(id ID, experience int) error {
	e, err := tx.open().act(id, isCharacter, experience)
	if err == nil {
		tx.registry.features.Stats.Reward(e, experience)
	}
	return err
}
