package sim

import (
	"context"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
	"github.com/tickhold/tickhold/world/zoneio"
)

const (
	// maxStall leaves a command, delayed at every stage, within a bot's patience.
	maxStall   = 1200 * time.Millisecond
	maxPanicIn = 100
)

// fault is something that goes wrong, on average so many times a second.
type fault struct {
	name   string
	rate   float64
	inject func(*faults)
}

const plantedPanics = "panics planted"

var commonFaults = []fault{
	{"stalls", 4, (*faults).stall},
	{"dropped links", 1, func(f *faults) { pick(f.sim, f.sim.players...).hangUp() }},
	{"logouts", 0.7, func(f *faults) { pick(f.sim, f.sim.players...).leave() }},
	{"double logins", 0.5, (*faults).doubleLogin},
	{"deaths ordered", 1.5, func(f *faults) { f.operate(zoneio.Operation{Verb: zoneio.Kill}) }},
	{"operations", 0.7, (*faults).operatorCommand},
	{"gifts, spawns and summonses", 1, (*faults).gameMaster},
	{"parties sent into dungeons", 1, (*faults).sendPartyToDungeon},
	{"mutes", 0.3, (*faults).mute},
	{"deletions", 0.6, (*faults).deleteCharacter},
	{plantedPanics, 0.6, func(f *faults) { f.sim.anyShard().panicIn = 1 + f.sim.random.IntN(maxPanicIn) }},
	{"drains", 1.5, (*faults).drainShard},
	{"reloads", 0.4, (*faults).retune},
	{"new worlds", 0.3, (*faults).swapWorld},
	{"disk failures", 0.2, func(f *faults) { f.sim.disk.downUntil = f.sim.later(3 * time.Second) }},
	{"slow commits", 0.2, func(f *faults) { f.sim.anyNode().writerAt = f.sim.later(4 * time.Second) }},
	{"crashes", 0.2, (*faults).crash},
}

// faults makes things go wrong, in storms. Each storm has only some kinds of fault, as one kind can hide another.
type faults struct {
	sim    *sim
	active []fault
	// delay is the chance that a part of the realm puts off what it could do.
	delay float64
	// garble is the chance that a message between nodes is lost, that it is late and that it is repeated.
	// It is also the chance that the answer to a write is lost.
	garble float64
	// endedAt is when the latest storm ended.
	endedAt world.Time
}

func (f *faults) inStorm() bool { return len(f.active) > 0 }

func (f *faults) beginStorm() {
	s, all, share := f.sim, commonFaults, 0.6
	f.delay = pick(s, 0, 0.1, 0.3)
	if s.clustered {
		f.garble, all, share = pick(s, 0, 0.02, 0.2), slices.Concat(commonFaults, clusterFaults), pick(s, 0.3, 0.6)
	}
	for _, kind := range all {
		if s.chance(share) {
			f.active = append(f.active, kind)
		}
	}
}

// inject gives each fault of the storm its chance in one round.
func (f *faults) inject() {
	s := f.sim
	for _, kind := range f.active {
		if s.chance(kind.rate * s.tick.Seconds()) {
			s.tally[kind.name]++
			kind.inject(f)
		}
	}
}

// endStorm ends every fault.
func (f *faults) endStorm() {
	s := f.sim
	*f = faults{sim: s, endedAt: s.now}
	s.disk.downUntil, s.mismatched, s.dungeonFaults, s.presenceFaults = 0, nil, nil, nil
	for _, n := range s.nodes {
		n.rosterAt, n.writerAt, n.gatewayAt, n.restartAt = 0, 0, 0, 0
		n.frozenUntil, n.reconnectAt, n.deafUntil, n.muteUntil, n.drift = 0, 0, 0, 0, 0
		n.setDraining(n.stopping || n.self.Draining && n != s.nodes[0])
	}
	for _, r := range s.runners() {
		r.stepAt, r.panicIn = 0, 0
	}
}

// panicAtTakeOver may have a shard panic as it is given leftovers. A panic at a random time seldom meets those.
func (f *faults) panicAtTakeOver(r *runner) {
	panics := slices.ContainsFunc(f.active, func(kind fault) bool { return kind.name == plantedPanics })
	if panics && f.sim.chance(0.1) {
		r.panicIn = 1
	}
}

func (f *faults) drainShard() {
	s := f.sim
	s.tellAll(roster.Drain{Map: pick(s, s.world.Maps...).Name, Number: 1 + s.random.IntN(3)})
}

// anyShard returns a stand-in while none runs.
func (s *sim) anyShard() *runner {
	if all := s.runners(); len(all) > 0 {
		return pick(s, all...)
	}
	return new(runner)
}

func (f *faults) retune() {
	s := f.sim
	s.tuned = s.tuning()
	s.tellAll(roster.Reconfigure{Tuning: s.tuned, World: s.world})
}

func (f *faults) stall() {
	s := f.sim
	n, p := s.anyNode(), pick(s, s.players...)
	at := pick(s, &n.rosterAt, &n.gatewayAt, &s.anyShard().stepAt, &s.anyShard().stepAt, &p.sendAt, &p.receiveAt)
	if *at < s.now.Add(-maxStall) {
		*at = s.later(maxStall)
	}
}

func (f *faults) swapWorld() {
	s := f.sim
	next := pick(s, s.worlds...)
	s.world, s.remapped = next, s.remapped || !slices.EqualFunc(s.world.Maps, next.Maps, (*content.Map).SameLayout)
	for _, n := range s.nodes {
		n.gateway.SetWorld(next)
	}
	f.retune()
}

func (f *faults) doubleLogin() {
	s := f.sim
	victim := pick(s, s.players...)
	s.players = append(s.players, &player{sim: s, name: victim.name, scenario: bot.Market, rival: true})
}

func (s *sim) anyone() string { return proto.BotPrefix + pick(s, s.players...).name }

func (f *faults) operate(op zoneio.Operation) {
	s := f.sim
	s.tellAll(roster.Request{Name: s.anyone(), Operation: op})
}

func (f *faults) operatorCommand() {
	s := f.sim
	if s.chance(0.3) {
		s.tellAll(roster.Kick{Name: s.anyone()})
	} else {
		verb, home := pick(s, zoneio.Move, zoneio.Revive, zoneio.Announce), s.world.Start
		f.operate(zoneio.Operation{Verb: verb, Map: s.world.Maps[home.Map].Name, Cell: home.Cell, Text: "Hello."})
	}
}

func (f *faults) gameMaster() {
	s := f.sim
	name, op := s.anyone(), pick(s,
		zoneio.Operation{Verb: zoneio.Summon, Text: s.anyone()},
		zoneio.Operation{Verb: zoneio.Move, Map: "den"},
		zoneio.Operation{Verb: zoneio.Give, Text: content.Gold, Count: 3},
		zoneio.Operation{Verb: zoneio.Spawn, Text: "rat", Count: 1})
	s.summoned[name] = s.summoned[name] || op.Verb == zoneio.Summon
	s.tellAll(roster.Request{Name: name, Operation: op})
}

func (f *faults) sendPartyToDungeon() {
	s := f.sim
	for _, m := range s.groups.of(pick(s, s.players...).id(), proto.Roll_PARTY).Members {
		s.tellAll(roster.Request{Name: m.Name, Operation: zoneio.Operation{Verb: zoneio.Move, Map: "den"}})
	}
}

func (f *faults) mute() {
	s := f.sim
	if account, ok := s.disk.accounts[pick(s, s.players...).name]; ok {
		account.MutedUntil = s.clock().Unix() + 2
		s.disk.accounts[account.Name] = account
		for _, n := range s.nodes {
			n.gateway.UpdateAccount(account)
		}
	}
}

// crash is kill -9. The commit that is under way lands whole or not at all.
func (f *faults) crash() {
	s := f.sim
	if n := s.anyNode(); !n.gone {
		if s.chance(0.5) && !n.committing.Empty() {
			_ = connection{n}.Save(context.Background(), n.now, n.committing)
		}
		n.exit()
	}
}

// tuning returns random settings, with seats for everyone, but only just.
func (s *sim) tuning() roster.Tuning {
	t := roster.Tuning{
		Linger: pick(s, 0, time.Second), FightGrace: pick(s, 0, 2*time.Second),
		LinkGrace: pick(s, 0, time.Second/2, 3*time.Second),
		Social: roster.Social{
			PartySize: pick(s, 2, 5), GuildSize: pick(s, 3, 200),
			PartyExpiry: pick(s, time.Second, time.Hour),
		},
		Dungeons: roster.Dungeons{Max: pick(s, 1, 100), Linger: pick(s, time.Second/4, 5*time.Second)},
		Settings: zoneio.Settings{ViewBytes: pick(s, 0, 1024), Death: zoneio.DeathConfig{
			PreventCorpses: s.chance(0.3), FakeRun: time.Second,
			CorpseExpiry: pick(s, time.Second, time.Hour, time.Hour),
			SafeTracking: s.chance(0.7), PinTimeout: 5 * time.Second, Throttle: 100 * time.Millisecond,
			Batch: pick(s, 1, 10), Patience: 20 * time.Second,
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
