package roster_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// open starts some nodes, and logs every player in.
func (r *nodeRealm) open(nodes int) {
	r.start(nodes)
	for _, p := range r.players {
		p.listens = true
		p.login()
	}
	r.wait(time.Second)
}

// heard returns the lines that a player has been sent since the last call, and the reasons of its rebuffs.
func (p *realmPlayer) heard() (lines []string) {
	for _, m := range p.told {
		if chat := m.GetChat(); chat != nil {
			lines = append(lines, chat.Text)
		} else if rebuff := m.GetRebuff(); rebuff != nil {
			lines = append(lines, rebuff.Reason.String())
		}
	}
	p.told = nil
	return lines
}

func (p *realmPlayer) requireHeard(want ...string) {
	p.realm.Helper()
	if got := p.heard(); !slices.Equal(got, want) {
		p.realm.Fatalf("%s heard %q, and not %q", p.Name, got, want)
	}
}

// sees returns the latest that a player has been told of another, in one of its lists.
func (p *realmPlayer) sees(circle proto.Roll_Circle, other *realmPlayer) (latest *proto.Member) {
	for _, m := range p.told {
		for _, member := range m.GetRoll().GetMembers() {
			if m.GetRoll().Circle == circle && member.Name == other.Name {
				latest = member
			}
		}
	}
	return latest
}

func (p *realmPlayer) whisper(to, text string) {
	p.report(zoneio.Said{Channel: proto.Chat_WHISPER, To: to, Text: text})
}

func (p *realmPlayer) petition(verb proto.Petition_Verb, name string) {
	p.report(zoneio.Petitioned{Circle: proto.Roll_PARTY, Verb: verb, Name: name})
}

func TestWhispersFindStrangersInOrder(t *testing.T) {
	r := newNodeRealm(t, 4, 12)
	speaker, ignorer := r.players[0], r.players[1]
	ignorer.Contacts = []world.Contact{{Name: speaker.Name, Ignored: true}}
	r.open(4)
	want := []string{"IGNORING", "NO_SUCH_CHARACTER"}
	speaker.whisper(ignorer.Name, "hello")
	speaker.whisper("nobody", "hello")
	for _, p := range r.players[2:] {
		speaker.whisper(p.Name, p.Name)
		want = append(want, p.Name)
	}
	r.deliver()
	speaker.requireHeard(want...)
	ignorer.requireHeard()
	for _, p := range r.players[2:] {
		p.requireHeard(p.Name)
	}
}

func TestWhispersPassANodeThatIsCutOff(t *testing.T) {
	for name, lose := range map[string]func(from, to shard.NodeID) bool{
		"mute": func(from, _ shard.NodeID) bool { return from == 3 },
		"deaf": func(_, to shard.NodeID) bool { return to == 3 },
	} {
		t.Run(name, func(t *testing.T) {
			r := newNodeRealm(t, 4, 40)
			r.open(4)
			r.lose = lose
			others := slices.DeleteFunc(slices.Clone(r.players), func(p *realmPlayer) bool { return p.node.ID == 3 })
			for _, p := range others[1:] {
				others[0].whisper(p.Name, "hello")
			}
			r.wait(5 * time.Second)
			for _, p := range others[1:] {
				p.requireHeard("hello")
			}
		})
	}
}

func TestALineReachesOneWhoIsBetweenNodesOnce(t *testing.T) {
	for _, channel := range []proto.Chat_Channel{proto.Chat_WHISPER, proto.Chat_GUILD, proto.Chat_REALM} {
		for steps := range 16 {
			r := newNodeRealm(t, 3, 3)
			speaker, traveller := r.players[0], r.players[1]
			r.group(proto.Roll_GUILD, speaker, traveller)
			r.open(3)
			traveller.warp("map2")
			for range steps {
				r.deliverOnce()
			}
			line := fmt.Sprintf("%v after %d steps", channel, steps)
			speaker.report(zoneio.Said{Channel: channel, To: traveller.Name, Text: line})
			r.wait(time.Second)
			traveller.requireHeard(line)
		}
	}
}

func TestAMapsChatReachesOnlyThatMap(t *testing.T) {
	r := newNodeRealm(t, 2, 4)
	r.open(2)
	r.players[0].report(zoneio.Said{Channel: proto.Chat_MAP, Text: "hello"})
	r.deliver()
	r.players[1].requireHeard()
	r.players[2].requireHeard("hello")
}

func TestListsCatchUpAfterLosses(t *testing.T) {
	for seed := range uint64(10) {
		r, random := newNodeRealm(t, 4, 4), rand.New(rand.NewPCG(seed, 0))
		ada, mate, member, friend := r.players[0], r.players[1], r.players[2], r.players[3]
		ada.Contacts = []world.Contact{{Name: friend.Name}}
		r.group(proto.Roll_PARTY, ada, mate)
		r.group(proto.Roll_GUILD, ada, member)
		r.open(4)
		r.wait(time.Minute) // in which every watch that is not renewed runs out
		r.lose = func(_, _ shard.NodeID) bool { return random.IntN(2) == 0 }
		mate.report(zoneio.Vitals{Health: 7, Level: mate.Level})
		member.report(zoneio.Vitals{Level: 9})
		friend.logout()
		r.wait(time.Second)
		r.lose = nil
		r.wait(3 * time.Second)
		party, guild := ada.sees(proto.Roll_PARTY, mate), ada.sees(proto.Roll_GUILD, member)
		if friends := ada.sees(proto.Roll_FRIENDS, friend); party.Health != 7 || guild.Level != 9 || friends.Online {
			t.Errorf("seed %d: the lists show {%v}, {%v} and {%v}", seed, party, guild, friends)
		}
	}
}

func TestNobodySeemsToLogOutWhenANodeJoins(t *testing.T) {
	r := newNodeRealm(t, 2, 20)
	r.group(proto.Roll_GUILD, r.players...)
	r.open(2)
	r.players[0].told = nil
	r.start(2)
	if len(r.players[0].told) > 0 {
		t.Errorf("a member was told %v", r.players[0].told)
	}
}

func TestStrangersFormAPartyThatLastsWhileTheyAreOnline(t *testing.T) {
	r := newNodeRealm(t, 3, 3)
	r.open(3)
	away := slices.DeleteFunc(slices.Clone(r.players), func(p *realmPlayer) bool { return p.node == r.nodes[0] })
	leader, guest := away[0], away[1]
	leader.petition(proto.Petition_ADD, guest.Name)
	r.wait(55 * time.Second)
	guest.petition(proto.Petition_ACCEPT, "")
	r.wait(3 * time.Minute)
	if len(r.groups) != 1 || r.groups[0].Members[0].ID != leader.ID || !guest.sees(proto.Roll_PARTY, leader).Online {
		t.Fatalf("the groups are %v, and the guest was told %v", r.groups, guest.told)
	}
	leader.logout()
	r.wait(80 * time.Second)
	if r.groups[0].Members[0].ID != guest.ID {
		t.Errorf("long after its leader has left, the party is %v", r.groups[0])
	}
}

func TestATripFindsAStrangerOnAnotherNode(t *testing.T) {
	r := newNodeRealm(t, 4, 4)
	r.open(4)
	ada := r.players[0]
	for _, host := range r.players[1:] {
		ada.travel(zoneio.Trip{Purpose: zoneio.ToCharacter, Name: host.Name})
		r.deliver()
		if ada.shard != host.shard {
			t.Errorf("a trip to %s ended in %s, with %v", host.Map, ada.Map, ada.refusal)
		}
	}
	ada.travel(zoneio.Trip{Purpose: zoneio.ToCharacter, Name: "nobody"})
	r.deliver()
	if ada.refusal != proto.Reason_NO_SUCH_CHARACTER {
		t.Errorf("a trip to nobody got %v", ada.refusal)
	}
}
