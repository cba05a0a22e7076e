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

// logouts ends routes. A character may stay after its client has gone for two reasons: the link dropped and
// the client may resume, or the client left in a fight.
type logouts struct {
	*step
	lifecycle *lifecycle

	lingerers []*presence // those who stay without a client
}

func (lo *logouts) logout(route *shard.Route) {
	p := lo.ending(route, Logout{route})
	if p == nil {
		return
	}
	if p.route != route {
		lo.lifecycle.dismiss(p, proto.Reason_NONE)
	}
	p.wanted, p.graceUntil, p.fightUntil, p.leaveBy = nil, 0, 0, lo.now.Add(lo.config.FightGrace)
	lo.lifecycle.reconcile(p)
}

func (lo *logouts) dropped(m Dropped) {
	route := m.Route
	p := lo.ending(route, m)
	if p == nil {
		return
	}
	lo.lifecycle.chat.linkLost(p, m.Unnoticed)
	if p.route != route || lo.config.LinkGrace == 0 {
		lo.logout(route)
		return
	}
	p.graceUntil = lo.now.Add(lo.config.LinkGrace)
	lo.linger(p)
	lo.lifecycle.request(Request{Name: p.name, Operation: zoneio.Operation{Verb: zoneio.Halt}})
}

// ending returns the presence whose wanted route ends now, or nil. The end is postponed if the route has followed
// the character from another node, and is not yet in: to its client the character never left the world, so the
// client is owed the answers to its commands, and time to resume.
func (lo *logouts) ending(route *shard.Route, end Message) *presence {
	p := lo.presences.byID[route.Character()]
	if p == nil || p.wanted != route {
		return nil
	}
	if route.Continues() && p.route != route && p.state != queued && p.state != awaitingNode {
		p.postponed = end
		return nil
	}
	p.postponed = nil
	return p
}

func (lo *logouts) retryPostponed(p *presence) {
	end := p.postponed
	p.postponed = nil
	switch m := end.(type) {
	case Logout:
		lo.logout(m.Route)
	case Dropped:
		lo.dropped(m)
	}
}

// resume is a login that only the client of the character's latest route may make.
func (lo *logouts) resume(m Resume) {
	switch p := lo.presences.byID[m.Route.Character()]; {
	case p != nil && p.wanted != nil && p.wanted.Serial == m.Serial:
		lo.lifecycle.login(m.Route, m.MutedFor, p.custody.resumes)
	case lo.config.Node != 0 && m.Serial != 0 && (p == nil || p.wanted == nil && !p.custody.staysHere()):
		lo.lifecycle.login(m.Route, m.MutedFor, m.Serial) // the route before may be another node's
	default:
		lo.emit(End{m.Route.Sink, proto.Reason_SESSION_OVER})
	}
}

func (lo *logouts) leave(p *presence) {
	switch force := lo.stopping || lo.now >= p.leaveBy; {
	case force || lo.now >= p.fightUntil:
		lo.begin(p, loggingOut, zoneio.Logout{Now: force}, nil)
	case p.trip != nil || len(p.requests) > 0:
		lo.lifecycle.serve(p)
	}
}

// stillFighting lets the client go, and tries again when the fight should be over.
func (lo *logouts) stillFighting(p *presence, until world.Time) {
	lo.emit(End{p.route.Sink, proto.Reason_NONE})
	p.become(playing)
	p.fightUntil = until
	lo.directory.Changed(p.id)
	lo.linger(p)
}

func (lo *logouts) linger(p *presence) {
	if !p.lingers {
		p.lingers, lo.lingerers = true, append(lo.lingerers, p)
	}
	lo.wake(lo.now.Add(lingerPause))
}

func (lo *logouts) tick() {
	lo.lingerers = slices.DeleteFunc(lo.lingerers, func(p *presence) bool {
		switch {
		case p.state == recovering:
			lo.allowReload(p)
		case p.graceUntil != 0 && lo.now >= p.graceUntil && p.wanted != nil:
			lo.logout(p.wanted)
		case p.route != nil && p.wanted == nil:
			lo.lifecycle.reconcile(p)
		}
		p.lingers = p.state == recovering || p.route != nil && (p.wanted == nil || p.graceUntil != 0)
		return !p.lingers
	})
	if len(lo.lingerers) > 0 {
		lo.wake(lo.now.Add(lingerPause))
	}
}

// allowReload ends the wait that dropUnrecovered began, if it is over.
func (lo *logouts) allowReload(p *presence) {
	if lo.stopping || lo.now >= p.reloadAt && !lo.saving.Stalled {
		p.become(offline)
		p.reloadAt = 0
		lo.lifecycle.reconcile(p)
	}
}
