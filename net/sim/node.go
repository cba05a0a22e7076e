package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/tickhold/tickhold/world/zoneio"

	"github.com/tickhold/tickhold/shard/engine"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/net/internal/gateway/gatewaytest"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
)

const botKey = "the simulator's bot key"

// node is one run of the server, and the host of its engine. A crash forgets all of it.
type node struct {
	*sim
	membership
	place int // in sim.nodes
	// now is its own realm time, which is ahead of the true one by so many milliseconds.
	now   world.Time
	ahead float64
	// A node that is gone is started again at restartAt.
	gone      bool
	restartAt world.Time

	gateway *gatewaytest.Offline
	engine  *engine.Engine
	roster  *roster.Roster
	shards  []*runner
	mail    []roster.Message
	queries []*query
	packets []packet
	// committing is the batch whose commit is under way.
	committing store.Batch

	// The roster, the writer and the gateway each take no turn before their time.
	rosterAt, writerAt, gatewayAt world.Time

	books  books // with every entry that a shard has made, saved or not
	owners map[world.CharacterID]*runner
}

// query is one that is next tried at a time.
type query struct {
	*engine.Query
	at world.Time
}

func (s *sim) boot(place int) *node {
	n := &node{sim: s, place: place, now: s.now, owners: map[world.CharacterID]*runner{}}
	config := engine.Config{
		TickRate: 100, ViewRate: 20, SearchBudget: pick(s, 100, 10_000), Seed: s.random.Uint64(),
		MaxEntries: pick(s, 5, 1000), Store: connection{n}, SharedState: connection{n}, Log: zap.NewNop(),
	}
	realmKey := ""
	if s.clustered {
		config.Cluster, realmKey = n.join(), "the simulator's realm key"
	} else {
		s.tuned, s.panicked, s.groups, s.mismatched = s.tuning(), false, s.disk.readGroups(), nil
		s.disk.open()
		n.Send(roster.Restore{Ghosts: s.disk.ghosts(), Groups: s.groups.inOrder()})
	}
	n.gateway = gatewaytest.New(gateway.Config{
		World: s.world, Realm: n, Store: s.disk, Log: zap.NewNop(), BotKey: botKey, TestCommands: true,
		Node: n.self.ID, RealmKey: realmKey,
		Limits: gateway.Limits{
			Connections: 100, FrameIn: 4 << 10, Unsent: 256 << 10, Rate: 100, Burst: 1000, Queue: pick(s, 1, 4, 256),
			Characters: 1, IdleTimeout: recovery,
		},
	})
	config.Roster = roster.Config{World: s.world, Tuning: s.tuned, FirstShard: shard.ID(s.disk.starts) << 32}
	n.engine = engine.New(config, n)
	n.roster = n.engine.Roster()
	n.engine.Resume()
	return n
}

// Send implements [gateway.Realm] and, with the methods that follow, [engine.Host].
func (n *node) Send(m roster.Message) { n.mail = append(n.mail, m) }

func (n *node) Now() world.Time            { return n.now }
func (n *node) MachineTime() time.Time     { return time.UnixMilli(int64(n.now)) }
func (n *node) StartQuery(q *engine.Query) { n.queries = append(n.queries, &query{Query: q}) }

func (n *node) Halt(cause error) {
	if !errors.Is(cause, store.ErrEvicted) {
		fail("one node", "node %d has stopped: %v", n.self.ID, cause)
	}
	n.tally["nodes that found themselves evicted"]++
	n.exit()
}

func (n *node) Observe(effect roster.Effect) {
	switch e := effect.(type) {
	case roster.SaveGroups:
		n.tally["changes of groups"] += len(e.Groups)
		n.groups.keep(e.Groups)
		n.regrouped = true
	case roster.Post:
		if _, takesOver := e.Order.Order.(zoneio.TakeOver); takesOver {
			n.faults.panicAtTakeOver(n.runner(e.Shard))
		}
	case roster.HandoffDone:
		if e.Crossing {
			n.tally["handoffs between nodes"]++
		} else {
			n.tally["handoffs"]++
		}
	case roster.MapClosed:
		n.tally["closed maps"]++
		n.leftovers.lossAt = n.sim.now.Add(e.For)
	}
}

func (n *node) appendTurns(turns []func()) []func() {
	for _, r := range n.shards {
		turns = append(turns, r.turn)
	}
	if n.clustered {
		turns = append(turns, n.leaseTurn, n.busTurn)
	}
	return append(turns, n.rosterTurn, n.rosterTurn, n.queryTurn, n.writerTurn, n.gatewayTurn)
}

// rosterTurn handles some of the mail, so that shards act between any two messages.
func (n *node) rosterTurn() {
	if n.sim.now < n.rosterAt || n.frozen() {
		return
	}
	if n.engine.Waiting() || n.engine.Due() <= n.now {
		n.engine.Step(nil)
	}
	for len(n.mail) > 0 && !n.delays() {
		m := n.mail[0]
		n.mail = n.mail[1:]
		if scanned, ok := m.(roster.Scanned); ok {
			n.noteCoordinator(scanned)
		}
		n.engine.Step(m)
	}
}

// queryTurn tries some of the queries that are due.
func (n *node) queryTurn() {
	n.queries = slices.DeleteFunc(n.queries, func(q *query) bool {
		if n.frozen() || n.delays() || q.at != 0 && (n.sim.now < q.at || !n.leased()) {
			return false
		}
		q.at = n.sim.now.Add(engine.QueryPause)
		return q.Try(context.Background())
	})
}

// noteCoordinator takes the groups that a node has read as it becomes the coordinator.
func (n *node) noteCoordinator(m roster.Scanned) {
	if m.Asked.Coordinator && n.disk.member(n.self.ID) != nil { // an answer may come after its node's eviction
		n.tally["coordinators"]++
		n.groups = groups{}
		for _, g := range m.Groups {
			n.groups[g.ID] = g
		}
	}
}

func (n *node) runner(id shard.ID) *runner {
	at := slices.IndexFunc(n.shards, func(r *runner) bool { return r.shard.ID == id })
	if at < 0 {
		fail("seats", "the roster named shard %d, which is not open", id)
	}
	return n.shards[at]
}

// writerTurn ends one commit and begins the next, so that a crash may fall within one.
func (n *node) writerTurn() {
	if n.sim.now < n.writerAt || n.frozen() {
		return
	}
	if !n.committing.Empty() {
		if err := n.engine.Writer.Commit(context.Background(), n.committing); err != nil {
			n.tally["failed commits"]++
		}
	}
	n.committing = n.engine.Writer.Take()
}

func (n *node) gatewayTurn() {
	if n.sim.now < n.gatewayAt || n.frozen() {
		return
	}
	for range 3 {
		if !n.cutOff() { // account work waits for a database that fails
			n.gateway.RunAccountJob()
		}
	}
	n.gateway.Deliver(n.clock())
}

// takeTurns takes one turn of all that needs no time to pass.
func (n *node) takeTurns() {
	n.busTurn()
	n.rosterTurn()
	n.queryTurn()
	for _, r := range slices.Clone(n.shards) {
		r.step()
	}
	n.writerTurn()
}

func (n *node) hasWork() bool {
	queued := len(n.mail)+len(n.queries)+len(n.packets) > 0
	return queued || n.engine.Waiting() || !n.committing.Empty() || n.engine.Due() <= n.now
}
