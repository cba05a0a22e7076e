package sim

import (
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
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
	{"deaths ordered", 1.5, func(s *sim) { s.operate(zoneio.Operation{Verb: zoneio.Kill}) }},
	{"operations", 0.7, (*sim).meddle},
	{"gifts, spawns and summonses", 1, (*sim).gameMaster},
	{"outings", 1, (*sim).outing},
	{"mutes", 0.3, (*sim).mute},
	{"lit fuses", 0.6, func(s *sim) { s.anyShard().fuse = 1 + s.random.IntN(maxFuse) }},
	{"drains", 1.5, func(s *sim) {
		s.tellAll(roster.Drain{Map: pick(s, s.world.Maps...).Name, Number: 1 + s.random.IntN(3)})
	}},
	{"reloads", 0.4, (*sim).retune},
	{"new worlds", 0.3, (*sim).swapWorld},
	{"disk failures", 0.2, func(s *sim) { s.disk.downUntil = s.later(3 * time.Second) }},
	{"slow commits", 0.2, func(s *sim) { s.anyNode().writerAt = s.later(4 * time.Second) }},
	{"crashes", 0.2, (*sim).crash},
}

// weather is the faults of one storm. Each has only some, as one kind can hide another.
type weather struct {
	faults []fault
	// dawdle is the chance that a part of the realm puts off what it could do.
	dawdle float64
	// garble is the chance of each thing that can befall a message between nodes, or a commit's answer.
	garble float64
}

func (s *sim) stormy() bool { return len(s.weather.faults) > 0 }

func (s *sim) forecast() weather {
	w, all, share := weather{dawdle: pick(s, 0, 0.1, 0.3)}, faults, 0.6
	if s.clustered {
		w.garble, all, share = pick(s, 0, 0.02, 0.2), slices.Concat(faults, clusterFaults), pick(s, 0.3, 0.6)
	}
	for _, f := range all {
		if s.chance(share) {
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
	s.weather, s.calmedAt, s.disk.downUntil, s.mismatched = weather{}, s.now, 0, nil
	for _, n := range s.nodes {
		n.rosterAt, n.writerAt, n.gatewayAt, n.restartAt = 0, 0, 0, 0
		n.thawAt, n.joinAt, n.deafUntil, n.muteUntil, n.drift = 0, 0, 0, 0, 0
		n.self.Draining = n.stopping || n.self.Draining && n != s.nodes[0]
	}
	for _, r := range s.runners() {
		r.stepAt, r.fuse = 0, 0
	}
}

// anyShard returns a stand-in while none runs.
func (s *sim) anyShard() *runner {
	if all := s.runners(); len(all) > 0 {
		return pick(s, all...)
	}
	return new(runner)
}

func (s *sim) retune() {
	s.tuned = s.tuning()
	s.tellAll(roster.Reconfigure{Tuning: s.tuned, World: s.world})
}

func (s *sim) stall() {
	n, p := s.anyNode(), pick(s, s.players...)
	at := pick(s, &n.rosterAt, &n.gatewayAt, &s.anyShard().stepAt, &s.anyShard().stepAt, &p.sendAt, &p.receiveAt)
	if *at < s.now.Add(-maxStall) {
		*at = s.later(maxStall)
	}
}

func (s *sim) swapWorld() {
	next := pick(s, s.worlds...)
	s.world, s.remapped = next, s.remapped || !slices.EqualFunc(s.world.Maps, next.Maps, (*content.Map).SameLayout)
	for _, n := range s.nodes {
		n.board.SetWorld(next)
	}
	s.retune()
}

func (s *sim) doubleLogin() {
	victim := pick(s, s.players...)
	s.players = append(s.players, &player{sim: s, name: victim.name, scenario: bot.Market, rival: true})
}

func (s *sim) anyone() string { return proto.BotPrefix + pick(s, s.players...).name }

func (s *sim) operate(op zoneio.Operation) {
	s.tellAll(roster.Request{Name: s.anyone(), Operation: op})
}

func (s *sim) meddle() {
	if s.chance(0.3) {
		s.tellAll(roster.Kick{Name: s.anyone()})
	} else {
		s.operate(zoneio.Operation{Verb: pick(s, zoneio.Move, zoneio.Revive, zoneio.Announce), Map: s.world.Maps[s.world.Start.Map].Name, Cell: s.world.Start.Cell, Text: "Hello."})
	}
}

func (s *sim) gameMaster() {
	name, op := s.anyone(), pick(s,
		zoneio.Operation{Verb: zoneio.Summon, Text: s.anyone()},
		zoneio.Operation{Verb: zoneio.Move, Map: "den"},
		zoneio.Operation{Verb: zoneio.Give, Text: content.Gold, Count: 3},
		zoneio.Operation{Verb: zoneio.Spawn, Text: "rat", Count: 1})
	s.summoned[name] = s.summoned[name] || op.Verb == zoneio.Summon
	s.tellAll(roster.Request{Name: name, Operation: op})
}

// outing sends a whole party into a dungeon.
func (s *sim) outing() {
	for _, m := range s.groups.of(pick(s, s.players...).id(), proto.Roll_PARTY).Members {
		s.tellAll(roster.Request{Name: m.Name, Operation: zoneio.Operation{Verb: zoneio.Move, Map: "den"}})
	}
}

func (s *sim) mute() {
	if account, ok := s.disk.accounts[pick(s, s.players...).name]; ok {
		account.MutedUntil = s.clock().Unix() + 2
		s.disk.accounts[account.Name] = account
		for _, n := range s.nodes {
			n.board.UpdateAccount(account)
		}
	}
}

// crash is kill -9. The commit that is under way lands whole or not at all.
func (s *sim) crash() {
	if n := s.anyNode(); !n.gone {
		if s.chance(0.5) && !n.committing.Empty() {
			_ = n.commit()
		}
		n.exit()
	}
}

// tuning returns random settings, with seats for everyone, but only just.
func (s *sim) tuning() roster.Tuning {
	t := roster.Tuning{
		Linger: pick(s, 0, time.Second), FightGrace: pick(s, 0, 2*time.Second), LinkGrace: pick(s, 0, time.Second/2, 3*time.Second),
		Social:   roster.Social{PartySize: pick(s, 2, 5), GuildSize: pick(s, 3, 200), PartyExpiry: pick(s, time.Second, time.Hour)},
		Dungeons: roster.Dungeons{Max: pick(s, 1, 100), Linger: pick(s, time.Second/4, 5*time.Second)},
		Settings: zoneio.Settings{ViewBytes: pick(s, 0, 1024), Death: zoneio.DeathConfig{
			PreventCorpses: s.chance(0.3), FakeRun: time.Second, CorpseExpiry: pick(s, time.Second, time.Hour, time.Hour),
			SafeTracking: s.chance(0.7), PinTimeout: 5 * time.Second, Throttle: 100 * time.Millisecond, Batch: pick(s, 1, 10), Patience: 20 * time.Second,
		}},
	}
	for range s.world.Maps {
		t.Maps = append(t.Maps, roster.Size{Count: 1 + s.random.IntN(3), Max: 4, Capacity: pick(s, 5, 8, 100)})
	}
	if s.clustered && s.chance(0.3) {
		t.Pins = map[string]string{pick(s, s.world.Maps...).Name: "node1"}
	}
	return t
}
