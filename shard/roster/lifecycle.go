package roster

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/roster/internal/cluster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// lifecycle decides what each character does next. The parts that carry out a login, a handoff or a logout
// come back to [lifecycle.reconcile] when they have done.
type lifecycle struct {
	*step
	shards    *shardTable
	corpses   *corpses
	chat      *chat
	queue     *loginQueue
	handoffs  *handoffs
	crossings *crossings
	logouts   *logouts

	deliveries *deliveries
}

// reconcile starts the next operation that p needs, if none is under way.
func (lc *lifecycle) reconcile(p *presence) {
	switch p.state {
	case offline:
		p.assertAtRest()
		lc.reconcileOffline(p)
	case playing:
		p.assertAtRest()
		lc.reconcilePlaying(p)
	}
	lc.logouts.retryPostponed(p)
}

func (lc *lifecycle) reconcilePlaying(p *presence) {
	switch {
	case p.wanted == nil:
		lc.logouts.leave(p)
	case p.wanted != p.route:
		lc.emit(End{p.route.Sink, proto.Reason_TAKEN_OVER}) // even if it was about to log out
		p.route = p.wanted
		lc.crossings.saveRoute(p)
		lc.begin(p, rejoining, zoneio.Rejoin{ViewRate: p.route.ViewRate}, p.route)
	default:
		lc.serve(p)
	}
}

// serve starts on what a character in the world, or an operator, has asked for.
func (lc *lifecycle) serve(p *presence) {
	lc.deliveries.serve(p)
	if p.trip != nil {
		lc.handoffs.answerTrip(p)
	} else if len(p.requests) > 0 {
		lc.begin(p, operating, p.requests[0].Operation, nil)
	}
}

func (lc *lifecycle) reconcileOffline(p *presence) {
	if p.deleter != nil && p.midHandoff() {
		lc.emit(End{p.deleter, proto.Reason_CHARACTER_ONLINE})
		p.deleter = nil
	}
	saved := p.last == nil || p.durable >= p.last.Revision
	switch {
	case p.deleter != nil:
		if saved {
			p.become(deleting)
			lc.emit(Erase{p.id})
		}
	case p.midHandoff() && !lc.stopping:
		lc.crossings.continueHandoff(p)
	case p.wanted != nil && p.last != nil:
		lc.handoffs.enter(p)
	case p.wanted != nil:
		lc.load(p)
	case saved && p.custody.owned:
		lc.crossings.release(p, release{})
	case saved:
		delete(lc.presences.byID, p.id)
	}
}

func (lc *lifecycle) load(p *presence) {
	p.become(loading)
	lc.emit(Load{p.id})
}

// login has a route take a character. If resumes is set, the database must confirm that it is the
// serial of the route before.
func (lc *lifecycle) login(route *shard.Route, mutedFor time.Duration, resumes uint64) {
	if lc.stopping {
		lc.emit(End{route.Sink, proto.Reason_SHUTTING_DOWN})
		return
	}
	p := lc.presences.ensure(route.Character())
	lc.dismiss(p, proto.Reason_TAKEN_OVER)
	p.wanted, p.custody.resumes, p.graceUntil, p.fightUntil = route, resumes, 0, 0
	if mutedFor > 0 || p.mutedUntil > lc.now {
		lc.chat.mute(Mute{p.id, mutedFor})
	}
	lc.reconcile(p)
}

// dismiss ends the route that is wanted for p, if there is one.
func (lc *lifecycle) dismiss(p *presence, reason proto.Reason) {
	if p.wanted != nil {
		if reason == proto.Reason_TAKEN_OVER { // The player may have noticed a dead link before the server.
			lc.chat.linkLost(p, replacedDoubt)
		}
		lc.queue.stopWaiting(p)
		lc.emit(End{p.wanted.Sink, reason})
		if p.state == awaitingNode {
			lc.claims.Cancel(p.id)
			p.become(offline)
		}
		p.wanted, p.custody.resumes = nil, 0
	}
}

func (lc *lifecycle) loggedOut(p *presence, last world.Character) {
	p.become(offline)
	lc.emit(End{p.route.Sink, proto.Reason_NONE})
	lc.corpses.post(p.id, zoneio.ClaimCorpse{})
	lc.unseat(p)
	p.route, p.last = nil, &last
	lc.chat.depart(p)
}

// unseat ends all that p has because it is in a shard of this node.
func (lc *lifecycle) unseat(p *presence) {
	lc.shards.release(p.seat)
	lc.dropRequests(p, proto.Reason_NO_SUCH_CHARACTER)
	delete(lc.presences.byName, saved.NameKey(p.name))
	lc.handoffs.dropTrip(p)
	p.seat, p.location, p.guestOf, p.inbox = nil, nil, nil, nil
}

// loaded goes on with a login or an arrival. One that stays here first learns where its party is.
func (lc *lifecycle) loaded(m Loaded) {
	if m.Failure == proto.Reason_NONE && m.Custody.Node == lc.config.Node {
		lc.chat.prepareFor(&m.Character, func() { lc.endLoad(m) })
	} else {
		lc.endLoad(m)
	}
}

func (lc *lifecycle) endLoad(m Loaded) {
	p := lc.presences.byID[m.ID]
	p.become(offline)
	switch {
	case m.Failure != proto.Reason_NONE:
		lc.dismiss(p, m.Failure)
	case m.Custody.Node != lc.config.Node:
		lc.crossings.followOwner(p, m)
	default:
		lc.crossings.claimed(p, m.Custody)
		p.last, p.durable = &m.Character, m.Character.Revision
	}
	lc.reconcile(p)
}

func (lc *lifecycle) committed(m Committed) {
	for i := range m.Batch {
		p := lc.presences.byID[m.Batch[i].ID]
		if p == nil {
			continue
		}
		p.durable = m.Batch[i].Revision
		if p.location != nil {
			lc.order(p, zoneio.Durable{Revision: p.durable}, nil)
		} else {
			lc.reconcile(p)
		}
	}
	for _, c := range m.Custody {
		if c.Node != lc.config.Node {
			lc.crossings.released(lc.presences.byID[c.Character])
		}
	}
}

func (lc *lifecycle) delete(m Delete) {
	p := lc.presences.ensure(m.Character)
	switch {
	case p.wanted != nil:
		lc.emit(End{m.Asker, proto.Reason_CHARACTER_ONLINE})
	case p.deleter != nil:
		lc.emit(End{m.Asker, proto.Reason_BUSY})
	default:
		p.deleter = m.Asker
		lc.reconcile(p)
	}
}

func (lc *lifecycle) deleted(m Deleted) {
	p := lc.presences.byID[m.ID]
	lc.emit(End{p.deleter, m.Failure})
	if m.Failure == proto.Reason_NONE {
		lc.corpses.endDeath(p.id, cluster.AnyDeath)
		lc.forwarder.Deleted(p.id)
	}
	p.become(offline)
	p.deleter, p.last, p.custody.inbound = nil, nil, shard.Custody{}
	lc.reconcile(p)
}

func (lc *lifecycle) stop() {
	lc.stopping = true
	for _, p := range lc.presences.inOrder() {
		lc.dismiss(p, proto.Reason_SHUTTING_DOWN)
		lc.reconcile(p)
	}
}

// handleReport acts on what a shard reports.
func (lc *lifecycle) handleReport(p *presence, news zoneio.News) {
	switch news := news.(type) {
	case zoneio.SeatWanted:
		news.Trip.FollowMaps(lc.config.World)
		p.trip, p.tripSince = &news.Trip, lc.now
		lc.offers.StopWaiting(p.id)
		if news.Trip.Purpose == zoneio.ToCharacter {
			lc.handoffs.findHost(p)
			return
		}
	case zoneio.StaffCommanded:
		lc.emit(StaffLine{p.name, news.Line})
	case zoneio.Operated:
		lc.operated(p, news)
	case zoneio.Departed:
		p.become(inTransit)
		lc.handoffs.forward(p, news.Handoff)
	case zoneio.Returned:
		p.become(inTransit)
		lc.handoffs.bounce(p, news.Handoff, news.Reason)
	case zoneio.Settled:
		lc.handoffs.settle(p)
	case zoneio.StillFighting:
		lc.logouts.stillFighting(p, news.Until)
	case zoneio.LoggedOut:
		lc.loggedOut(p, news.Character)
	}
	lc.reconcile(p)
}

// maxRequests is how many of an operator's requests may wait for one character.
const maxRequests = 64

func (lc *lifecycle) request(m Request) {
	switch p := lc.presences.byName[saved.NameKey(m.Name)]; {
	case p == nil:
		lc.reply(m, zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER})
	case m.Operation.Verb == zoneio.Notify:
		lc.chat.deliver(p, social.Notice(p.id, m.Operation.Text))
		lc.reply(m, zoneio.Operated{})
	case len(p.requests) == maxRequests:
		lc.reply(m, zoneio.Operated{Refusal: proto.Reason_BUSY})
	default:
		p.requests = append(p.requests, m)
		lc.reconcile(p)
	}
}

// operated ends p's first request. A request that met a trip is made again after the trip.
func (lc *lifecycle) operated(p *presence, result zoneio.Operated) {
	p.become(playing)
	if result.Refusal != proto.Reason_IN_TRANSIT {
		lc.reply(p.requests[0], result)
		p.requests = p.requests[1:]
	}
}

// announce asks each character's own shard, so that one in a handoff hears it once too.
func (lc *lifecycle) announce(text string) {
	for _, p := range lc.presences.inOrder() {
		if p.route != nil {
			lc.request(Request{Name: p.name, Operation: zoneio.Operation{Verb: zoneio.Announce, Text: text}})
		}
	}
}

func (lc *lifecycle) kick(m Kick) {
	result := zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER}
	if p := lc.presences.byName[saved.NameKey(m.Name)]; p != nil && p.bound().remote() {
		result.Refusal = proto.Reason_IN_TRANSIT
	} else if p != nil {
		lc.dismiss(p, proto.Reason_KICKED)
		p.leaveBy = 0
		lc.reconcile(p)
		result = zoneio.Operated{}
	}
	lc.reply(Request{Reply: m.Reply}, result)
}
