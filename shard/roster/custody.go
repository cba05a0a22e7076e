package roster

import (
	"cmp"
	"slices"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// The database says which node owns a character. A load claims it, and the roster cedes it,
// to another node or to nobody, through the save queue and so after its last save. Until that
// commit the character is busy here, and from then on it is the other node's alone.

// A character that has been committed to this node waits so long for its client. Then one in a
// handoff enters as a dropped link, and one that was logging in is let go.
const (
	handoffPatience = 2 * time.Second
	loginPatience   = 20 * time.Second
)

// customs is the characters that wait on the database.
type customs struct {
	arrivals map[world.CharacterID]world.Time // since when each has been seen unclaimed
	stranded []*presence                      // logins that wait for a node that may be dead
}

// tenure is the part of a presence that concerns its ownership.
type tenure struct {
	owned bool
	// resumes is the stay that the wanted route claims, until the database has confirmed it.
	resumes uint64
	inbound shard.Custody // as it was loaded, until its passage is taken up
	ceding  *cession
	awaits  shard.NodeID // in customs.stranded
}

// cession is a change of owner that waits for its commit.
type cession struct {
	shard.Custody
	follower *shard.Route // whose client is to be redirected
	from     string       // the map, if it is a handoff
}

// noteStay lets the client of p's route resume even if this node dies.
func (r *Roster) noteStay(p *presence) {
	if p.owned {
		r.emit(Entrust{shard.Custody{Character: p.id, Node: r.config.Node, Stay: p.route.Serial}})
	}
}

func (r *Roster) cede(p *presence, c cession) {
	c.Character, p.busy, p.ceding = p.id, true, &c
	r.emit(Entrust{c.Custody})
}

// passLogin has another node bring an offline character into the world.
func (r *Roster) passLogin(p *presence, to *seats) {
	if !r.alive(to.node) {
		r.strand(p, to.node, to.area.Name)
		return
	}
	r.expect(to)
	way := &shard.Passage{To: to.node, Login: true, Shard: to.number}
	r.cede(p, cession{Custody: shard.Custody{Node: to.node, Stay: p.wanted.Serial, Passage: way}, follower: p.wanted})
}

// export commits a handoff to the node of its far shard. It cannot be returned, so its seat is freed.
func (r *Roster) export(p *presence, h zoneio.Handoff) {
	to := p.passage.to
	c := cession{follower: cmp.Or(p.wanted, p.route), from: h.Character.Map}
	c.Node, c.Passage = to.node, &shard.Passage{To: to.node, Shard: to.number, Epoch: h.Character.Epoch, Trip: h.Trip, Failure: h.Failure, GraceUntil: p.graceUntil}
	c.Passage.Timers = h.Timers
	if gone := p.wanted == nil && (p.leaveBy == 0 || p.fightUntil != 0); !gone {
		c.Stay = c.follower.Serial
	}
	if c.follower != p.route {
		r.emit(End{p.route.Sink, proto.Reason_TAKEN_OVER})
	}
	r.expect(to)
	r.unseat(p)
	r.cede(p, c)
}

// ceded ends a cession, now that it is durable.
func (r *Roster) ceded(p *presence) {
	c := p.ceding
	if p.wanted == c.follower {
		p.wanted = nil
	}
	if c.follower != nil {
		r.redirect(c.follower, c.Node, c.Stay)
	}
	if way := p.passage; way != nil {
		if way.departed {
			r.emit(Crossed{r.now.Sub(p.tripSince), c.from, way.to.area.Name})
		}
		r.seeOff(p, c.Passage.Epoch)
	}
	p.busy, p.route, p.passage, p.last, p.graceUntil, p.tenure = false, nil, nil, nil, 0, tenure{resumes: p.resumes}
	r.reconcile(p)
}

func (r *Roster) redirect(route *shard.Route, to shard.NodeID, stay uint64) {
	if sink, ok := route.Sink.(shard.Redirector); ok {
		r.emit(Redirect{sink, shard.Redirect{To: to, Stay: stay, Applied: route.Answered()}})
	} else {
		r.emit(End{route.Sink, proto.Reason_SESSION_OVER})
	}
}

// claimed takes up what a load has found of a character's owner, and reports whether that is this node.
func (r *Roster) claimed(p *presence, m Loaded) bool {
	switch owner := m.Custody.Node; {
	case owner == r.config.Node:
		if p.resumes != 0 && p.resumes != m.Custody.Stay {
			r.dismiss(p, proto.Reason_SESSION_OVER)
		}
		if way := m.Custody.Passage; way != nil && way.To != owner {
			m.Custody.Passage = nil
		}
		p.owned, p.resumes, p.inbound = owner != 0, 0, m.Custody
		return true
	case p.wanted == nil:
	case r.alive(owner):
		r.redirect(p.wanted, owner, p.resumes)
		p.wanted, p.resumes = nil, 0
	default:
		r.strand(p, owner, m.Character.Map)
	}
	return false
}

// strand has a login wait until a node renews its lease or is evicted.
func (r *Roster) strand(p *presence, node shard.NodeID, area string) {
	p.awaits, r.stranded = node, append(r.stranded, p)
	r.tellQueued(p, area, 1)
}

func (r *Roster) retryLogins() {
	stranded := r.stranded
	r.stranded = nil
	for _, p := range stranded {
		if node := r.peer(p.awaits); node != nil && node.late {
			r.stranded = append(r.stranded, p)
		} else if p.awaits != 0 {
			p.awaits = 0
			r.reconcile(p)
		}
	}
}

// watchArrivals loads those whose clients have not come.
func (r *Roster) watchArrivals(all []shard.Custody) {
	was := r.arrivals
	r.arrivals = map[world.CharacterID]world.Time{}
	for _, a := range slices.SortedFunc(slices.Values(all), func(a, b shard.Custody) int { return cmp.Compare(a.Character, b.Character) }) {
		if r.characters[a.Character] != nil || r.stopping {
			continue
		}
		since, patience := cmp.Or(was[a.Character], r.now), handoffPatience
		if a.Passage.Login {
			patience = loginPatience
		}
		if r.arrivals[a.Character] = since; r.now >= since.Add(patience) {
			r.load(r.presence(a.Character))
		}
	}
}

// landing reports whether p has been loaded in the middle of a handoff.
func (p *presence) landing() bool { return p.inbound.Passage != nil && !p.inbound.Passage.Login }

// land goes on with a handoff that another node began.
func (r *Roster) land(p *presence) {
	from, unclaimed := p.inbound, p.wanted == nil
	if unclaimed {
		p.wanted = shard.NewRoute(p.id, nobody{}, 1)
		p.wanted.Serial = from.Stay
	}
	route, h := p.wanted, zoneio.Handoff{Character: *p.last, Trip: from.Passage.Trip, Failure: from.Passage.Failure}
	if h.Character.Epoch = max(h.Character.Epoch, from.Passage.Epoch); h.Trip.Seq > route.Answered() {
		h.Trip.Seq = 0 // it was another connection's
	}
	h.Timers = from.Passage.Timers
	r.freeBerth(p.id)
	r.takeUp(p)
	r.sendAfresh(p, h, from.Passage.Shard)
	switch {
	case !unclaimed:
	case from.Stay == 0:
		r.logout(route)
	default:
		r.dropped(route)
		p.graceUntil = min(p.graceUntil, cmp.Or(from.Passage.GraceUntil, world.Never))
	}
}

// nobody is the sink of a character whose client has not followed it.
type nobody struct{}

func (nobody) Send([]byte)      {}
func (nobody) End(proto.Reason) {}
