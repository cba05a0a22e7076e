package bot

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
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
	busy := b.chooseClass() || b.useBag() || p.loot(b)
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
	if e := view.Entity(p.foe); e != nil && view.IsPrey(e) {
		return e
	}
	me := view.Me()
	hunting := p.goal == nil && b.now.Before(p.leaveAt) && me.Health > me.MaxHealth/2
	if len(view.Private.GetTargetedBy()) > 0 {
		foe = b.sight().nearest(func(e *client.Entity) bool { return p.mayFight(view, e) && e.Target == view.Self })
	}
	if foe == nil && hunting {
		foe = b.sight().nearest(func(e *client.Entity) bool {
			return p.mayFight(view, e) && e.Level <= me.Level+maxLevelGap && b.sight().canWalkTo(e)
		})
	}
	p.foe = 0
	if foe != nil {
		p.engage(foe)
	}
	return foe
}

func (p *player) engage(foe *client.Entity) { p.foe, p.chasedTo = foe.ID, nav.Cell{X: -1} }

func (p *player) mayFight(view *client.View, e *client.Entity) bool {
	return view.IsPrey(e) && e.ID != p.unreachable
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
		p.nextBlow = b.now.Add(view.BlowCooldown() + jitter)
		b.do(client.Attack(foe.ID))
	case !inReach && (there.Cell() != p.chasedTo || !b.walking()):
		p.chasedTo = there.Cell()
		b.do(client.Walk(p.chasedTo))
	}
}

// castSomething uses the first skill that is ready and of use against a foe, which may be
// nil, and reports whether there was one. It knows only what the skillbook says.
func (p *player) castSomething(b *Bot, foe *client.Entity) bool {
	view := b.session.View
	if b.session.Unanswered() > 0 {
		return false
	}
	now := view.Time(b.now)
	if view.Casting(now) != "" { // anything else would interrupt it
		return true
	}
	for _, s := range view.Skillbook.GetSkills() {
		if view.WhyNotCast(s, now) != proto.Reason_NONE {
			continue
		}
		if target := p.targetFor(b, s, foe); target != nil {
			b.do(client.Cast(s.Kind, target.ID))
			return true
		}
	}
	return false
}

func (p *player) targetFor(b *Bot, s *proto.Skill, foe *client.Entity) *client.Entity {
	view := b.session.View
	switch {
	case s.Heals:
		return b.sight().nearest(func(e *client.Entity) bool {
			return e.State <= proto.State_FIGHTING && e.Health < e.MaxHealth*2/3 &&
				(e.ID == view.Self || b.isMate(e.Name) && b.sight().reaches(e, s.Range))
		})
	case foe == nil:
	case s.Friendly:
		return view.Me()
	case s.Range > 0 && b.sight().reaches(foe, s.Range), s.Range == 0 && b.sight().reaches(foe, s.Radius):
		return foe
	}
	return nil
}

func (b *Bot) isMate(name string) bool {
	return slices.ContainsFunc(b.session.Circles.Party, func(m *proto.Member) bool { return m.Name == name })
}

const (
	gold = "gold"
	// pickUpRange is a little less than the server allows for picking up.
	pickUpRange = 2 * proto.UnitsPerCell
)

// chooseClass takes any class that is on offer, and reports whether there was one.
func (b *Bot) chooseClass() bool {
	offers := b.session.View.Sheet.GetOffers()
	if len(offers) == 0 || b.session.Unanswered() > 0 {
		return false
	}
	b.do(client.ChooseClass(oneOf(b, offers...).Kind))
	return true
}

// useBag heals a bot that is badly hurt, or puts on something better, and reports
// whether it did either.
func (b *Bot) useBag() bool {
	view := b.session.View
	if b.session.Unanswered() > 0 {
		return false
	}
	me, stacks := view.Me(), view.Bag.GetStacks()
	worth := func(s *proto.Stack) uint32 { return s.Health + 10*(s.Damage+s.Regen) }
	for _, s := range stacks {
		outdone := func(worn *proto.Stack) bool { return worn.Worn && worn.Slot == s.Slot && worth(worn) >= worth(s) }
		switch {
		case s.Unmet, world.Time(s.ReadyAt) > view.Time(b.now), view.Broken(s):
			continue
		case s.Heals > 0 && me.Health < me.MaxHealth/3:
			b.do(client.Use(s.Item))
		case s.Slot != "" && !slices.ContainsFunc(stacks, outdone):
			b.do(client.Equip(s.Item))
		default:
			continue
		}
		return true
	}
	return false
}

// fetch picks a heap of loot up, or walks to it.
func (b *Bot) fetch(heap *client.Entity) {
	if b.sight().reaches(heap, pickUpRange) {
		b.pickUpSeq = b.do(client.PickUp(heap.ID))
	} else {
		b.do(client.Walk(b.sight().placeOf(heap).Cell()))
	}
}
