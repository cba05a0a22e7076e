package world

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/content"
)

func (z *Zone) operate(e *entity, op Operation) proto.Reason {
	switch op.Verb {
	case Move:
		return z.setOut(e, Trip{Purpose: Moved, Map: op.Map, Cell: op.Cell}).reason
	case Bring:
		return z.setOut(e, Trip{Purpose: ToCharacter, Name: op.Text, Summoned: true}).reason
	case Give:
		gift := Goods{op.Text, op.Count}
		if !z.canMake(gift) {
			return proto.Reason_INVALID
		}
		return z.barter(e, nil, []Goods{gift}, "operator").reason
	case Spawn:
		return z.spawnBeside(e, z.world.Mobs[op.Text], op.Count)
	case KillTarget:
		target := z.entities.get(e.target)
		if target == nil || target.mob == nil || !target.alive() {
			return proto.Reason_TARGET_GONE
		}
		z.damage(target, nil, target.health, "")
	case Notify:
		z.tellNotice(e, op.Text)
	case Kill:
		if !e.alive() {
			return proto.Reason_DEAD
		}
		if z.kill(e, ""); e.alive() {
			return proto.Reason_CANCELLED
		}
	case Raise:
		return z.raise(e)
	case Halt:
		z.halt(e)
		z.endTrade(e, proto.Trade_CALLED_OFF)
	case Announce:
		z.tell(e, &proto.Event{What: &proto.Event_Announcement{Announcement: op.Text}})
	}
	return proto.Reason_NONE
}

// raise revives e where it is, with no wait and out of turn.
func (z *Zone) raise(e *entity) proto.Reason {
	switch p := e.player; {
	case e.alive():
		return proto.Reason_NOT_DEAD
	case p.trip != nil:
		return proto.Reason_IN_TRANSIT
	}
	if e.player.revival = (revival{way: proto.Revival_BY_OPERATOR}); !z.resurrect(e) {
		return proto.Reason_CANCELLED
	}
	return proto.Reason_NONE
}

// spawnBeside makes mobs that do not respawn, where e stands.
func (z *Zone) spawnBeside(e *entity, kind *content.Mob, count int64) proto.Reason {
	switch {
	case kind == nil || count < 1:
		return proto.Reason_INVALID
	case count > int64(maxSummoned-z.scripts.summoned):
		return proto.Reason_FULL
	}
	for range count {
		z.addMob(&mob{kind: kind, spawn: summoned, home: e.position.Cell()}, Centre(e.position.Cell()))
	}
	return proto.Reason_NONE
}
