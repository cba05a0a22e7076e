package objects

import (
	"bytes"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/nav"
)

// reload has the zone's objects follow a new world. Each keeps its state and the time that it has spent in that.
func (r *Rules) reload(from *content.World) {
	z, before := r.z, from.Maps[r.mapIndex].Placements
	r.mapIndex = z.Map.Index
	if !z.Started() || len(from.Objects)+len(z.World.Objects) == 0 {
		return
	}
	renamed := func(p *content.Placement) identity {
		return identity{p.Key, z.World.CurrentName(content.ObjectThing, p.Object.Kind, from.Edition())}
	}
	existed, onMap := map[identity]bool{}, map[identity]*content.Placement{}
	for i := range before {
		existed[renamed(&before[i])] = true // so one that a handler has removed stays away
	}
	var toAdd []object
	for i := range z.Map.Placements {
		p := &z.Map.Placements[i]
		onMap[identityOf(p)] = p
		if !existed[identityOf(p)] {
			toAdd = append(toAdd, r.asNew(p, true))
		}
	}
	for e := range z.Entities.All {
		if e.Object == nil || e.Gone {
			continue
		}
		o := *r.objects.Of(e)
		next, exists := r.successor(o, renamed(o.Placement), onMap)
		if exists && r.update(e, next) {
			continue
		}
		r.Remove(e)
		if exists {
			toAdd = append(toAdd, next)
		}
	}
	for _, o := range toAdd {
		if r.byIdentity[identityOf(o.Placement)] == 0 { // or two kinds on one cell have become one
			r.add(o)
		}
	}
	r.shedBarriers()
	r.catchUpAll()
}

// shedBarriers removes objects that handlers have placed, while the map's own leave no room for their barriers.
func (r *Rules) shedBarriers() {
	for e := range r.z.Entities.All {
		if r.totals.barriers <= nav.MaxBarriers {
			return
		}
		if o := r.objects.Find(e.Body); o != nil && !e.Gone && !o.fromMap && o.Object.CanBlock() {
			r.Remove(e)
		}
	}
}

// successor returns what an object is in the zone's present world, if that still has it.
func (r *Rules) successor(o object, id identity, onMap map[identity]*content.Placement) (next object, exists bool) {
	p, kind := onMap[id], r.z.World.Objects[id.kind]
	if kind == nil || o.fromMap && p == nil {
		return next, false
	}
	if !o.fromMap {
		p = new(*o.Placement)
		p.Object, p.State = kind, kind.Start
		if start, known := kind.CurrentState(o.State); known {
			p.State = start
		}
	}
	next = r.asNew(p, o.fromMap)
	start, _ := kind.CurrentState(o.State)
	restarted := o.state == o.State && start != p.State // it was as it started, and now starts otherwise
	if state, known := kind.CurrentState(o.state); known && !restarted && !kind.Personal() {
		next.state, next.since, next.user = state, o.since, o.user
	}
	return next, true
}

// update gives an entity its successor, unless clients or the zone's indexes would have to learn of that.
func (r *Rules) update(e *entity.Entity, next object) (done bool) {
	o := r.objects.Of(e)
	if next.state != o.state || next.Name != o.Name || next.Object.Name != e.Name || !bytes.Equal(next.Gaps, o.Gaps) ||
		next.Object.Solid != e.Object.Solid || !protobuf.Equal(r.describe(next.Placement), e.Use) {
		return false
	}
	*o, e.Object = next, next.Object
	r.planEnd(e, o)
	return true
}
