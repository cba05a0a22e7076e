package sim

import (
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/gateway"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const botKey = "the simulator's bot key"

// node is one run of the server. A crash forgets all of it.
type node struct {
	*sim
	board  *gateway.Switchboard
	roster *roster.Roster
	shards []*runner
	mail   []roster.Message
	loads  []world.CharacterID

	queue      store.Queue
	committing store.Batch
	health     store.Health

	// The roster, the writer and the gateway each take no turn before their time.
	rosterAt, writerAt, gatewayAt world.Time

	books      books // with every entry that a shard has made, saved or not
	owners     map[world.CharacterID]*runner
	panicked   bool
	groups     groups                  // as the roster has them, saved or not
	mismatched map[mismatch]world.Time // since when
}

func (s *sim) boot() {
	ghosts := s.disk.open()
	n := &node{sim: s, books: s.disk.books.clone(), owners: map[world.CharacterID]*runner{}, groups: maps.Clone(s.disk.groups)}
	s.node, n.queue.MaxEntries = n, pick(s, 5, 1000)
	n.board = gateway.Offline(gateway.Config{
		World: s.world, Realm: n, Store: s.disk, Log: zap.NewNop(), BotKey: botKey, TestCommands: true,
		Limits: gateway.Limits{
			Connections: 100, FrameIn: 4 << 10, Unsent: 256 << 10, Rate: 100, Burst: 1000, Queue: pick(s, 1, 4, 256),
			Characters: 1, IdleTimeout: recovery,
		},
	})
	var effects []roster.Effect
	n.roster, effects = roster.New(roster.Config{World: s.world, Tuning: s.tuning(), FirstShard: shard.ID(s.disk.starts) << 32})
	n.carryOut(effects)
	n.Send(roster.Restore{Ghosts: ghosts, Groups: s.disk.groups.inOrder()})
}

// Send implements [gateway.Realm].
func (n *node) Send(m roster.Message) { n.mail = append(n.mail, m) }

func (n *node) appendTurns(turns []func()) []func() {
	for _, r := range n.shards {
		turns = append(turns, r.turn)
	}
	return append(turns, n.rosterTurn, n.rosterTurn, n.loadTurn, n.writerTurn, n.gatewayTurn)
}

// rosterTurn handles some of the mail, so that shards act between any two messages.
func (n *node) rosterTurn() {
	if n.now < n.rosterAt {
		return
	}
	if n.roster.Due() <= n.now {
		n.carryOut(n.roster.Step(n.now, nil))
	}
	for len(n.mail) > 0 && !n.chance(n.weather.dawdle) {
		m := n.mail[0]
		n.mail = n.mail[1:]
		n.carryOut(n.roster.Step(n.now, m))
	}
}

func (n *node) carryOut(effects []roster.Effect) {
	for _, effect := range effects {
		switch e := effect.(type) {
		case roster.Open:
			n.shards = append(n.shards, n.newRunner(e))
		case roster.Close:
			r := n.runner(e.Shard)
			r.close()
			n.shards = slices.DeleteFunc(n.shards, func(other *runner) bool { return other == r })
		case roster.Post:
			n.runner(e.Shard).post(e.Order)
		case roster.End:
			e.Sink.End(e.Reason)
		case roster.Tell:
			e.Sink.Send(e.Frames)
		case roster.Keep:
			n.tally["changes of groups"] += len(e.Groups)
			n.groups.keep(e.Groups)
			n.save(store.Batch{Groups: e.Groups})
		case roster.Load:
			n.loads = append(n.loads, e.ID)
		case roster.Handed:
			n.tally["handoffs"]++
		case roster.MapClosed:
			n.tally["closed maps"]++
		}
	}
}

func (n *node) runner(id shard.ID) *runner {
	at := slices.IndexFunc(n.shards, func(r *runner) bool { return r.id == id })
	if at < 0 {
		fail("seats", "the roster named shard %d, which is not open", id)
	}
	return n.shards[at]
}

func (n *node) loadTurn() {
	for ; len(n.loads) > 0 && !n.chance(n.weather.dawdle); n.loads = n.loads[1:] {
		if id := n.loads[0]; n.disk.down() && n.chance(0.5) {
			n.Send(roster.Loaded{ID: id, Failure: proto.Reason_SERVER_ERROR})
		} else {
			n.Send(roster.Loaded{ID: id, Character: n.disk.characters[id]})
		}
	}
}

func (n *node) save(batch store.Batch) {
	n.books.post(batch.Ledger...)
	n.queue.Add(n.now, batch)
	n.tellHealth()
}

func (n *node) tellHealth() {
	if health := n.queue.Health(n.now); health != n.health {
		n.health = health
		n.Send(roster.Saving{Stalled: health.Stalled, Full: health.Full})
	}
}

// writerTurn ends one commit and begins the next, so that a crash may fall within one.
func (n *node) writerTurn() {
	if n.now < n.writerAt {
		return
	}
	if !n.committing.Empty() {
		err := n.disk.save(n.committing)
		if n.queue.Done(err); err == nil {
			n.Send(roster.Committed{Batch: n.committing.Characters})
		} else {
			n.tally["failed commits"]++
		}
	}
	n.committing = n.queue.Take()
	n.tellHealth()
}

func (n *node) gatewayTurn() {
	if n.now < n.gatewayAt {
		return
	}
	for range 3 {
		if !n.disk.down() { // the desk waits for a database that fails
			n.board.Clerk()
		}
	}
	n.board.Deliver(n.clock())
}

// drain takes turns until no message is left anywhere.
func (n *node) drain() {
	for range 1000 {
		n.rosterTurn()
		n.loadTurn()
		for _, r := range slices.Clone(n.shards) {
			r.step()
		}
		if n.writerTurn(); len(n.mail)+len(n.loads) == 0 && n.committing.Empty() && n.roster.Due() > n.now {
			return
		}
	}
	fail("liveness", "messages never settle")
}
