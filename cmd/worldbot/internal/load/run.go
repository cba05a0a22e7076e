// Package load runs bots over sockets, and measures what they see.
package load

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

// MaxBots is more than one machine has ports for.
const MaxBots = 100_000

const (
	// loginsAtOnce keeps a ramp from overflowing the server's accept queue.
	loginsAtOnce = 100
	loginTimeout = 30 * time.Second
	leaveTimeout = 10 * time.Second
	// wipeTimeout is the least time that a wipe gets, as a corpse run can be long.
	wipeTimeout = 10 * time.Minute
)

// Plan is one run.
type Plan struct {
	Address, Key string
	Scenario     bot.Scenario
	Bots         int
	// Name starts each bot's name.
	Name string
	// Duration counts from when every bot has logged in or failed to.
	Duration time.Duration
	Seed     uint64
}

func (p Plan) botName(index int) string { return fmt.Sprintf("%s-%d", p.Name, index+1) }

// Probe logs in once, so that a wrong address or key is one error, not thousands.
func Probe(ctx context.Context, plan Plan) error {
	ctx, cancel := context.WithTimeout(ctx, leaveTimeout)
	defer cancel()
	conn, err := client.Dial(ctx, plan.Address, new(client.Maps))
	if err != nil {
		return fmt.Errorf("cannot reach a game server at %s: %s", plan.Address, cause(err))
	}
	defer conn.Close()
	if err := conn.Request(ctx, client.BotLogin(proto.SignBotToken(plan.Key, plan.botName(0), time.Now().Add(time.Hour)))); err != nil {
		return fmt.Errorf("the server at %s does not let the bot %q log in: %w", plan.Address, plan.botName(0), err)
	}
	if plan.Scenario == bot.Wipe && !conn.Account.TestCommands {
		return fmt.Errorf("the scenario %s needs test commands, which are off at %s. They are on by default only while the game listens on loopback; "+
			"to allow them, start worldserver with --set bots.test_commands=true", plan.Scenario, plan.Address)
	}
	return nil
}

// Run plays a plan to its end, or to that of ctx. Once a second it calls
// progress with the report so far.
func Run(ctx context.Context, plan Plan, progress func(*Report)) *Report {
	playing, leave := context.WithCancel(context.WithoutCancel(ctx))
	defer leave()
	s := &swarm{plan: plan, tally: newTally(plan), logins: make(chan struct{}, loginsAtOnce), gone: make(chan struct{})}
	ramped := make(chan struct{})
	var wiped <-chan struct{}
	if plan.Scenario == bot.Wipe {
		s.raid = bot.NewRaid(plan.Bots, plan.Name+"-")
		wiped, plan.Duration = s.raid.Done(), max(plan.Duration, wipeTimeout)
	}
	go s.launch(playing, ramped)

	ticker := time.NewTicker(time.Second)
	defer ticker.Stop()
	var end <-chan time.Time
	for over := false; !over; {
		select {
		case <-ramped:
			ramped, end = nil, time.After(plan.Duration)
		case <-ticker.C:
			progress(s.tally.report())
		case <-end:
			over = true
		case <-wiped:
			over, wiped = true, nil
			s.awaitStragglers(ctx)
		case <-s.gone:
			over = true
		case <-ctx.Done():
			over = true
		}
	}
	report := s.tally.report()
	report.Unfinished = wiped != nil
	leave()
	<-s.gone
	s.tally.addEnding(report)
	return report
}

// awaitStragglers gives those whom mobs have killed since a wipe time to come back.
func (s *swarm) awaitStragglers(ctx context.Context) {
	for giveUp := time.Now().Add(time.Minute); s.tally.anyDead() && ctx.Err() == nil && time.Now().Before(giveUp); {
		time.Sleep(10 * time.Millisecond)
	}
}

// swarm is the bots of one run.
type swarm struct {
	plan   Plan
	tally  *tally
	raid   *bot.Raid // of a wipe
	maps   client.Maps
	logins chan struct{} // holds a token for each that is under way
	gone   chan struct{} // closed when the last bot has ended
}

// launch starts the bots, and closes ramped once each is in or has failed.
func (s *swarm) launch(ctx context.Context, ramped chan<- struct{}) {
	var bots, entering sync.WaitGroup
	for i := 0; i < s.plan.Bots && ctx.Err() == nil; i++ {
		s.logins <- struct{}{}
		entering.Add(1)
		entered := sync.OnceFunc(func() {
			<-s.logins
			entering.Done()
		})
		bots.Go(func() {
			defer entered()
			if s.tally.ended(i, s.play(ctx, i, entered)); s.raid != nil {
				s.raid.Finish(s.plan.botName(i))
			}
		})
	}
	entering.Wait()
	close(ramped)
	bots.Wait()
	close(s.gone)
}
