package sim

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

const (
	// maxStall leaves a command, delayed at every stage, within a bot's patience.
	maxStall = 1200 * time.Millisecond
	maxFuse  = 100
)

// fault is something that goes wrong, on average so many times a second.
type fault struct {
	name   string
	rate   float64
	strike func(*sim)
}

var faults = []fault{
	{"stalls", 4, (*sim).stall},
	{"dropped links", 1, func(s *sim) { pick(s, s.players...).hangUp() }},
	{"logouts", 0.7, func(s *sim) { pick(s, s.players...).leave() }},
	{"double logins", 0.5, (*sim).doubleLogin},
	{"deaths ordered", 1.5, func(s *sim) { s.operate(world.Operation{Verb: world.Kill}) }},
	{"operations", 0.7, (*sim).meddle},
	{"gifts, spawns and summonses", 1, (*sim).gameMaster},
	{"outings", 1, (*sim).outing},
	{"mutes", 0.3, (*sim).mute},
	{"lit fuses", 0.6, func(s *sim) { pick(s, s.node.shards...).fuse = 1 + s.random.IntN(maxFuse) }},
	{"drains", 1.5, func(s *sim) {
		s.node.Send(roster.Drain{Map: pick(s, s.world.Maps...).Name, Number: 1 + s.random.IntN(3)})
	}},
	{"reloads", 0.4, func(s *sim) { s.node.Send(roster.Reconfigure{Tuning: s.tuning()}) }},
	{"new worlds", 0.3, (*sim).swapWorld},
	{"disk failures", 0.2, func(s *sim) { s.disk.downUntil = s.later(3 * time.Second) }},
	{"slow commits", 0.2, func(s *sim) { s.node.writerAt = s.later(4 * time.Second) }},
	{"crashes", 0.2, (*sim).crash},
}

// weather is the faults of one storm. Each has only some, as one kind can hide another.
type weather struct {
	faults []fault
	// dawdle is the chance that a part of the realm puts off what it could do.
	dawdle float64
}

func (s *sim) forecast() weather {
	w := weather{dawdle: pick(s, 0, 0.1, 0.3)}
	for _, f := range faults {
		if s.chance(0.6) {
			w.faults = append(w.faults, f)
		}
	}
	return w
}

func (s *sim) strike() {
	for _, f := range s.weather.faults {
		if s.chance(f.rate * s.tick.Seconds()) {
			s.tally[f.name]++
			f.strike(s)
		}
	}
}

// calm ends every fault.
func (s *sim) calm() {
	n := s.node
	clear(n.mismatched)
	s.weather, s.disk.downUntil, n.rosterAt, n.writerAt, n.gatewayAt = weather{}, 0, 0, 0, 0
	for _, r := range n.shards {
		r.stepAt, r.fuse = 0, 0
	}
}

func (s *sim) stall() {
	n, p := s.node, pick(s, s.players...)
	at := pick(s, &n.rosterAt, &n.gatewayAt, &pick(s, n.shards...).stepAt, &pick(s, n.shards...).stepAt, &p.sendAt, &p.receiveAt)
	if *at < s.now.Add(-maxStall) {
		*at = s.later(maxStall)
	}
}

func (s *sim) swapWorld() {
	next := pick(s, s.worlds...)
	s.world, s.remapped = next, s.remapped || !slices.EqualFunc(s.world.Maps, next.Maps, (*content.Map).SameLayout)
	s.node.board.SetWorld(next)
	s.node.Send(roster.Reconfigure{Tuning: s.tuning(), World: next})
}

func (s *sim) doubleLogin() {
	victim := pick(s, s.players...)
	s.players = append(s.players, &player{sim: s, name: victim.name, scenario: bot.Market, rival: true})
}

func (s *sim) anyone() string { return proto.BotPrefix + pick(s, s.players...).name }

func (s *sim) operate(op world.Operation) {
	s.node.Send(roster.Request{Name: s.anyone(), Operation: op})
}

func (s *sim) meddle() {
	if s.chance(0.3) {
		s.node.Send(roster.Kick{Name: s.anyone()})
	} else {
		s.operate(world.Operation{Verb: pick(s, world.Move, world.Raise, world.Announce), Map: s.world.Maps[s.world.Start.Map].Name, Cell: s.world.Start.Cell, Text: "Hello."})
	}
}

func (s *sim) gameMaster() {
	name, op := s.anyone(), pick(s,
		world.Operation{Verb: world.Bring, Text: s.anyone()},
		world.Operation{Verb: world.Move, Map: "den"},
		world.Operation{Verb: world.Give, Text: content.Gold, Count: 3},
		world.Operation{Verb: world.Spawn, Text: "rat", Count: 1})
	s.summoned[name] = s.summoned[name] || op.Verb == world.Bring
	s.node.Send(roster.Request{Name: name, Operation: op})
}

// outing sends a whole party into a dungeon.
func (s *sim) outing() {
	for _, m := range s.node.groups.of(pick(s, s.players...).id(), proto.Roll_PARTY).Members {
		s.node.Send(roster.Request{Name: m.Name, Operation: world.Operation{Verb: world.Move, Map: "den"}})
	}
}

func (s *sim) mute() {
	if account, ok := s.disk.accounts[pick(s, s.players...).name]; ok {
		account.MutedUntil = s.clock().Unix() + 2
		s.disk.accounts[account.Name] = account
		s.node.board.Amend(account)
	}
}

// crash is kill -9. The commit that is under way lands whole or not at all, and a
// client may still read what had left the server.
func (s *sim) crash() {
	if s.chance(0.5) {
		_ = s.disk.save(s.node.committing)
	}
	for _, p := range s.players {
		if p.bot != nil && s.chance(0.5) {
			p.collect()
			p.take(len(p.down))
		}
		p.hangUp()
	}
	s.boot()
}

// tuning returns random settings, with seats for everyone, but only just.
func (s *sim) tuning() roster.Tuning {
	t := roster.Tuning{
		Linger: pick(s, 0, time.Second), FightGrace: pick(s, 0, 2*time.Second), LinkGrace: pick(s, 0, time.Second/2, 3*time.Second),
		Social:   roster.Social{PartySize: pick(s, 2, 5), GuildSize: pick(s, 3, 200), PartyExpiry: pick(s, time.Second, time.Hour)},
		Dungeons: roster.Dungeons{Max: pick(s, 1, 100), Linger: pick(s, time.Second/4, 5*time.Second)},
		Settings: world.Settings{ViewBytes: pick(s, 0, 1024), Death: world.DeathConfig{
			PreventCorpses: s.chance(0.3), FakeRun: time.Second, CorpseExpiry: pick(s, time.Second, time.Hour, time.Hour),
			SafeTracking: s.chance(0.7), PinTimeout: 5 * time.Second, Throttle: 100 * time.Millisecond, Batch: pick(s, 1, 10), Patience: 20 * time.Second,
		}},
	}
	for range s.world.Maps {
		t.Maps = append(t.Maps, roster.Size{Count: 1 + s.random.IntN(3), Max: 4, Capacity: pick(s, 5, 8, 100)})
	}
	return t
}
