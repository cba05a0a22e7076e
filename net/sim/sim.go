// Package sim runs a whole realm on one goroutine, from a seed, and does to it
// everything that can go wrong.
//
// The zones, shards, roster, save queue, sessions and bots are those of the server.
// The clock, the links and the disk are fakes, and [Run] stands in for the goroutines
// of package node. Checkers watch throughout, and the same seed fails in the same way.
package sim

import (
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"slices"
	"time"

	"github.com/tickhold/tickhold/net/client"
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
	s := newSim(worlds, seed)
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

	remapped bool // a reload has changed the maps
	tick     time.Duration
	weather  weather
	disk     *disk
	node     *node
	players  []*player
	summoned map[string]bool // names that an operator has tried to bring to another
	maps     client.Maps
	turns    []func()
}

func newSim(worlds []*content.World, seed uint64) *sim {
	s := &sim{worlds: worlds, world: worlds[0], random: rand.New(rand.NewPCG(seed, 0)), now: start, tally: Tally{}, summoned: map[string]bool{}}
	s.tick, s.disk = time.Duration(10+s.random.IntN(40))*time.Millisecond, newDisk(s)
	s.boot()
	return s
}

func (s *sim) run() {
	s.hire(8 + s.random.IntN(9))
	for range storms {
		s.weather = s.forecast()
		s.play(stormLength)
		s.calm()
		s.settle()
	}
	if len(s.node.groups) > 0 {
		s.play(2 * stormLength) // in which parties must come together
	}
	s.await("every bot returns to life", s.retireTheLiving)
	s.await("every handoff and logout ends", func() bool { return s.allHaveLeft() && s.node.roster.Unsettled() == 0 })
	s.await("every dungeon closes", func() bool {
		return !slices.ContainsFunc(s.node.shards, func(r *runner) bool { return r.area.Private })
	})
	s.settle()
}

func (s *sim) play(d time.Duration) {
	for end := s.now.Add(d); s.now < end; {
		s.round()
	}
}

// round advances the clock, and gives each part a turn, in any order.
func (s *sim) round() {
	s.now = s.now.Add(s.tick)
	s.strike()
	s.turns = s.node.appendTurns(s.turns[:0])
	for _, p := range s.players {
		s.turns = append(s.turns, p.send, p.receive)
	}
	s.random.Shuffle(len(s.turns), func(i, j int) { s.turns[i], s.turns[j] = s.turns[j], s.turns[i] })
	for _, turn := range s.turns {
		turn()
	}
	if s.chance(0.1) {
		s.node.checkParties()
	}
}

func (s *sim) await(what string, done func() bool) {
	for giveUp := s.now.Add(recovery); !done(); s.round() {
		if s.now > giveUp {
			fail("liveness", "it is not so that %s; the roster has %+v", what, s.node.roster.Who())
		}
	}
}

// settle lets the node handle every message, while no time passes and no client speaks.
func (s *sim) settle() {
	s.node.drain()
	s.checkSeats()
	s.checkCorpses()
	s.node.checkRolls()
}

func (s *sim) clock() time.Time { return time.UnixMilli(int64(s.now)) }

func (s *sim) chance(p float64) bool { return s.random.Float64() < p }

// later returns a random time within d from now.
func (s *sim) later(d time.Duration) world.Time {
	return s.now.Add(time.Duration(s.random.Int64N(int64(d))))
}

func pick[T any](s *sim, from ...T) T { return from[s.random.IntN(len(from))] }
