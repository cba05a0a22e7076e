package bot

import (
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

const (
	minStay, maxStay = 10 * time.Second, 50 * time.Second // on one map
	// maxLevelGap is how far above its own level a bot picks a fight.
	maxLevelGap = 3
)

var remarks = []string{"Hello!", "Anyone for a hunt?", "Which way is the town?", "Mind the wolves."}

// player is the behaviour of the scenario Play.
type player struct {
	traveller
	leaveAt         time.Time // when it leaves this map
	foe             uint64
	unreachable     uint64   // a foe that it could not get at
	chasedTo        nav.Cell // where the foe was when the bot last set off
	nextBlow        time.Time
	kills           int       // those that the bot had when it last found no loot
	heap            uint64    // the loot that it is after
	ignoreLootUntil time.Time // until when it leaves loot alone, after some that it could not get
}

func (p *player) arrived(b *Bot) {
	p.forgetWay()
	p.foe, p.unreachable, p.leaveAt = 0, 0, b.now.Add(b.random.between(minStay, maxStay))
}

func (p *player) revived(b *Bot, _ Note) { p.arrived(b) }

func (p *player) failed(b *Bot, _ uint32, reason proto.Reason) {
	switch {
	case p.heap != 0:
		p.heap, p.ignoreLootUntil = 0, b.now.Add(minStay)
	case reason == proto.Reason_COOLDOWN || reason == proto.Reason_OUT_OF_RANGE || reason == proto.Reason_STALE_EPOCH,
		reason == proto.Reason_NO_MANA || reason == proto.Reason_NO_LINE_OF_SIGHT:
	case p.foe != 0:
		p.foe, p.unreachable = 0, p.foe
		p.forgetWay()
	default:
		p.goal = nil
		p.forgetWay()
	}
}

func (p *player) think(b *Bot) time.Duration {
	busy := b.useBag() || p.loot(b)
	if busy {
		return thinkPause
	}
	foe := p.chooseFoe(b)
	if foe != nil {
		p.fight(b, foe)
		return thinkPause
	}
	if p.goal == nil && b.now.After(p.leaveAt) {
		p.goal, p.leaveAt = p.elsewhere(b), b.now.Add(minStay)
	}
	travelling := p.travel(b)
	if travelling || b.walking() {
		return thinkPause
	}
	switch b.random.IntN(50) {
	case 0:
		b.do(client.Say(oneOf(b, remarks...)))
	case 1:
		b.startTrip(client.ChangeShard(0))
	default:
		p.roam(b)
	}
	return b.random.between(thinkPause, 4*thinkPause)
}

// chooseFoe returns the mob to fight, or nil: the one that it is fighting, or
// else the nearest that attacks it, or else the nearest that it can beat.
func (p *player) chooseFoe(b *Bot) (foe *client.Entity) {
	view := b.session.View
	if e := view.Entity(p.foe); e != nil && e.State != proto.State_SLAIN {
		return e
	}
	me := view.Me()
	hunting := p.goal == nil && b.now.Before(p.leaveAt) && me.Health > me.MaxHealth/2
	if len(view.Private.GetTargetedBy()) > 0 {
		foe = b.sight().nearest(func(e *client.Entity) bool { return p.mayFight(e) && e.Target == view.Self })
	}
	if foe == nil && hunting {
		foe = b.sight().nearest(func(e *client.Entity) bool {
			return p.mayFight(e) && e.Level <= me.Level+maxLevelGap && b.sight().canWalkTo(e)
		})
	}
	p.foe = 0
	if foe != nil {
		p.engage(foe)
	}
	return foe
}

func (p *player) engage(foe *client.Entity) { p.foe, p.chasedTo = foe.ID, nav.Cell{X: -1} }

func (p *player) mayFight(e *client.Entity) bool {
	return e.Kind == proto.Kind_MOB && e.State != proto.State_SLAIN && e.ID != p.unreachable
}

// loot fetches what its kills have dropped, between fights, and reports whether there is any.
func (p *player) loot(b *Bot) bool {
	view := b.session.View
	foe := view.Entity(p.foe)
	fighting := foe != nil && foe.State != proto.State_SLAIN || len(view.Private.GetTargetedBy()) > 0
	if fighting || b.now.Before(p.ignoreLootUntil) || p.kills == b.kills {
		p.heap = 0
		return false
	}
	name := view.Me().Name
	heap := b.sight().nearest(func(e *client.Entity) bool {
		return e.Loot.GetReservedFor() == name && b.sight().hasRoomFor(e.Loot)
	})
	if heap == nil {
		p.heap, p.kills = 0, b.kills
		return false
	}
	if heap.ID != p.heap || !b.walking() {
		p.heap = heap.ID
		b.fetch(heap)
	}
	return true
}

func (p *player) fight(b *Bot, foe *client.Entity) {
	view := b.session.View
	there, inReach := b.sight().placeOf(foe), b.sight().reaches(foe, max(view.Reach, view.Private.GetReach()))
	switch {
	case inReach && !b.now.Before(p.nextBlow):
		const jitter = 20 * time.Millisecond // a blow may reach an earlier point of its tick than the last did
		p.nextBlow = b.now.Add(time.Duration(view.CooldownMs)*time.Millisecond + jitter)
		b.do(client.Attack(foe.ID))
	case !inReach && (there.Cell() != p.chasedTo || !b.walking()):
		p.chasedTo = there.Cell()
		b.do(client.Walk(p.chasedTo))
	}
}
