package load

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
)

const (
	// loginsAtOnce keeps a ramp from overflowing the server's accept queue.
	loginsAtOnce = 100
	loginTimeout = 30 * time.Second
	leaveTimeout = 10 * time.Second
)

// Swarm is the bots of one run. Only one goroutine may call its methods.
type Swarm struct {
	plan       Plan
	scenarios  []bot.Scenario // by index
	tally      *tally
	nodes      nodes
	maps       client.Maps
	stopwatch  bot.Stopwatch
	eventLoops []*eventLoop
	raid       *bot.Raid         // if any bot is to wipe
	bands      map[int]*bot.Band // by the index of each bot that is to enter a dungeon

	members   []*member     // the latest of each index
	size      int           // how many of them are wanted
	logins    chan struct{} // holds a token for each that is under way
	stopChurn chan struct{} // closed to end the churn
	running   sync.WaitGroup

	stopWatch, stopIntroducing func()
}

// member is one bot, from its start until it is retired or fails.
type member struct {
	index  int
	retire context.CancelFunc
	gone   chan struct{}
	memory bot.Memory
	driver bot.Driver // nil unless it runs a script
	heard  time.Time  // when bytes last came
	state  botState   // guarded by the tally
	quests questLog   // likewise
}

// NewSwarm returns a swarm of no bots, which can grow to the plan's peak.
func NewSwarm(plan Plan) (*Swarm, error) {
	s := &Swarm{
		plan: plan, scenarios: plan.Mix.assign(plan.Peak()), tally: newTally(plan),
		logins: make(chan struct{}, loginsAtOnce), stopChurn: make(chan struct{}),
	}
	s.nodes.realm, s.nodes.avoided, s.nodes.changed = plan.Realm, map[string]time.Time{}, make(chan struct{}, 1)
	if raiders := s.indexesOf(bot.Wipe); len(raiders) > 0 {
		s.raid = bot.NewRaid(len(raiders), s.wipePrefix())
	}
	s.formBands()
	for range max(1, runtime.GOMAXPROCS(0)/2) {
		p, err := startEventLoop(s.tally)
		if err != nil {
			s.stopEventLoops()
			return nil, fmt.Errorf("cannot start an event loop: %w", err)
		}
		s.eventLoops = append(s.eventLoops, p)
	}
	s.stopWatch = startWatch(s.tally, plan)
	ctx, cancel := context.WithCancel(context.Background())
	s.stopIntroducing = cancel
	s.running.Go(func() { s.keepLoggingIn(ctx) })
	return s, nil
}

// indexesOf lists the bots that play a scenario.
func (s *Swarm) indexesOf(wanted bot.Scenario) (indexes []int) {
	for i, scenario := range s.scenarios {
		if scenario == wanted {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

func (s *Swarm) formBands() {
	s.bands = map[int]*bot.Band{}
	for some := range slices.Chunk(s.indexesOf(bot.Dungeon), bot.BandSize) {
		var names []string
		for _, i := range some {
			names = append(names, s.nameOf(i))
		}
		band := bot.NewBand(names...)
		for _, i := range some {
			s.bands[i] = band
		}
	}
}

// wipePrefix starts the names of the bots that wipe, and of no others of the run.
func (s *Swarm) wipePrefix() string {
	if len(s.plan.Mix) > 1 {
		return s.plan.Name + "-wipe-"
	}
	return s.plan.Name + "-"
}

func (s *Swarm) nameOf(index int) string {
	name := s.plan.botName(index)
	if s.scenarios[index] == bot.Wipe {
		return s.wipePrefix() + name[len(s.plan.Name)+1:]
	}
	return name
}

// Resize starts or retires bots until there are n. The logins of new ones count
// from the time planned, or if that is zero, from when their turn comes.
func (s *Swarm) Resize(n int, planned time.Time) {
	for ; s.size > n; s.size-- {
		s.members[s.size-1].retire()
		s.tally.retire(s.members[s.size-1])
	}
	for ; s.size < n; s.size++ {
		s.start(s.size, planned)
	}
}

// ReplaceFailed starts again the bots that have failed.
func (s *Swarm) ReplaceFailed() {
	for i, m := range s.members[:s.size] {
		select {
		case <-m.gone:
			s.tally.retire(m)
			s.start(i, time.Time{})
		default:
		}
	}
}

func (s *Swarm) start(index int, planned time.Time) {
	ctx, retire := context.WithCancel(context.Background())
	m := &member{index: index, retire: retire, gone: make(chan struct{})}
	if index == len(s.members) {
		s.members = append(s.members, nil)
	}
	before := s.members[index]
	s.members[index] = m
	s.tally.addBot(m)
	s.running.Go(func() {
		defer close(m.gone)
		defer retire()
		if before != nil {
			<-before.gone // or else it would take over its own character
		}
		stopScript := s.startScript(m)
		defer stopScript()
		s.tally.ended(m, s.runWithReconnects(ctx, m, planned))
		if s.scenarios[index] == bot.Wipe {
			s.raid.Finish(s.nameOf(index))
		} else if band := s.bands[index]; band != nil {
			band.GiveUp()
		}
	})
}

// AwaitEntry waits until each bot is in, has been queued or has failed.
func (s *Swarm) AwaitEntry(ctx context.Context) {
	s.await(ctx, func(c botCounts) bool { return c.entering == 0 })
}

func (s *Swarm) await(ctx context.Context, done func(botCounts) bool) {
	for ctx.Err() == nil && !done(s.tally.countBots()) {
		Sleep(ctx, 25*time.Millisecond)
	}
}

// Reset has the next report count from now.
func (s *Swarm) Reset() { s.tally.reset() }

// Report returns the figures so far. Any goroutine may call it.
func (s *Swarm) Report() *Report { return s.tally.report() }

// Stop has every bot leave, and waits for that.
func (s *Swarm) Stop() {
	s.stopWatch()
	s.stopIntroducing()
	s.Resize(0, time.Time{})
	s.running.Wait()
	s.stopEventLoops()
}

func (s *Swarm) stopEventLoops() {
	for _, p := range s.eventLoops {
		p.stop()
	}
}
