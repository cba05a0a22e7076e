package sim

import (
	"fmt"
	"maps"
	"slices"

	"go.uber.org/zap"

	"github.com/tickhold/tickhold/net/internal/gateway"
	"github.com/tickhold/tickhold/net/internal/gateway/gatewaytest"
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
	tenancy
	place int // among the sim's
	// now is its own realm time, which is ahead of the true one by so many milliseconds.
	now   world.Time
	ahead float64
	// One that is gone is started again at restartAt.
	gone      bool
	restartAt world.Time

	board   *gatewaytest.Offline
	roster  *roster.Roster
	shards  []*runner
	mail    []roster.Message
	chores  []roster.Effect
	packets []packet

	queue      store.Queue
	committing store.Batch
	health     store.Health

	// The roster, the writer and the gateway each take no turn before their time.
	rosterAt, writerAt, gatewayAt world.Time

	books  books // with every entry that a shard has made, saved or not
	owners map[world.CharacterID]*runner
}

func (s *sim) boot(place int) *node {
	n := &node{sim: s, place: place, now: s.now, owners: map[world.CharacterID]*runner{}}
	if s.clustered {
		n.self, n.ahead = s.disk.join(store.Member{Name: fmt.Sprint("node", place), Lease: leaseLength}), float64(s.random.IntN(50))
		n.advance()
	} else {
		s.tuned, s.panicked, s.groups, s.mismatched = s.tuning(), false, maps.Clone(s.disk.groups), nil
		s.disk.open()
		n.Send(roster.Restore{Ghosts: s.disk.ghosts(), Groups: s.disk.groups.inOrder()})
	}
	n.queue = store.Queue{MaxEntries: pick(s, 5, 1000), Node: n.self.ID}
	n.board = gatewaytest.New(gateway.Config{
		World: s.world, Realm: n, Store: s.disk, Log: zap.NewNop(), BotKey: botKey, TestCommands: true, Node: n.self.ID, RealmKey: s.realmKey(),
		Limits: gateway.Limits{
			Connections: 100, FrameIn: 4 << 10, Unsent: 256 << 10, Rate: 100, Burst: 1000, Queue: pick(s, 1, 4, 256),
			Characters: 1, IdleTimeout: recovery,
		},
	})
	var effects []roster.Effect
	n.roster, effects = roster.New(roster.Config{World: s.world, Tuning: s.tuned, FirstShard: shard.ID(s.disk.starts) << 32, Node: n.self.ID})
	n.carryOut(effects)
	return n
}

func (s *sim) realmKey() string {
	if s.clustered {
		return "the simulator's realm key"
	}
	return ""
}

// Send implements [gateway.Realm].
func (n *node) Send(m roster.Message) { n.mail = append(n.mail, m) }

func (n *node) appendTurns(turns []func()) []func() {
	for _, r := range n.shards {
		turns = append(turns, r.turn)
	}
	if n.clustered {
		turns = append(turns, n.leaseTurn, n.busTurn)
	}
	return append(turns, n.rosterTurn, n.rosterTurn, n.choreTurn, n.writerTurn, n.gatewayTurn)
}

// rosterTurn handles some of the mail, so that shards act between any two messages.
func (n *node) rosterTurn() {
	if n.sim.now < n.rosterAt || !n.leased() {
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
			if !r.closed {
				r.checkLeftNothing()
			}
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
			n.regrouped = true
			n.save(store.Batch{Groups: e.Groups})
		case roster.Load, roster.Survey:
			n.chores = append(n.chores, e)
		case roster.Entrust:
			n.save(store.Batch{Custody: []shard.Custody{e.Custody}})
		case roster.Barrier:
			n.save(store.Batch{Barrier: e.Number})
		case roster.Redirect:
			e.Sink.Redirect(e.To)
		case roster.Publish:
			n.publish(e)
		case roster.Crossed:
			n.tally["handoffs between nodes"]++
		case roster.Handed:
			n.tally["handoffs"]++
		case roster.MapClosed:
			n.tally["closed maps"]++
			n.leftovers.mishapAt = n.sim.now.Add(e.For)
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

func (n *node) choreTurn() {
	for ; len(n.chores) > 0 && !n.frozen() && !n.chance(n.weather.dawdle); n.chores = n.chores[1:] {
		if n.clustered && (n.cutOff() || n.disk.member(n.self.ID) == nil) {
			return // it tries again
		}
		switch e := n.chores[0].(type) {
		case roster.Load:
			n.Send(n.load(e.ID))
		case roster.Survey:
			n.Send(n.survey(e))
		}
	}
}

func (n *node) load(id world.CharacterID) roster.Loaded {
	m := roster.Loaded{ID: id, Character: n.disk.characters[id]}
	if n.clustered {
		m.Custody = n.disk.claim(n.self.ID, id)
	} else if n.disk.down() && n.chance(0.5) {
		return roster.Loaded{ID: id, Failure: proto.Reason_SERVER_ERROR}
	}
	n.books.copyBag(id, &n.disk.books)
	return m
}

func (n *node) survey(asked roster.Survey) roster.Surveyed {
	m := roster.Surveyed{Asked: asked}
	for _, id := range asked.Owners {
		m.Owners = append(m.Owners, n.disk.characters[id])
	}
	if asked.Ghosts {
		m.Ghosts = n.disk.ghosts()
	}
	if asked.Groups {
		m.Groups = n.disk.groups.inOrder()
	}
	if asked.Steward {
		n.tally["stewards"]++
		n.groups = maps.Clone(n.disk.groups)
	}
	return m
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
	if n.sim.now < n.writerAt || n.frozen() {
		return
	}
	if !n.committing.Empty() {
		err := n.commit()
		if !n.stillIn(err) {
			return
		}
		if n.queue.Done(err); err == nil {
			b := n.committing
			n.Send(roster.Committed{Batch: b.Characters, Custody: b.Custody, Barrier: b.Barrier})
		} else {
			n.tally["failed commits"]++
		}
	}
	n.committing = n.queue.Take()
	n.tellHealth()
}

func (n *node) commit() error {
	if n.cutOff() {
		return errDisk
	}
	err := n.disk.save(n.committing)
	if err == nil && n.chance(n.weather.garble) {
		n.tally["commits whose answer was lost"]++
		return errDisk
	}
	return err
}

func (n *node) gatewayTurn() {
	if n.sim.now < n.gatewayAt || n.frozen() {
		return
	}
	for range 3 {
		if !n.cutOff() { // the desk waits for a database that fails
			n.board.RunAccountJob()
		}
	}
	n.board.Deliver(n.clock())
}

// hurry takes one turn of all that needs no time to pass.
func (n *node) hurry() {
	n.busTurn()
	n.rosterTurn()
	n.choreTurn()
	for _, r := range slices.Clone(n.shards) {
		r.step()
	}
	n.writerTurn()
}

func (n *node) hasWork() bool {
	return len(n.mail)+len(n.chores)+len(n.packets) > 0 || !n.committing.Empty() || n.roster.Due() <= n.now
}
