package roster_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/internal/social"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

// busyRealm has the same number of players and of maps for each node, however many nodes there are.
//
// Three players in five are in parties of five, and report their vitals twice a second. The members of one party in
// five go their own ways, and the other parties stay together. With guilds, half of the players are in guilds
// of 25, and each player has three friends. Guilds, friends, whispers and trips pay no heed to nodes.
type busyRealm struct {
	*nodeRealm
	random *rand.Rand
	maps   int
	// bands has those who travel together.
	bands   [][]*realmPlayer
	members []*realmPlayer // of parties
}

func newBusyRealm(t testing.TB, nodes, each int, guilds bool) *busyRealm {
	const mapsEach, partySize = 8, 5
	r := &busyRealm{random: rand.New(rand.NewPCG(1, 2)), maps: nodes * mapsEach}
	r.nodeRealm = newNodeRealm(t, r.maps, nodes*each)
	r.members = r.players[:len(r.players)*3/5]
	loners := slices.Clone(r.players[len(r.members):])
	for party := range slices.Chunk(r.members, partySize) {
		r.group(proto.Roll_PARTY, party...)
		if len(r.groups)%5 == 0 {
			loners = append(loners, party...)
		} else {
			r.bands = append(r.bands, party)
		}
	}
	r.bands = slices.AppendSeq(r.bands, slices.Chunk(loners, 1))
	for _, band := range r.bands {
		area := r.anyMap()
		for _, p := range band {
			p.Map = area
		}
	}
	if guilds {
		r.addGuildsAndFriends()
	}
	r.start(nodes)
	for _, p := range r.players {
		p.connect(r.node(r.plan.Holder(p.Map, 1)), 0)
	}
	r.wait(time.Second)
	return r
}

func (r *busyRealm) addGuildsAndFriends() {
	const guildSize, friends = 25, 3
	mixed := slices.Clone(r.players)
	r.random.Shuffle(len(mixed), func(i, j int) { mixed[i], mixed[j] = mixed[j], mixed[i] })
	for guild := range slices.Chunk(mixed[:len(mixed)/2], guildSize) {
		r.group(proto.Roll_GUILD, guild...)
	}
	for _, p := range r.players {
		for range friends {
			p.Contacts = append(p.Contacts, world.Contact{Name: r.anyone().Name})
		}
	}
}

// shown returns how many characters a node has, or must show to those that it has.
func (r *busyRealm) shown(n *realmNode) int {
	names := map[string]bool{}
	for _, g := range r.groups {
		if slices.ContainsFunc(g.Members, func(m social.Member) bool { return r.players[m.ID-1].node == n }) {
			for _, m := range g.Members {
				names[m.Name] = true
			}
		}
	}
	for _, p := range r.players {
		if p.node == n {
			names[p.Name] = true
			for _, c := range p.Contacts {
				names[c.Name] = true
			}
		}
	}
	return len(names)
}

func (r *busyRealm) anyMap() string       { return fmt.Sprint("map", r.random.IntN(r.maps)) }
func (r *busyRealm) anyone() *realmPlayer { return r.players[r.random.IntN(len(r.players))] }

// play runs a second, in which one in 50 changes map, one in 100 whispers, and one in 500 speaks to a guild.
func (r *busyRealm) play() {
	const ticks = int(time.Second / realmTick)
	times := func(count, oneIn int) int { return (count + r.random.IntN(oneIn*ticks)) / (oneIn * ticks) }
	for tick := range ticks {
		for i := tick % (ticks / 2); i < len(r.members); i += ticks / 2 {
			p := r.members[i]
			p.report(zoneio.Vitals{Health: r.random.IntN(100), MaxHealth: 100, Level: p.Level})
		}
		for range times(len(r.players), 100) {
			r.anyone().report(zoneio.Said{Channel: proto.Chat_WHISPER, To: r.anyone().Name, Text: "Where are you?"})
		}
		for range times(len(r.players), 500) {
			r.anyone().report(zoneio.Said{Channel: proto.Chat_GUILD, Text: "Good evening."})
		}
		for range times(len(r.bands), 50) {
			area := r.anyMap()
			for _, p := range r.bands[r.random.IntN(len(r.bands))] {
				p.warp(area)
			}
			r.deliver()
		}
		r.wait(realmTick)
	}
}

// traffic returns the bytes that the average node and the busiest have sent and received since the last call.
func (r *busyRealm) traffic() (average, most int) {
	for _, n := range r.nodes {
		average, most, n.traffic = average+n.traffic/len(r.nodes), max(most, n.traffic), 0
	}
	return average, most
}

// BenchmarkNodes measures what a second of play costs the roster of one node with 1,000 players, as the realm grows.
// Run it with -benchtime 10x -cpu 1, so that it spans a renewal of the watches and counts the collector's work.
func BenchmarkNodes(b *testing.B) {
	for _, load := range []string{"parties", "guilds"} {
		for _, nodes := range []int{2, 4, 8, 16} {
			b.Run(fmt.Sprint(load, "/", nodes), func(b *testing.B) {
				newBusyRealm(b, nodes, 1000, load == "guilds").measure(b)
			})
		}
	}
}

func (r *busyRealm) measure(b *testing.B) {
	nodes := len(r.nodes)
	r.traffic()
	for b.Loop() {
		r.play()
	}
	average, most := r.traffic()
	b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*nodes), "ms/node/s")
	b.ReportMetric(float64(average)/1000/float64(b.N), "NATS-kB/node/s")
	b.ReportMetric(float64(most)/1000/float64(b.N), "NATS-kB/busiest/s")
	b.ReportMetric(float64(r.shown(r.nodes[0])), "shown/node")
	all := worldtest.LiveHeap()
	r.nodes[0].roster = nil
	followers := worldtest.LiveHeap()
	for _, n := range r.nodes {
		n.roster = nil
	}
	b.ReportMetric(float64(all-followers)/1e6, "MB/coordinator")
	b.ReportMetric(float64(followers-worldtest.LiveHeap())/1e6/float64(nodes-1), "MB/node")
	runtime.KeepAlive(r)
}

// A node that heard of everyone would carry four times as much. Some growth remains, because the mates and the trips of
// a player are less often on its own node.
func TestTheTrafficOfANodeFollowsItsOwnPlayers(t *testing.T) {
	traffic := func(nodes int) int {
		r := newBusyRealm(t, nodes, 250, false)
		r.traffic()
		r.play()
		r.play()
		average, _ := r.traffic()
		return average
	}
	if few, many := traffic(4), traffic(16); many > 2*few {
		t.Errorf("one of 4 nodes carries %d bytes, and one of 16 carries %d", few, many)
	}
}
