package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

// maxSummoned is how many mobs of a shard may be ones that scripts have made.
const maxSummoned = 1000

// action returns a function that adds, removes, moves, hurts or heals an entity, or nil
// if the name is not one of those.
func (invocation) action(name string) func(invocation) results {
	switch name {
	case "spawn":
		return invocation.summon
	case "remove":
		return invocation.dismiss
	case "walk":
		return invocation.sendMob
	case "attack":
		return invocation.setOn
	case "teleport":
		return invocation.transport
	case "hurt":
		return invocation.hurt
	case "heal":
		return invocation.heal
	case "reward":
		return invocation.giveExperience
	}
	return nil
}

// fighter returns the living character or mob that an argument names, or nil.
func (in invocation) fighter(i int) *entity {
	if e := in.entity(i); e != nil && e.fights() && e.alive() {
		return e
	}
	return nil
}

// livingMob returns nil for any other entity.
func (in invocation) livingMob(i int) *entity {
	if e := in.fighter(i); e != nil && e.mob != nil {
		return e
	}
	return nil
}

func (in invocation) summon() results {
	kind, cell := in.mobKind(1), in.cell(2, in.area)
	if !in.area.Grid.Free(cell) || in.scripts.summoned >= maxSummoned {
		return results{nil}
	}
	return results{in.idFor(in.addMob(&mob{kind: kind, spawn: summoned, home: cell}, Centre(cell)).id)}
}

func (in invocation) dismiss() results {
	e := in.livingMob(1)
	if e == nil {
		return gone
	}
	in.planRespawn(e)
	in.removeMob(e)
	return results{true}
}

func (in invocation) sendMob() results {
	e, cell := in.livingMob(1), in.cell(2, in.area)
	if e == nil {
		return gone
	}
	return outcome(in.walk(e, cell, 0))
}

func (in invocation) setOn() results {
	e := in.livingMob(1)
	var prey *entity
	if in.args.Has(2) {
		prey = in.fighter(2)
	}
	if e == nil || e == prey {
		return gone
	}
	if in.aim(e, prey); prey == nil {
		return gone
	}
	if e.mob.mood = hunting; !e.timers[thinkTimer].isSet() {
		in.schedule(e, thinkTimer, in.now+chasePause)
	}
	if in.reaches(e, prey) {
		in.halt(e)
	} else if !e.walksTo(prey.position.Cell()) {
		in.walk(e, prey.position.Cell(), 0)
	}
	return outcome(in.strike(e, prey.id))
}

func (in invocation) transport() results {
	e, name := in.fighter(1), in.args.Text(2, maxName)
	m := in.world.Map(name)
	if m == nil {
		in.args.Charge(10 * len(in.world.Maps))
		in.args.Fail("there is no map %q%s", name, in.world.SuggestMap(name))
	}
	switch cell := in.cell(3, m); {
	case e == nil:
		return gone
	case !m.Grid.Free(cell):
		return outcome(refuse(proto.Reason_BLOCKED))
	case m == in.area && (e.mob != nil || e.player.trip == nil):
		in.put(e, Centre(cell))
		return results{true}
	case e.mob != nil:
		return outcome(refuse(proto.Reason_INVALID))
	default:
		return outcome(in.setOut(e, in.tripTo(nav.Place{Map: m.Index, Cell: cell}, ToCell, 0)))
	}
}

func (in invocation) hurt() results {
	e, amount := in.fighter(1), in.args.Whole(2, 0, maxDamage)
	var attacker *entity
	if in.args.Has(3) {
		attacker = in.fighter(3)
	}
	if e == nil {
		return gone
	}
	in.damage(e, attacker, int(amount), "")
	return results{true}
}

func (in invocation) heal() results {
	e, amount := in.fighter(1), in.args.Whole(2, 0, maxDamage)
	if e == nil {
		return gone
	}
	in.setHealth(e, e.health+int(amount))
	return results{true}
}

func (in invocation) giveExperience() results {
	e, amount := in.character(1), in.args.Whole(2, 0, maxDamage)
	if e == nil {
		return gone
	}
	in.reward(e, int(amount))
	return results{true}
}
