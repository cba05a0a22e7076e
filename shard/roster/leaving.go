package roster

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// lingerPause is the time between looks at those who are about to leave.
const lingerPause = 250 * time.Millisecond

// A character may outstay its client for two reasons: the link dropped and the
// client may resume, or the client left in a fight.

func (r *Roster) logout(route *shard.Route) {
	p := r.characters[route.Character()]
	if p == nil || p.wanted != route || r.postpone(p, Logout{route}) {
		return
	}
	if p.route != route {
		r.dismiss(p, proto.Reason_NONE)
	}
	p.wanted, p.graceUntil, p.fightUntil, p.leaveBy = nil, 0, 0, r.now.Add(r.config.FightGrace)
	r.reconcile(p)
}

func (r *Roster) dropped(route *shard.Route) {
	p := r.characters[route.Character()]
	if p != nil && p.wanted == route && r.postpone(p, Dropped{route}) {
		return
	}
	if p == nil || p.wanted != route || p.route != route || r.config.LinkGrace == 0 {
		r.logout(route)
		return
	}
	p.graceUntil = r.now.Add(r.config.LinkGrace)
	r.linger(p)
	r.request(Request{Name: p.name, Operation: zoneio.Operation{Verb: zoneio.Halt}})
}

// postpone keeps the end of a route that has followed its character here and is not yet in. To
// its client the character never left the world, so it is owed its answers and its grace.
func (r *Roster) postpone(p *presence, end Message) bool {
	if p.postponed = nil; p.wanted.Continues() && p.route != p.wanted && p.waitsFor == nil && p.awaits == 0 {
		p.postponed = end
	}
	return p.postponed != nil
}

func (r *Roster) retryPostponed(p *presence) {
	end := p.postponed
	p.postponed = nil
	switch m := end.(type) {
	case Logout:
		r.logout(m.Route)
	case Dropped:
		r.dropped(m.Route)
	}
}

// resume is a login that only the client of the latest one may make.
func (r *Roster) resume(m Resume) {
	switch p := r.characters[m.Route.Character()]; {
	case p != nil && p.wanted != nil && p.wanted.Serial == m.Serial:
		r.login(m.Route, p.resumes)
	case r.config.Node != 0 && m.Serial != 0 && (p == nil || p.wanted == nil && (!p.owned || p.ceding != nil)):
		r.login(m.Route, m.Serial) // the stay may be another node's
	default:
		r.emit(End{m.Route.Sink, proto.Reason_SESSION_OVER})
	}
}

func (r *Roster) leave(p *presence) {
	switch force := r.stopping || r.now >= p.leaveBy; {
	case force || r.now >= p.fightUntil:
		r.begin(p, zoneio.Logout{Now: force}, nil)
	case p.trip != nil || len(p.requests) > 0:
		r.serve(p)
	}
}

// stillFighting lets the client go, and tries again when the fight should be over.
func (r *Roster) stillFighting(p *presence, until world.Time) {
	r.emit(End{p.route.Sink, proto.Reason_NONE})
	p.busy, p.fightUntil = false, until
	r.touch(p.id)
	r.linger(p)
}

func (r *Roster) linger(p *presence) {
	if !p.lingers {
		p.lingers, r.lingerers = true, append(r.lingerers, p)
	}
	r.wake(r.now.Add(lingerPause))
}

func (r *Roster) tendLingerers() {
	r.lingerers = slices.DeleteFunc(r.lingerers, func(p *presence) bool {
		switch {
		case p.reloadAt != 0:
			r.allowReload(p)
		case p.graceUntil != 0 && r.now >= p.graceUntil && p.wanted != nil:
			r.logout(p.wanted)
		case p.route != nil && p.wanted == nil:
			r.reconcile(p)
		}
		p.lingers = p.reloadAt != 0 || p.route != nil && (p.wanted == nil || p.graceUntil != 0)
		return !p.lingers
	})
	if len(r.lingerers) > 0 {
		r.wake(r.now.Add(lingerPause))
	}
}
