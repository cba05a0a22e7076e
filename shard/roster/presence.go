package roster

import (
	"maps"
	"slices"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// presence is what the roster knows of a character that is online, on its way
// in or out, or whose last save is not yet durable.
type presence struct {
	id   world.CharacterID
	busy bool // an operation is under way, and nothing else may start

	// What is wanted.
	wanted    *shard.Route // nil to be offline
	trip      *zoneio.Trip // one that waits for an answer
	deleter   shard.Sink
	requests  []Request
	postponed Message // the end of the wanted route

	// What is so.
	name     string
	bot      bool
	route    *shard.Route // nil while offline
	seat     *seats       // nil until its first shard admits it
	passage  *passage     // during a handoff or a login
	last     *world.Character
	durable  uint64
	location *seats // whose inbox its orders go to

	waitsFor           *content.Map // a seat on it, at this place in its line
	place              int
	tripSince, askedAt world.Time // its latest wish for a seat, and its latest eviction
	offerAt            world.Time // when its trip is next offered to another node

	arrived   bool         // in the society, as one of this node
	epoch     uint64       // of its latest admission
	strayedAt world.Time   // while it is in Roster.strayed
	guestOf   *seats       // the shard that an operator last brought it to
	greeted   *shard.Route // the latest that the society has told all
	held      [][]byte     // lines of chat for its next client

	graceUntil          world.Time // while its link is down
	fightUntil, leaveBy world.Time // when to try a logout again, and when to insist
	reloadAt            world.Time // when it may be loaded again, if a crash left no record of it
	lingers             bool       // in Roster.lingerers

	tenure
}

func (r *Roster) presence(id world.CharacterID) *presence {
	if r.characters[id] == nil {
		r.characters[id] = &presence{id: id}
	}
	return r.characters[id]
}

// reconcile starts the next operation that p needs, if none is under way.
func (r *Roster) reconcile(p *presence) {
	switch {
	case p.busy || p.waitsFor != nil || p.awaits != 0:
	case p.route == nil:
		r.reconcileOffline(p)
	case p.wanted == nil:
		r.leave(p)
	case p.wanted != p.route:
		r.emit(End{p.route.Sink, proto.Reason_TAKEN_OVER}) // even if it was about to log out
		p.route = p.wanted
		r.noteStay(p)
		r.begin(p, zoneio.Rejoin{ViewRate: p.route.ViewRate}, p.route)
	default:
		r.serve(p)
	}
	r.retryPostponed(p)
}

// serve takes up what a character in the world, or an operator, has asked for.
func (r *Roster) serve(p *presence) {
	if p.trip != nil {
		r.answerTrip(p)
	} else if len(p.requests) > 0 {
		r.begin(p, p.requests[0].Operation, nil)
	}
}

func (r *Roster) reconcileOffline(p *presence) {
	saved := p.last == nil || p.durable >= p.last.Revision
	switch {
	case p.deleter != nil:
		if saved {
			p.busy = true
			r.emit(Erase{p.id})
		}
	case p.landing() && !r.stopping:
		r.land(p)
	case p.wanted != nil && p.last != nil:
		r.enter(p)
	case p.wanted != nil:
		r.load(p)
	case saved && p.owned:
		r.cede(p, cession{})
	case saved:
		delete(r.characters, p.id)
	}
}

func (r *Roster) load(p *presence) {
	p.busy = true
	r.emit(Load{p.id})
}

// begin gives an order that the shard will report on.
func (r *Roster) begin(p *presence, order zoneio.Order, route *shard.Route) {
	p.busy = true
	r.order(p, order, route)
}

func (r *Roster) order(p *presence, order zoneio.Order, route *shard.Route) {
	r.emit(Post{p.location.id, shard.Order{Character: p.id, Order: order, Route: route}})
}

// login has a route take a character. If resumes is set, the database must confirm that stay.
func (r *Roster) login(route *shard.Route, resumes uint64) {
	if r.stopping {
		r.emit(End{route.Sink, proto.Reason_SHUTTING_DOWN})
		return
	}
	p := r.presence(route.Character())
	r.dismiss(p, proto.Reason_TAKEN_OVER)
	p.wanted, p.resumes, p.graceUntil, p.fightUntil = route, resumes, 0, 0
	r.reconcile(p)
}

// dismiss ends the route that is wanted for p, if there is one.
func (r *Roster) dismiss(p *presence, reason proto.Reason) {
	if p.wanted != nil {
		r.stopWaiting(p)
		r.emit(End{p.wanted.Sink, reason})
		p.wanted, p.resumes, p.awaits = nil, 0, 0
	}
}

func (r *Roster) loggedOut(p *presence, last world.Character) {
	r.emit(End{p.route.Sink, proto.Reason_NONE})
	r.tellGrave(p.id, zoneio.ClaimCorpse{})
	r.unseat(p)
	p.route, p.last = nil, &last
	r.depart(p)
}

// unseat ends all that p has because it is in a shard of this node.
func (r *Roster) unseat(p *presence) {
	r.release(p.seat)
	r.dropRequests(p, proto.Reason_NO_SUCH_CHARACTER)
	delete(r.byName, saved.NameKey(p.name))
	p.seat, p.location, p.trip, p.guestOf = nil, nil, nil, nil
}

func (r *Roster) loaded(m Loaded) {
	p := r.characters[m.ID]
	if p.busy = false; m.Failure != proto.Reason_NONE {
		r.dismiss(p, m.Failure)
	} else if r.claimed(p, m) {
		p.last, p.durable = &m.Character, m.Character.Revision
	}
	r.reconcile(p)
}

func (r *Roster) committed(m Committed) {
	for i := range m.Batch {
		p := r.characters[m.Batch[i].ID]
		if p == nil {
			continue
		}
		if p.durable = m.Batch[i].Revision; p.location != nil {
			r.order(p, zoneio.Durable{Revision: p.durable}, nil)
		} else {
			r.reconcile(p)
		}
	}
	for _, c := range m.Custody {
		if c.Node != r.config.Node {
			r.ceded(r.characters[c.Character])
		}
	}
}

func (r *Roster) delete(m Delete) {
	switch p := r.presence(m.Character); {
	case p.wanted != nil:
		r.emit(End{m.Asker, proto.Reason_CHARACTER_ONLINE})
	case p.deleter != nil:
		r.emit(End{m.Asker, proto.Reason_BUSY})
	default:
		p.deleter = m.Asker
		r.reconcile(p)
	}
}

func (r *Roster) deleted(m Deleted) {
	p := r.characters[m.ID]
	if r.emit(End{p.deleter, m.Failure}); m.Failure == proto.Reason_NONE {
		r.endDeath(p.id, anyDeath)
		r.forgetMember(p.id)
	}
	p.busy, p.deleter, p.last, p.inbound = false, nil, nil, shard.Custody{}
	r.reconcile(p)
}

func (r *Roster) stop() {
	r.stopping = true
	for _, p := range r.everyone() {
		r.dismiss(p, proto.Reason_SHUTTING_DOWN)
		r.reconcile(p)
	}
}

// everyone returns the presences in an order that does not depend on a map.
func (r *Roster) everyone() (all []*presence) {
	for _, id := range slices.Sorted(maps.Keys(r.characters)) {
		all = append(all, r.characters[id])
	}
	return all
}
