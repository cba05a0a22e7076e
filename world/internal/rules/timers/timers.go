// Package timers is the timers that a game's handlers set. They hold a name and data, and no function, so they
// outlast a reload and can go to another shard or node.
//
// It also raises the events "start" and "enter", because the timers that those set have to be merged with older ones.
package timers

import (
	"encoding/json"
	"math/rand/v2"
	"time"

	"github.com/tickhold/tickhold/world/clock"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/game/event"
	"github.com/tickhold/tickhold/world/internal/dispatch"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/rules"
	"github.com/tickhold/tickhold/world/internal/script"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// Max is how many timers a zone may have.
	Max = 10_000
	// The id of a timer is drawn from a wide range, so that it stays its own in another shard. Lua prints a number
	// of up to 14 digits in full.
	minID, maxID = 1e12, 1e14
)

// Rules is the timers of one zone.
type Rules struct {
	z   *rules.Zone
	set *set
	// cause is that of the handlers that are running, if it matters to the timers that they set.
	cause *cause
}

// New adds timers to a zone. Their ids follow from the seed.
func New(z *rules.Zone, seed uint64) *Rules {
	r := &Rules{z: z}
	r.set = &set{
		z: z, ring: r.ring, ids: rand.New(rand.NewPCG(seed, ^uint64(z.ShardID))),
		byID: map[int64]*pending{}, replaceable: map[key]*pending{},
	}
	z.On.Started.Subscribe(func(struct{}) { r.start(false) })
	z.On.Reloaded.Subscribe(func(*content.World) {
		if z.Started() {
			r.Restart()
		}
	})
	return r
}

// cause is an event whose handlers set timers that need a lineage.
type cause struct {
	// These two are for the event "timer".
	rung    *timer
	aliases aliases

	// The rest is for "start" and "enter". older is the timers from before the event, and begun those that its
	// handlers have set.
	character    saved.CharacterID
	older, begun []*pending
}

// causedBy returns the scope for the handlers of a cause.
func (r *Rules) causedBy(c *cause) dispatch.Scope {
	return func(runHandlers func()) {
		if c.rung == nil && c.character == 0 {
			c.older = r.set.all()
		}
		r.cause = c
		runHandlers()
		r.cause = nil
		if len(c.older) > 0 {
			r.set.mergeChains(c.older, c.begun, c.character)
		}
	}
}

// Restart raises "start" again, for a game that has lost its variables.
func (r *Rules) Restart() { r.start(true) }

func (r *Rules) start(reloaded bool) {
	for _, p := range r.set.all() {
		p.Survivor = true
		r.set.index(p)
	}
	dispatch.NotifyIn(r.z.Handlers, r.causedBy(new(cause)), event.Start{Reloaded: reloaded})
}

// Enter raises "enter", and sets the timers that have come with the character.
func (r *Rules) Enter(e *entity.Entity, how string, brought []zoneio.ScriptTimer) {
	c := &cause{character: e.Player.ID, older: r.set.adopt(brought)}
	dispatch.NotifyIn(r.z.Handlers, r.causedBy(c), event.Enter{ID: e.ID, How: how})
}

// Full reports whether the zone has as many timers as it may.
func (r *Rules) Full() bool {
	limit := Max
	if r.cause != nil {
		limit += min(len(r.cause.older), Max) // as those may be about to give way
	}
	return len(r.set.byID) >= limit
}

// Set sets a timer, and returns its id. isAbout reports whether the running handler deals with an entity.
func (r *Rules) Set(wait time.Duration, name string, data script.JSON, isAbout func(entity.ID) bool) int64 {
	t := timer{Name: name, Data: data, Wait: max(clock.Time(wait.Milliseconds()), 1)}
	t.At, t.Entities = r.z.Now+t.Wait, r.entitiesIn(data, isAbout)
	return r.set.addToChain(t, r.cause)
}

// Cancel cancels a timer, and reports whether it was still to ring.
func (r *Rules) Cancel(id int64) bool {
	p := r.set.byID[id]
	if p != nil {
		r.set.remove(p)
	}
	return p != nil
}

// CancelAll cancels the timers that have a name, and reports whether there were any.
func (r *Rules) CancelAll(name string) bool {
	found := r.set.where(func(p *pending) bool { return p.Name == name })
	for _, p := range found {
		r.set.remove(p)
	}
	return len(found) > 0
}

// Len returns how many timers are set.
func (r *Rules) Len() int { return len(r.set.byID) }

// All returns the timers in the order that they will ring.
func (r *Rules) All() (all []zoneio.ScriptTimer) {
	for _, p := range r.set.all() {
		all = append(all, zoneio.ScriptTimer(p.timer))
	}
	return all
}

func (r *Rules) ring(id uint64) {
	p := r.set.byID[int64(id)]
	if r.z.Handlers.Budget.World.Exhausted() {
		r.z.Timers.Set(&p.entry, r.z.Now+1)
		return
	}
	r.set.remove(p)
	c := &cause{rung: &p.timer, aliases: aliasesOf(p.Entities)}
	dispatch.NotifyIn(r.z.Handlers, r.causedBy(c), event.Timer{Name: p.Name, Data: json.RawMessage(p.Data)})
}
