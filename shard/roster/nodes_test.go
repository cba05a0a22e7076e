package roster_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/shard/lease"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// nodeRealm is the rosters of several nodes. It plays their shards, their database, their clients and NATS, all
// of which answer at once.
type nodeRealm struct {
	testing.TB
	world   *content.World
	now     world.Time
	nodes   []*realmNode // the oldest first
	lastID  shard.NodeID
	plan    shard.Plan
	players []*realmPlayer // by id, from 1
	groups  []social.Group
	mail    []func()
	// shards, if set, is how many each public map has.
	shards   int
	cooldown time.Duration
	// lose, if set, says whether a message between nodes is lost.
	lose func(from, to shard.NodeID) bool
}

type realmNode struct {
	store.Member
	roster *roster.Roster
	shards map[shard.ID]roster.Open
	// traffic counts the bytes that it has sent to NATS and has had from it.
	traffic int
}

// realmPlayer is a character's row in the database, its place in a zone, and its client.
type realmPlayer struct {
	realm *nodeRealm
	world.Character
	custody shard.Custody

	node    *realmNode // nil while it is in no zone
	shard   shard.ID
	trip    zoneio.Trip
	refusal proto.Reason

	route    *shard.Route
	mutedFor time.Duration
	// told is what its client has been sent, if it listens.
	listens bool
	told    []*proto.Social
	// notices, groups and mutedUntil are what its zones have been told.
	notices    []string
	groups     zoneio.Groups
	mutedUntil world.Time
}

// newNodeRealm returns a realm with no node yet. It has the private map "den", and public ones from "map0" on.
func newNodeRealm(t testing.TB, maps, players int) *nodeRealm {
	var sketch strings.Builder
	sketch.WriteString("-- world.toml --\nstart = { map = 'map0', x = 0, y = 0 }\n[map.den]\nprivate = true\n")
	sketch.WriteString("-- den --\n..\n")
	for i := range maps {
		fmt.Fprintf(&sketch, "-- map%d --\n..\n", i)
	}
	r := &nodeRealm{TB: t, world: worldtest.Sketch(t, sketch.String()), now: 1_000_000}
	for i := range players {
		c := saved.NewCharacter(r.world, fmt.Sprint("player-", i), r.world.Start)
		c.ID, c.Map = world.CharacterID(i+1), fmt.Sprint("map", i%maps)
		r.players = append(r.players, &realmPlayer{realm: r, Character: c})
	}
	return r
}

// group saves a party or a guild, for the nodes that start later.
func (r *nodeRealm) group(circle proto.Roll_Circle, members ...*realmPlayer) {
	g := social.Group{ID: int64(len(r.groups) + 1), Circle: circle}
	if circle == proto.Roll_GUILD {
		g.Name = fmt.Sprint("guild ", g.ID)
	}
	for _, p := range members {
		g.Members = append(g.Members, social.Member{ID: p.ID, Name: p.Name})
	}
	g.Members[0].Rank = proto.Member_LEADER
	r.groups = append(r.groups, g)
}

// start adds nodes, and waits until all have agreed.
func (r *nodeRealm) start(count int) {
	size := roster.Size{Count: max(r.shards, 1), Max: max(r.shards, 1), Capacity: 9999}
	tuning := roster.Tuning{Maps: slices.Repeat([]roster.Size{size}, len(r.world.Maps)), LinkGrace: 10 * time.Second}
	tuning.Settings.ShardCooldown = r.cooldown
	for range count {
		r.lastID++
		n := &realmNode{Member: store.Member{ID: r.lastID, Name: fmt.Sprint(r.lastID)}}
		config := roster.Config{World: r.world, Tuning: tuning, Node: n.ID, FirstShard: shard.ID(n.ID) << 32}
		n.roster, _ = roster.New(config)
		n.shards, r.nodes = map[shard.ID]roster.Open{}, append(r.nodes, n)
	}
	r.renew()
	r.wait(5 * time.Second)
}

func (r *nodeRealm) node(id shard.NodeID) *realmNode {
	return r.nodes[slices.IndexFunc(r.nodes, func(n *realmNode) bool { return n.ID == id })]
}

func (r *nodeRealm) renew() {
	var members []store.Member
	var ids []shard.NodeID
	for _, n := range r.nodes {
		members, ids = append(members, n.Member), append(ids, n.ID)
	}
	r.plan = lease.Share(r.plan, members, r.nodes[0].roster.Needs())
	for _, n := range r.nodes {
		r.send(n, roster.LeaseRenewed{Members: ids, Plan: r.plan})
	}
}

// realmTick is the resolution of the realm's clock.
const realmTick = 20 * time.Millisecond

func (r *nodeRealm) wait(d time.Duration) {
	for end := r.now.Add(d); r.now < end; {
		r.deliver()
		r.now = r.now.Add(realmTick)
		if r.now%500 == 0 {
			r.renew()
		}
		for _, n := range r.nodes {
			if n.roster.Due() <= r.now {
				r.send(n, nil)
			}
		}
	}
	r.deliver()
}

func (r *nodeRealm) deliver() {
	for len(r.mail) > 0 {
		r.deliverOnce()
	}
}

// deliverOnce handles the messages that wait, and not those that they lead to.
func (r *nodeRealm) deliverOnce() {
	mail := r.mail
	r.mail = nil
	for _, step := range mail {
		step()
	}
}

func (r *nodeRealm) send(n *realmNode, m roster.Message) {
	r.mail = append(r.mail, func() {
		for _, e := range n.roster.Step(r.now, m) {
			r.carryOut(n, e)
		}
	})
}

func (r *nodeRealm) carryOut(n *realmNode, effect roster.Effect) {
	switch e := effect.(type) {
	case roster.Open:
		n.shards[e.Shard] = e
	case roster.Post:
		r.handleOrder(n, e)
	case roster.Publish:
		r.publish(n, e)
	case roster.Tell:
		e.Sink.Send(e.Frames)
	case roster.Redirect:
		e.Sink.Redirect(e.To)
	case roster.Load:
		p := r.players[e.ID-1]
		if p.custody.Node == 0 {
			p.custody.Node = n.ID
		}
		r.send(n, roster.Loaded{ID: p.ID, Character: p.Character, Custody: p.custody})
	case roster.SaveCustody:
		r.players[e.Custody.Character-1].custody = e.Custody
		r.send(n, roster.Committed{Custody: []shard.Custody{e.Custody}})
	case roster.Scan:
		r.send(n, roster.Scanned{Asked: e, Groups: r.groups})
	case roster.SaveGroups:
		for _, g := range e.Groups {
			r.groups = slices.DeleteFunc(slices.Clone(r.groups), func(old social.Group) bool { return old.ID == g.ID })
			if len(g.Members) > 0 {
				r.groups = append(r.groups, g)
			}
		}
	}
}

func (r *nodeRealm) publish(from *realmNode, e roster.Publish) {
	from.traffic += len(e.Data)
	for _, to := range r.nodes {
		if to == from || e.To != 0 && e.To != to.ID || r.lose != nil && r.lose(from.ID, to.ID) {
			continue
		}
		m, err := roster.Decode(e.Data)
		if err != nil {
			r.Fatal(err)
		}
		to.traffic += len(e.Data)
		r.send(to, m)
	}
}

// handleOrder answers an order as a zone would.
func (r *nodeRealm) handleOrder(n *realmNode, post roster.Post) {
	id := post.Order.Character
	report := func(news zoneio.News) {
		r.send(n, roster.Report{Shard: post.Shard, Report: zoneio.Report{Character: id, News: news}})
	}
	if id == 0 {
		if order, ok := post.Order.Order.(zoneio.HandOver); ok {
			report(zoneio.HandedOver{Final: order.Final})
		}
		return
	}
	switch p := r.players[id-1]; order := post.Order.Order.(type) {
	case zoneio.Admit:
		open := n.shards[post.Shard]
		p.Character, p.node, p.shard = order.Handoff.Character, n, post.Shard
		p.Map, p.Shard = open.Map.Name, open.Number
		p.groups, p.mutedUntil = order.Groups, order.MutedUntil
		if order.Handoff.Trip.Cooldown {
			p.NextShardChange = r.now.Add(r.cooldown)
		}
		report(zoneio.Settled{})
	case zoneio.Rejoin:
		report(zoneio.Settled{})
	case zoneio.Operation:
		report(zoneio.Operated{})
	case zoneio.Groups:
		p.groups = order
	case zoneio.Notice:
		p.notices = append(p.notices, order.Text)
	case zoneio.Evict:
		purposes := map[bool]zoneio.Purpose{true: zoneio.Evicted, false: zoneio.Rebalanced}
		p.travel(zoneio.Trip{Purpose: purposes[order.Closing], Map: p.Map})
	case zoneio.Stay:
		p.refusal = order.Reason
	case zoneio.Depart:
		p.Epoch, p.node = p.Epoch+1, nil
		report(zoneio.Departed{Handoff: zoneio.Handoff{Character: p.Character, Trip: p.trip}})
	case zoneio.Logout:
		p.node = nil
		report(zoneio.LoggedOut{Character: p.Character})
	}
}

func (p *realmPlayer) connect(n *realmNode, resumes uint64) {
	p.route = shard.NewRoute(p.ID, p, 1)
	p.route.Serial = uint64(p.realm.now)<<8 | uint64(n.ID)
	if resumes == 0 {
		p.realm.send(n, roster.Login{Route: p.route, MutedFor: p.mutedFor})
	} else {
		p.realm.send(n, roster.Resume{Route: p.route, Serial: resumes, MutedFor: p.mutedFor})
	}
}

func (p *realmPlayer) login()  { p.connect(p.realm.nodes[int(p.ID)%len(p.realm.nodes)], 0) }
func (p *realmPlayer) logout() { p.realm.send(p.node, roster.Logout{Route: p.route}) }

func (p *realmPlayer) report(news zoneio.News) {
	p.realm.send(p.node, roster.Report{Shard: p.shard, Report: zoneio.Report{Character: p.ID, News: news}})
}

func (p *realmPlayer) travel(trip zoneio.Trip) {
	p.trip = trip
	p.report(zoneio.SeatWanted{Trip: trip})
}

func (p *realmPlayer) warp(area string) { p.travel(zoneio.Trip{Purpose: zoneio.ToCell, Map: area}) }

func (p *realmPlayer) Redirect(to shard.Redirect) { p.connect(p.realm.node(to.To), to.Stay) }
func (p *realmPlayer) End(proto.Reason)           {}

func (p *realmPlayer) Send(frames []byte) {
	for p.listens && len(frames) > 0 {
		body, size, _ := proto.SplitFrame(frames, proto.MaxServerFrame)
		var m proto.ServerMessage
		if err := protobuf.Unmarshal(body, &m); err != nil || size == 0 {
			p.realm.Fatalf("%s was sent %q: %v", p.Name, frames, err)
		}
		p.told, frames = append(p.told, m.GetSocial()), frames[size:]
	}
}
