// Package sim runs a whole realm on one goroutine, from a seed, and does to it
// everything that can go wrong.
//
// The engine, with its zones, roster and save queue, is the server's, and so are the sessions
// and the bots. The clock, the links and the disk are fakes, and [Run] stands in for the goroutines
// of package node. [RunCluster] does the same with several nodes, and fakes NATS.
// Checkers watch throughout, and the same seed fails in the same way.
package sim

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/content"
)

const (
	start world.Time = 1_000_000_000
	// A run has a few storms of faults. After each, all messages settle.
	storms      = 3
	stormLength = 5 * time.Second
	// recovery is how long a realm gets to heal. It covers a map that was closed.
	recovery = 8 * time.Minute
)

// Tally counts what happened in a run, by name.
type Tally map[string]int

// Run simulates the first of some worlds, and reloads to the others and back. Its error
// names the checker that failed, and the seed.
func Run(worlds []*content.World, seed uint64) (tally Tally, err error) {
	return simulate(worlds, seed, false)
}

// RunCluster is [Run] on two to four nodes that hold leases.
func RunCluster(worlds []*content.World, seed uint64) (tally Tally, err error) {
	return simulate(worlds, seed, true)
}

func simulate(worlds []*content.World, seed uint64, clustered bool) (tally Tally, err error) {
	s := newSim(worlds, seed, clustered)
	defer s.disk.shared.Close()
	defer func() {
		switch cause := recover().(type) {
		case nil:
			return
		case failure:
			err = fmt.Errorf("seed %d, after %v: %s", seed, s.now.Sub(start), cause)
		default:
			err = fmt.Errorf("seed %d, after %v: panic: %v\n%s", seed, s.now.Sub(start), cause, debug.Stack())
		}
	}()
	s.run()
	return s.tally, nil
}

// failure is what a checker panics with.
type failure string

func fail(checker, format string, args ...any) {
	panic(failure(checker + ": " + fmt.Sprintf(format, args...)))
}

type sim struct {
	worlds []*content.World
	world  *content.World // the one that runs
	random *rand.Rand
	now    world.Time
	tally  Tally

	remapped  bool // a reload has changed the maps
	tick      time.Duration
	faults    *faults
	checkers  []checker
	deletions []*deletion
	disk      *disk
	nodes     []*node
	clustered bool
	tuned     roster.Tuning
	players   []*player
	summoned  map[string]bool // names that an operator has tried to bring to another
	maps      client.Maps
	turns     []func()
	leftovers leftovers

	panicked   bool                    // since the corpses were last laid from the disk
	groups     groups                  // as the coordinator has them, saved or not
	regrouped  bool                    // since parties were last checked
	mismatched map[mismatch]world.Time // since when

	dungeonFaults, presenceFaults lasting
}

func newSim(worlds []*content.World, seed uint64, clustered bool) *sim {
	s := &sim{
		worlds: worlds, world: worlds[0], random: rand.New(rand.NewPCG(seed, 0)), now: start,
		tally: Tally{}, summoned: map[string]bool{},
	}
	s.tick, s.disk = time.Duration(10+s.random.IntN(40))*time.Millisecond, newDisk(s)
	s.clustered, s.groups, s.leftovers = clustered, groups{}, newLeftovers()
	s.faults, s.checkers = &faults{sim: s}, newCheckers()
	s.tuned = s.tuning()
	s.nodes = []*node{s.boot(0)}
	for more := 1 + s.random.IntN(3); clustered && len(s.nodes) <= more; {
		s.nodes = append(s.nodes, s.boot(len(s.nodes)))
	}
	return s
}

func (s *sim) run() {
	s.addPlayers(8 + s.random.IntN(9))
	for range storms {
		s.faults.beginStorm()
		s.play(stormLength)
		s.faults.endStorm()
		s.settle()
	}
	if s.clustered {
		s.rest()
	}
	if len(s.groups) > 0 { // With no faults, parties must come together, in a dungeon too.
		s.play(stormLength)
		s.faults.sendPartyToDungeon()
		s.play(stormLength)
	}
	s.awaitDeliveries()
	s.await("every bot returns to life", s.logOutTheLiving)
	s.await("every handoff and logout ends", func() bool {
		unsettled := func(n *node) bool { return n.roster.Unsettled() > 0 }
		return s.allHaveLeft() && !slices.ContainsFunc(s.nodes, unsettled)
	})
	s.await("every dungeon closes", func() bool {
		return !slices.ContainsFunc(s.runners(), func(r *runner) bool { return r.area.Private })
	})
	s.settle()
	if s.clustered {
		s.rest()
	}
	for _, c := range s.checkers {
		if c.atEnd != nil {
			c.atEnd(s)
		}
	}
}

func (s *sim) play(d time.Duration) {
	for end := s.now.Add(d); s.now < end; {
		s.round()
	}
}

// round advances the clock, and gives each part a turn, in any order.
func (s *sim) round() {
	s.now = s.now.Add(s.tick)
	for _, n := range s.nodes {
		n.advance()
	}
	s.faults.inject()
	s.restartNodes()
	s.turns = s.turns[:0]
	for _, n := range s.nodes {
		s.turns = n.appendTurns(s.turns)
	}
	for _, p := range s.players {
		s.turns = append(s.turns, p.send, p.receive)
	}
	s.random.Shuffle(len(s.turns), func(i, j int) { s.turns[i], s.turns[j] = s.turns[j], s.turns[i] })
	for _, turn := range s.turns {
		turn()
	}
	if s.chance(0.1) || s.regrouped { // or two mismatches with a brief party between them would count as one
		s.regrouped = false
		s.checkParties()
	}
}

func (s *sim) await(what string, done func() bool) {
	for giveUp := s.now.Add(recovery); !done(); s.round() {
		if s.now > giveUp {
			fail("liveness", "it is not so that %s; the roster has %+v", what, s.who())
		}
	}
}

// settle lets the realm handle every message, while no time passes and no client speaks. Among
// several nodes a seat or a corpse may wait on either, so those are checked at a rest.
func (s *sim) settle() {
	if s.clustered {
		s.awaitAgreement()
	}
	s.drain()
	if !s.clustered {
		s.checkSeats()
		s.checkCorpses()
	}
	for _, c := range s.checkers {
		if c.settled != nil {
			c.settled(s)
		}
	}
}

// drain takes turns until no message is left anywhere.
func (s *sim) drain() {
	for range 1000 {
		for _, n := range s.nodes {
			n.takeTurns()
		}
		if !slices.ContainsFunc(s.nodes, (*node).hasWork) {
			return
		}
	}
	fail("liveness", "messages never settle")
}

// runners returns the shards that run.
func (s *sim) runners() (all []*runner) {
	for _, n := range s.nodes {
		for _, r := range n.shards {
			if !r.closed && !n.gone {
				all = append(all, r)
			}
		}
	}
	return all
}

// owner returns the shard that has a character, or nil.
func (s *sim) owner(id world.CharacterID) *runner {
	for _, n := range s.nodes {
		if r := n.owners[id]; r != nil {
			return r
		}
	}
	return nil
}

func (s *sim) who() map[int64][]roster.Whereabouts {
	all := map[int64][]roster.Whereabouts{}
	for _, n := range s.nodes {
		all[int64(n.self.ID)] = n.roster.Who()
	}
	return all
}

func (s *sim) clock() time.Time { return time.UnixMilli(int64(s.now)) }

func (s *sim) chance(p float64) bool { return s.random.Float64() < p }

// delays reports whether a part of the realm puts off what it could do.
func (s *sim) delays() bool { return s.faults.delay > 0 && s.chance(s.faults.delay) }

// later returns a random time within d from now.
func (s *sim) later(d time.Duration) world.Time {
	return s.now.Add(time.Duration(s.random.Int64N(int64(d))))
}

func pick[T any](s *sim, from ...T) T { return from[s.random.IntN(len(from))] }
