package roster_test

import (
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/zoneio"
)

func (p *realmPlayer) ask(circle proto.Roll_Circle, verb proto.Petition_Verb, name string) {
	p.report(zoneio.Petitioned{Circle: circle, Verb: verb, Name: name})
	p.realm.wait(time.Second)
}

func (p *realmPlayer) requireNotices(want ...string) {
	p.realm.Helper()
	if diff := cmp.Diff(want, p.notices); diff != "" {
		p.realm.Fatalf("the notices of %s (-want +got):\n%s", p.Name, diff)
	}
	p.notices = nil
}

// spread returns a realm whose three players are on three nodes, the coordinator's last.
func spread(t *testing.T) (r *nodeRealm, a, b, c *realmPlayer) {
	r = newNodeRealm(t, 3, 3)
	r.open(3)
	all := slices.SortedFunc(slices.Values(r.players), func(a, b *realmPlayer) int { return int(b.node.ID - a.node.ID) })
	if all[0].node == all[1].node || all[1].node == all[2].node {
		t.Fatal("two players share a node")
	}
	return r, all[0], all[1], all[2]
}

func TestAWhisperToAnotherNodeIsReadOrReturned(t *testing.T) {
	r, a, b, _ := spread(t)
	waits := b.Name + " is disconnected. Your whisper is waiting."
	drop := func() {
		r.send(b.node, roster.Dropped{Route: b.route})
		r.wait(time.Second)
	}
	a.whisper(b.Name, "read")
	r.wait(2 * time.Second)
	drop()
	a.whisper(b.Name, "kept")
	r.wait(time.Second)
	a.requireNotices(waits)
	b.connect(b.node, b.route.Serial)
	r.wait(2 * time.Second)
	a.requireHeard("read", "kept")
	b.requireHeard("read", "kept")

	drop()
	a.whisper(b.Name, "lost")
	r.wait(11 * time.Second)
	a.requireNotices(waits)
	a.requireHeard("lost", "NO_SUCH_CHARACTER")
	b.requireHeard()

	b.login()
	r.wait(time.Second)
	a.whisper(b.Name, "into a dead link")
	r.wait(30 * time.Second)
	r.send(b.node, roster.Dropped{Route: b.route, Unnoticed: time.Minute})
	r.wait(time.Second)
	a.requireHeard("into a dead link", "NO_SUCH_CHARACTER")
}

func TestEveryNodeLearnsOfAChangeInAGuild(t *testing.T) {
	r, a, b, c := spread(t)
	const guild = proto.Roll_GUILD
	a.ask(guild, proto.Petition_FOUND, "Wolves")
	b.ask(guild, proto.Petition_FOUND, "W0Ives")
	b.requireHeard("NAME_TAKEN")
	for _, p := range []*realmPlayer{b, c} {
		a.ask(guild, proto.Petition_ADD, p.Name)
		p.ask(guild, proto.Petition_ACCEPT, "")
	}
	a.ask(guild, proto.Petition_PROMOTE, b.Name)
	b.requireNotices("You are now an officer of the guild Wolves.")
	b.warp(c.Map)
	r.wait(time.Second)
	want := zoneio.Group{ID: a.groups.Guild.ID, Name: "Wolves", Size: 3, Members: []zoneio.Member{
		{ID: a.ID, Name: a.Name, Rank: proto.Member_LEADER}, {ID: b.ID, Name: b.Name, Rank: proto.Member_OFFICER},
		{ID: c.ID, Name: c.Name},
	}}
	for i, p := range []*realmPlayer{a, b, c} {
		want.Rank = want.Members[i].Rank
		if diff := cmp.Diff(zoneio.Groups{Guild: want}, p.groups); diff != "" {
			t.Errorf("the zone of %s (-want +got):\n%s", p.Name, diff)
		}
	}
	c.ask(guild, proto.Petition_LEAVE, "")
	b.warp(r.world.Maps[1].Name)
	a.ask(guild, proto.Petition_REMOVE, b.Name)
	a.requireNotices()
	b.requireNotices(a.Name + " has removed you from the guild Wolves.")
	c.requireNotices()
	if b.groups.Guild.ID != 0 || a.groups.Guild.Size != 1 {
		t.Errorf("their zones have %+v and %+v", a.groups, b.groups)
	}
}

func TestAMuteFollowsACharacterToAnotherNode(t *testing.T) {
	r, a, b, _ := spread(t)
	a.mutedFor = time.Hour
	a.warp(b.Map)
	r.wait(time.Second)
	if a.node != b.node || a.mutedUntil <= r.now {
		t.Errorf("it is on node %d, muted until %d at %d", a.node.ID, a.mutedUntil, r.now)
	}
}

func TestAPartyOnAnotherNodeWaitsForTheCooldown(t *testing.T) {
	r := newNodeRealm(t, 2, 2)
	r.shards, r.cooldown = 2, time.Minute
	r.open(2)
	leader, hopper := r.players[0], r.players[1]
	hopper.warp(leader.Map)
	r.wait(time.Second)
	for _, number := range []int{leader.Shard, 3 - leader.Shard} {
		hopper.travel(zoneio.Trip{Purpose: zoneio.ToShard, Map: hopper.Map, Shard: number, Cooldown: true})
		r.wait(time.Second)
	}
	requireApart := func(after string) {
		t.Helper()
		r.wait(2 * time.Second)
		if hopper.Map != leader.Map || hopper.node == leader.node {
			t.Fatalf("after %s it is in %s/%d, and the leader in %d", after, hopper.Map, hopper.Shard, leader.Shard)
		}
	}
	leader.ask(proto.Roll_PARTY, proto.Petition_ADD, hopper.Name)
	hopper.ask(proto.Roll_PARTY, proto.Petition_ACCEPT, "")
	requireApart("joining")
	hopper.logout()
	r.wait(time.Second)
	hopper.connect(leader.node, 0)
	requireApart("a login")
	for _, number := range []int{1, 2} { // It returns from each node in turn.
		hopper.warp("map1")
		r.wait(time.Second)
		hopper.travel(zoneio.Trip{Purpose: zoneio.ToShard, Map: "map1", Shard: number})
		r.wait(time.Second)
		hopper.warp(leader.Map)
		requireApart("a return")
	}
	r.wait(time.Minute)
	if hopper.Shard != leader.Shard || hopper.NextShardChange <= r.now {
		t.Errorf("at %d it is in shard %d, with a cooldown until %d", r.now, hopper.Shard, hopper.NextShardChange)
	}
}
