// Package corpses keeps the corpses that lie in a zone, until they expire or their owners revive.
package corpses

import (
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/schedule"
	"github.com/tickhold/tickhold/world/internal/undo"
	"github.com/tickhold/tickhold/world/internal/zone"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Rules is the corpses of one zone, which holds at most one of each character. No transaction reaches them.
type Rules struct {
	z        *rules.Zone
	byOwner  map[saved.CharacterID]*corpse
	byBucket map[int32][]*corpse
	pins     map[saved.CharacterID]pin // only those that are not zero
	due      schedule.Queue[*corpse]
	version  uint64 // rises whenever one comes or goes
	shown    *entity.Component[shown]
}

// corpse is not an entity, and takes 48 bytes, because a realm may have tens of thousands that do nothing.
type corpse struct {
	owner    saved.CharacterID
	name     string
	position geom.Point
	at       clock.Time // when its removal is next tried
	number   uint32
	index    int32
}

func (c *corpse) Due() (clock.Time, uint64) { return c.at, uint64(c.owner) }
func (c *corpse) Index() *int32             { return &c.index }

// pin is what keeps a corpse that is in use.
type pin struct {
	claimed   bool // its ghost is on its way, or waits to be revived
	outdated  bool // its death is over
	delayed   bool
	heldUntil clock.Time // by a handler
	deadline  clock.Time // 0 until its removal is first tried
}

// New adds corpses to a zone.
func New(z *rules.Zone) *Rules {
	r := &Rules{
		z: z, byOwner: map[saved.CharacterID]*corpse{}, byBucket: map[int32][]*corpse{},
		pins: map[saved.CharacterID]pin{}, shown: entity.NewComponent[shown](z.Entities),
	}
	zone.HandleOrder(z.State, func(_ saved.CharacterID, o zoneio.PlaceCorpse) {
		r.Place(o.Corpse, o.Claimed, "restored")
	})
	zone.HandleOrder(z.State, func(id saved.CharacterID, o zoneio.RemoveCorpse) { r.Outdate(id, o.Number) })
	zone.HandleOrder(z.State, r.claim)
	zone.HandleOrder(z.State, r.takeAll)
	z.Views.Surroundings.Subscribe(r.writeView)
	return r
}

func (r *Rules) saved(c *corpse) saved.Corpse {
	return saved.Corpse{
		Owner: c.owner, Name: c.name, Number: int(c.number), Expires: c.at,
		Position: c.position, Origin: r.z.Map.Origin,
	}
}

// All lists the corpses, by owner. It is safe after a step has panicked.
func (r *Rules) All() (all []saved.Corpse) {
	for _, owner := range slices.Sorted(maps.Keys(r.byOwner)) {
		all = append(all, r.saved(r.byOwner[owner]))
	}
	return all
}

// Len returns the number of corpses.
func (r *Rules) Len() int { return len(r.byOwner) }

// Due returns when a corpse is next to be removed.
func (r *Rules) Due() clock.Time { return r.due.Next() }

func (r *Rules) setPin(owner saved.CharacterID, p pin) { undo.Put(r.z.Undo, r.pins, owner, p) }

func (r *Rules) tryAt(c *corpse, at clock.Time) {
	c.at = at
	r.due.Put(c)
}

func (r *Rules) record(c *corpse, metric zoneio.Metric, cause string) {
	r.z.RecordIncident(zoneio.Incident{Metric: metric, Character: c.owner, Name: c.name, Detail: cause})
}

// Place puts a corpse down, in place of any older one of its owner. It is claimed if its ghost is in the world.
func (r *Rules) Place(of saved.Corpse, claimed bool, cause string) {
	if old := r.byOwner[of.Owner]; old != nil && int(old.number) > of.Number {
		return // it has been overtaken on its way from another shard
	} else if old != nil {
		r.evict(old, "outdated")
	}
	c := &corpse{owner: of.Owner, name: of.Name, number: uint32(of.Number)}
	c.position = of.Position.Rebased(of.Origin, r.z.Map.Origin)
	bucket := r.z.Grid.BucketAt(c.position)
	r.byOwner[c.owner], r.byBucket[bucket] = c, append(r.byBucket[bucket], c)
	r.tryAt(c, of.Expires)
	r.version++
	r.record(c, zoneio.CorpseCreated, cause)

	p := pin{claimed: claimed}
	if created, _ := dispatch.Consult(r.z.Handlers, r.event(c)); r.holdEnd(created.Hold) > r.z.Now {
		p.heldUntil = r.holdEnd(created.Hold)
	}
	r.setPin(c.owner, p)
}

func (r *Rules) event(c *corpse) event.CorpseCreated {
	x, y := r.z.Map.Coordinates(c.position.Cell())
	return event.CorpseCreated{Corpse: r.saved(c), X: x, Y: y}
}

func (r *Rules) holdEnd(hold time.Duration) clock.Time {
	return r.z.Now.Add(min(max(hold, 0), event.MaxWait))
}

// askToRemove tells the handlers that a corpse is about to go, and returns until when they hold it.
func (r *Rules) askToRemove(c *corpse) clock.Time {
	removal, _ := dispatch.Consult(r.z.Handlers, event.BeforeCorpseRemoval(r.event(c)))
	return r.holdEnd(removal.Hold)
}

func (r *Rules) claim(owner saved.CharacterID, order zoneio.ClaimCorpse) {
	c, p := r.byOwner[owner], r.pins[owner]
	if c == nil || p.outdated {
		return
	}
	p.claimed = order.Claimed
	r.setPin(owner, p)
	if p.delayed {
		r.tryAt(c, r.z.Now)
	}
}

// Outdate has a character's corpse removed as soon as nothing holds it, if it is here and is not of a later death
// than the one with this number.
func (r *Rules) Outdate(owner saved.CharacterID, number int) {
	if c, p := r.byOwner[owner], r.pins[owner]; c != nil && int(c.number) <= number {
		p.claimed, p.outdated = false, true
		r.setPin(owner, p)
		r.tryAt(c, r.z.Now)
	}
}

// Expire removes the corpses that are due.
func (r *Rules) Expire() {
	for r.due.Next() <= r.z.Now {
		r.tryRemoving(r.due.First())
	}
}

// tryRemoving removes a corpse that is due, unless safe tracking keeps it.
func (r *Rules) tryRemoving(c *corpse) {
	z, p := r.z, r.pins[c.owner]
	if p.deadline == 0 {
		p.deadline = z.Now.Add(z.Settings.Death.PinTimeout)
	}
	safe := z.Settings.Death.SafeTracking && z.Now < p.deadline
	if !safe || !p.claimed && p.heldUntil <= z.Now {
		p.heldUntil = r.askToRemove(c)
	}
	until, cause := min(p.heldUntil, p.deadline), "hook"
	if p.claimed {
		until, cause = p.deadline, "revival"
	}
	if safe && until > z.Now {
		if !p.delayed {
			r.record(c, zoneio.CorpseDelayed, cause)
		}
		p.delayed = true
		r.setPin(c.owner, p)
		r.tryAt(c, until)
		return
	}
	if p.outdated {
		r.remove(c, "outdated")
	} else {
		r.remove(c, "expired")
	}
	z.Report(c.owner, zoneio.CorpseGone{Number: int(c.number)})
}

func (r *Rules) takeAll(saved.CharacterID, zoneio.TakeCorpses) {
	cause := "moved"
	if r.z.Map.Private {
		cause = "closed"
	}
	for len(r.due) > 0 {
		c := r.due.First()
		moved := r.saved(c)
		if r.pins[c.owner].deadline != 0 {
			moved.Expires = r.z.Now
		}
		r.evict(c, cause)
		r.z.Report(c.owner, zoneio.CorpseTaken{Corpse: moved})
	}
}

// evict removes a corpse that no hold can keep.
func (r *Rules) evict(c *corpse, cause string) {
	r.askToRemove(c)
	r.remove(c, cause)
}

func (r *Rules) remove(c *corpse, cause string) {
	bucket := r.z.Grid.BucketAt(c.position)
	at := slices.Index(r.byBucket[bucket], c)
	r.byBucket[bucket] = slices.Delete(r.byBucket[bucket], at, at+1)
	delete(r.byOwner, c.owner)
	delete(r.pins, c.owner)
	r.due.Remove(c)
	r.version++
	r.record(c, zoneio.CorpseRemoved, cause)
}
