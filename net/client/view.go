package client

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// View is what a character sees, from one arrival to the next.
type View struct {
	*proto.Arrival
	// Area is the map. It is nil until it has been downloaded. Its grid has the cells that objects block.
	Area *Map
	// Entities is all that is in sight, in the order that it entered.
	Entities []Entity
	// Private is what only this client is told.
	Private *proto.Self
	Bag     *proto.Bag
	// Trade is the open trade or else the latest invitation, or nil.
	Trade *proto.Trade
	// Journal is nil in a world with no quests. Dialogue is nil while the character talks with nobody.
	Journal  *proto.Journal
	Dialogue *proto.Dialogue
	// Skillbook and Vigour are nil in a world with no skills.
	Skillbook   *proto.Skillbook
	Vigour      *proto.Vigour
	vigourAt    world.Time
	projectiles []Projectile
	// Sheet is nil in a world with no classes, factions or shown stats.
	Sheet *proto.Sheet
	Belongings
	// Leaderboards is those that may be read, and LeaderboardPage the latest answer, or nil.
	Leaderboards    []*proto.Leaderboard
	LeaderboardPage *proto.LeaderboardPage
	Services
	// Activity is the character's own latest, or nil if that was interrupted.
	Activity *proto.Activity

	barriers     []uint32
	objectStates *proto.ObjectStates

	// A server lists changes in that order too, so a search that goes on from the last
	// one ends at once. That is several times faster than a map.
	ids  []uint64
	last int

	time     world.Time // of the latest update
	received time.Time
}

// Entity is a character, a mob, an NPC, an object, a corpse or loot in sight.
type Entity struct {
	Status
	Kind proto.Kind
	// since is the low bits of the realm time at which it was at origin. Those suffice for a course of 24 days.
	since int32
	Name  string
	Loot  *proto.Loot
	// Appearance is nil if the entity has nothing but a look, and Object for anything but an object.
	Appearance *proto.Appearance
	Object     *proto.Object
	Velocity   world.Point

	origin world.Point
}

// Status is a [proto.Status], in half the memory.
type Status struct {
	ID, Target                       uint64
	State                            proto.State
	Health, MaxHealth, Level, Facing uint32
}

// StatusOf converts a message.
func StatusOf(s *proto.Status) Status {
	return Status{s.Id, s.Target, s.State, s.Health, s.MaxHealth, s.Level, s.Facing}
}

// Position returns where e is at a realm time, if it keeps its course.
func (e *Entity) Position(at world.Time) world.Point {
	return e.origin.After(e.Velocity, world.Time(int32(at)-e.since))
}

// Entity returns the entity with an id, or nil. It is valid until the next update.
func (v *View) Entity(id uint64) *Entity {
	if at := slices.Index(v.ids, id); at >= 0 {
		return &v.Entities[at]
	}
	return nil
}

// Me returns the client's own entity, or nil just after an arrival.
func (v *View) Me() *Entity { return v.Entity(v.Self) }

// Time returns the realm time, as near as the client can tell it from its own.
func (v *View) Time(now time.Time) world.Time { return v.time.Add(now.Sub(v.received)) }

// Mana returns what the character has at a realm time.
func (v *View) Mana(at world.Time) uint32 {
	regained := float64(v.Vigour.GetManaPerSecond()) * at.Sub(v.vigourAt).Seconds()
	return uint32(min(float64(v.Vigour.GetMana())+max(regained, 0), float64(v.Vigour.GetMaxMana())))
}

func (v *View) apply(now time.Time, update *proto.View, c *checks) {
	v.time, v.received = world.Time(update.Time), now
	v.leave(update.Leaves, c)
	if len(update.Leaves)+len(update.Enters) > 0 {
		v.makeRoom(len(v.Entities) + len(update.Enters))
	}
	if len(update.Enters) > 0 {
		v.enterAll(update.Enters, c)
	}
	v.move(update.Moved, update.Motions, c)
	v.last = -1
	for _, status := range update.Statuses {
		if e := v.known(status.Id, "changed", c); e != nil {
			e.Status = StatusOf(status)
		}
	}
	v.last = -1
	for _, appearance := range update.Appearances {
		if e := v.known(appearance.Id, "changed", c); e != nil {
			e.Appearance = appearance
		}
	}
	v.applyItems(update, c)
	v.applyObjects(update)
	v.Private, v.Sheet = cmp.Or(update.Self, v.Private), cmp.Or(update.Sheet, v.Sheet)
	v.Journal, v.Skillbook = cmp.Or(update.Journal, v.Journal), cmp.Or(update.Skillbook, v.Skillbook)
	if update.Vigour != nil {
		v.Vigour, v.vigourAt = update.Vigour, v.time
	}
	for _, event := range update.Events {
		switch what := event.What.(type) {
		case *proto.Event_Trade:
			v.noteTrade(what.Trade)
		case *proto.Event_Container:
			v.noteContainer(what.Container, c)
		case *proto.Event_Service:
			v.noteService(what.Service)
		case *proto.Event_Letters:
			v.noteLetters(what.Letters, c)
		case *proto.Event_Listings:
			v.noteListings(what.Listings, c)
		case *proto.Event_Crafted:
			v.Crafted = what.Crafted
		case *proto.Event_Leaderboards:
			v.Leaderboards = what.Leaderboards.Boards
		case *proto.Event_LeaderboardPage:
			v.LeaderboardPage = what.LeaderboardPage
		case *proto.Event_Projectile:
			v.noteProjectile(what.Projectile)
		case *proto.Event_Activity:
			v.noteActivity(what.Activity)
		case *proto.Event_Dialogue:
			v.Dialogue = what.Dialogue
			if v.Dialogue.Npc == 0 {
				v.Dialogue = nil
			}
		}
	}
}

func (v *View) noteActivity(a *proto.Activity) {
	switch {
	case a.Actor != v.Self:
	case a.Interrupted:
		v.Activity = nil
	default:
		v.Activity = a
	}
}

// leave closes all gaps in one pass, as a crowd may leave at once.
func (v *View) leave(ids []uint64, c *checks) {
	kept := len(v.ids)
	v.last = -1
	for _, id := range ids {
		if left := v.known(id, "left", c); left != nil {
			v.ids[v.last], kept = 0, min(kept, v.last)
		}
	}
	for i := kept; i < len(v.ids); i++ {
		if v.ids[i] != 0 {
			v.ids[kept], v.Entities[kept] = v.ids[i], v.Entities[i]
			kept++
		}
	}
	clear(v.Entities[kept:])
	v.ids, v.Entities = v.ids[:kept], v.Entities[:kept]
}

// makeRoom keeps room for n entities and a few more. These lists are the largest part of a resident's memory, so they
// shrink again, and double only in a crowd, where copying them would be most of the work.
func (v *View) makeRoom(n int) {
	const crowd = 256
	spare := n/8 + 2
	if n > crowd {
		spare = n
	}
	if room := cap(v.Entities); room >= n && room <= n+4*spare+4 {
		return
	}
	v.Entities = append(slices.Grow([]Entity(nil), n+spare), v.Entities...)
	v.ids = append(make([]uint64, 0, cap(v.Entities)), v.ids...)
}

// idFilter is a set of ids that may be wrong only in saying that it has one.
type idFilter [128]uint64

func (f *idFilter) add(id uint64)          { f[id/64%128] |= 1 << (id % 64) }
func (f *idFilter) mayHave(id uint64) bool { return f[id/64%128]&(1<<(id%64)) != 0 }

// enterAll reads the ids in sight once, and not once for each of a crowd of newcomers.
func (v *View) enterAll(newcomers []*proto.Entity, c *checks) {
	var inSight idFilter
	for _, id := range v.ids {
		inSight.add(id)
	}
	for _, e := range newcomers {
		v.enter(e, &inSight, c)
	}
}

func (v *View) enter(e *proto.Entity, inSight *idFilter, c *checks) {
	if e.Status == nil {
		c.violate(MalformedView, "%q entered with no status", e.Name)
		return
	}
	var entity *Entity
	if inSight.mayHave(e.Status.Id) {
		entity = v.Entity(e.Status.Id)
	}
	inSight.add(e.Status.Id)
	if entity != nil {
		c.violate(EnteredTwice, "entity %d entered while it was in sight", e.Status.Id)
	} else {
		v.ids, v.Entities = append(v.ids, e.Status.Id), append(v.Entities, Entity{})
		entity = &v.Entities[len(v.Entities)-1]
	}
	*entity = Entity{
		Status: StatusOf(e.Status), Kind: e.Kind, Name: e.Name, Loot: e.Loot, Appearance: e.Appearance,
		Object: e.Object,
		origin: world.Point{X: e.X, Y: e.Y}, Velocity: world.Point{X: e.Vx, Y: e.Vy}, since: int32(v.time),
	}
}

func (v *View) move(ids []uint64, motions []int32, c *checks) {
	if len(motions) != 4*len(ids) {
		c.violate(MalformedView, "%d entities moved, with %d numbers", len(ids), len(motions))
		return
	}
	v.last = -1
	for i, id := range ids {
		if e, m := v.known(id, "moved", c), motions[4*i:]; e != nil {
			e.origin, e.Velocity = world.Point{X: m[0], Y: m[1]}, world.Point{X: m[2], Y: m[3]}
			e.since = int32(v.time)
		}
	}
}

// known returns an entity that an update names, and leaves its place in v.last.
func (v *View) known(id uint64, did string, c *checks) *Entity {
	for range v.ids {
		v.last++
		if v.last >= len(v.ids) {
			v.last = 0
		}
		if v.ids[v.last] == id {
			return &v.Entities[v.last]
		}
	}
	c.violate(UnknownEntity, "entity %d %s, but was not in sight", id, did)
	return nil
}
