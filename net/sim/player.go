package sim

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/nav"
)

// player is a bot, and the links that it has one after another.
type player struct {
	*sim
	name     string
	scenario bot.Scenario
	driver   bot.Driver // if set, it decides in place of the scenario
	memory   *bot.Memory
	rival    bool // it logs in once, to another player's account

	bot      *bot.Bot // nil between links
	node     *node
	pipe     *gateway.Pipe
	up, down []byte // on their way
	// It dials, sends and receives nothing before these times.
	dialAt, sendAt, receiveAt world.Time
	retired                   bool
}

func (s *sim) addPlayers(count int) {
	sociable := pick(s, 0, count/2, count)
	for i := range count {
		scenario := pick(s, bot.Market, bot.Market, bot.Market, bot.Warp, bot.Warp,
			bot.Play, bot.Play, bot.Crowd, bot.Quest, bot.Quest)
		if i < sociable {
			scenario = bot.Social
		}
		p := &player{sim: s, name: fmt.Sprint("sim-", i), scenario: scenario, memory: new(bot.Memory)}
		if i >= sociable && s.chance(0.2) {
			p.driver = &tinkerer{sim: s}
		}
		s.players = append(s.players, p)
	}
}

func (p *player) id() world.CharacterID { return p.disk.characterOf[p.disk.accounts[p.name].ID] }

func (p *player) dial() {
	p.connect(p.anyNode())
	if p.node.gone {
		return
	}
	p.retired = p.rival
	p.bot = bot.New(bot.Config{
		Name: p.name, Key: botKey, Scenario: p.scenario, Seed: p.random.Uint64(),
		Maps: &p.maps, Memory: p.memory, Note: p.note, Driver: p.driver,
	}, p.clock())
	p.think(nil)
}

// connect dials a node, if that is there.
func (p *player) connect(to *node) {
	p.node = to
	if !to.gone {
		p.pipe = to.gateway.Dial(p.clock())
	}
}

// follow goes on at the node of a redirect.
func (p *player) follow(to *proto.Node) {
	p.tally["redirects"]++
	p.pipe.Close()
	p.up, p.down = nil, nil
	p.connect(p.nodes[slices.IndexFunc(p.nodes, func(n *node) bool { return n.self.Name == to.Name })])
	if p.node.gone {
		p.hangUp()
		return
	}
	p.bot.Follow(p.clock())
	p.think(nil)
}

func (p *player) note(n bot.Note) {
	switch n.Kind {
	case bot.Violated:
		switch at := n.Death.GetPlace(); {
		case n.Violation.Rule == client.WrongBag && p.contested(): // a rival has changed the bag behind its back
		case n.Violation.Rule == client.WrongPlace && p.mayHaveMoved(at.Map, nav.Cell{X: at.X, Y: at.Y}):
		default:
			fail(string(n.Violation.Rule), "%s: %s", p.name, n.Violation.Detail)
		}
	case bot.Traded:
		p.tally["sides of trades"]++
	case bot.Counted:
		p.tally[n.Name] += n.Count
	case bot.Quested:
		p.tally["quests"]++
	case bot.Cast:
		p.tally["casts"]++
	case bot.Heard:
		p.tally["lines heard"]++
	case bot.Looted:
		p.tally["pick-ups"]++
	case bot.Revived:
		p.tally["revivals"]++
		if n.Way == proto.Revival_AT_ENTRANCE {
			p.tally["revivals at an entrance"]++
		}
	case bot.Returned:
		p.tally["returns"]++
	}
}

// mayHaveMoved reports whether a reload could have changed where a ghost revives since it
// was told. The start stands in for a place that is gone.
func (p *player) mayHaveMoved(area string, cell nav.Cell) bool {
	return p.mayBeGone(area, cell) || p.remapped && p.world.Start.Cell == cell
}

func (p *player) contested() bool {
	return slices.ContainsFunc(p.players, func(other *player) bool { return other.rival && other.name == p.name })
}

func (p *player) send() {
	switch {
	case p.bot == nil && !p.retired && p.now >= p.dialAt:
		p.dial()
	case p.bot != nil && len(p.up) > 0 && p.now >= p.sendAt && !p.node.frozen():
		p.pipe.Write(p.clock(), p.up)
		p.up = p.up[:0]
	}
}

// receive gives the bot what has come, which a slow link cuts at any byte.
func (p *player) receive() {
	if p.bot == nil {
		return
	}
	open := p.collect()
	if p.now < p.receiveAt {
		return
	}
	n := len(p.down)
	if open && p.delays() {
		n = p.random.IntN(n + 1)
	}
	pipe := p.pipe
	p.take(n)
	if !open && p.pipe == pipe {
		p.hangUp()
	}
}

func (p *player) collect() (open bool) {
	frames, open := p.pipe.Read()
	p.down = append(p.down, frames...)
	return open
}

func (p *player) take(n int) {
	if n > 0 || !p.clock().Before(p.bot.Due()) {
		data := p.down[:n]
		p.down = p.down[n:]
		p.think(data)
	}
}

// expected is the reasons for which a fault may end a link.
var expected = []proto.Reason{
	proto.Reason_TAKEN_OVER, proto.Reason_KICKED, proto.Reason_SERVER_ERROR, proto.Reason_NAME_TAKEN,
}

var expectedOfNodes = []proto.Reason{proto.Reason_SESSION_OVER, proto.Reason_SHUTTING_DOWN}

func (p *player) think(data []byte) {
	out, err := p.bot.Step(p.clock(), data)
	refusal, refused := errors.AsType[*client.Refusal](err)
	switch {
	case err == nil && p.bot.Redirect() != nil:
		p.follow(p.bot.Redirect())
	case err == nil:
		p.up = append(p.up, out...)
		p.checkDurable()
	case refused && refusal.Reason == proto.Reason_MAP_CLOSED:
		p.hangUp()
		p.dialAt = p.later(time.Minute)
	case errors.Is(err, bot.ErrLeft) || refused && slices.Contains(expected, refusal.Reason),
		p.clustered && errors.Is(err, client.ErrSilent),
		p.clustered && refused && slices.Contains(expectedOfNodes, refusal.Reason):
		p.hangUp()
	default:
		fail("sessions", "%s: %v", p.name, err)
	}
}

// hangUp loses the link, with all that is on its way.
func (p *player) hangUp() {
	if p.bot != nil {
		p.pipe.Close()
		p.bot, p.pipe, p.up, p.down, p.dialAt = nil, nil, nil, nil, p.later(time.Second)
	}
}

func (p *player) leave() {
	if p.bot != nil {
		p.bot.Leave()
		p.think(nil)
	}
}

// logOutTheLiving has each bot leave once it is alive, and reports whether all have been.
func (s *sim) logOutTheLiving() bool {
	all := true
	for _, p := range s.players {
		if p.rival || p.alive() {
			p.retired = true
			p.leave()
		}
		all = all && p.retired
	}
	return all
}

func (p *player) alive() bool {
	return p.bot != nil && p.bot.View() != nil && p.bot.View().Me() != nil &&
		p.bot.View().Me().State <= proto.State_FIGHTING
}

func (s *sim) allHaveLeft() bool {
	return !slices.ContainsFunc(s.players, func(p *player) bool { return p.bot != nil })
}
