package load

import (
	"context"
	"sync"
	"time"

	"github.com/tickhold/tickhold/net/bot"
)

const (
	// wipeTimeout is the time that a wipe or a dungeon gets past the end of its plan, as a
	// corpse run can be long.
	wipeTimeout = 10 * time.Minute
	// reviveTimeout is the time that bots get to revive if mobs have killed them since a wipe.
	reviveTimeout = time.Minute
)

// Run plays a plan to its end, or to that of ctx. Once a second it calls
// progress with the report so far.
func Run(ctx context.Context, plan Plan, progress func(*Report)) (*Report, error) {
	s, err := NewSwarm(plan)
	if err != nil {
		return nil, err
	}
	stopProgress := every(time.Second, func() { progress(s.Report()) })
	if len(plan.Stages) > 0 {
		s.ramp(ctx)
	} else {
		s.Resize(plan.Bots, time.Time{})
		s.AwaitEntry(ctx)
		if len(plan.Mix) > 1 || plan.Mix[bot.Wipe]+plan.Mix[bot.Dungeon] == 0 {
			s.warmUp(ctx)
			s.playUntil(ctx, time.Now().Add(plan.Duration))
		}
	}
	unfinished := s.raid != nil && !s.awaitWipe(ctx)
	s.awaitBands(ctx)
	cutShort := ctx.Err() != nil
	close(s.stopChurn)
	s.awaitLogins(ctx)
	stopProgress()

	report := s.tally.finalReport()
	report.Unfinished, report.CutShort = unfinished, cutShort
	report.QuestBots = len(s.indexesOf(bot.Quest))
	if len(plan.Stages) > 0 {
		report.Ramp = findLimit(report, plan)
	}
	report.Dungeons.Bots = len(s.bands)
	report.Dungeons.Parties = (len(s.bands) + bot.BandSize - 1) / bot.BandSize
	s.Stop()
	s.tally.addShutdownProblems(report)
	report.Judge(plan.Thresholds)
	return report, nil
}

// warmUp plays for a time that counts only if something goes wrong in it.
func (s *Swarm) warmUp(ctx context.Context) {
	if s.plan.WarmUp > 0 {
		s.playUntil(ctx, time.Now().Add(s.plan.WarmUp))
		if ctx.Err() == nil {
			s.tally.endWarmUp()
		}
	}
}

func (s *Swarm) ramp(ctx context.Context) {
	began := time.Now()
	if s.plan.WarmUp > 0 {
		defer time.AfterFunc(s.plan.WarmUp, s.tally.endWarmUp).Stop()
	}
	for _, stage := range s.plan.Stages {
		from, steps := s.size, max(stage.Bots-s.size, s.size-stage.Bots)
		for step := 1; step <= steps; step++ {
			planned := began.Add(time.Duration(float64(stage.Duration) * float64(step) / float64(steps)))
			Sleep(ctx, time.Until(planned))
			if ctx.Err() != nil {
				return
			}
			s.Resize(from+(stage.Bots-from)*step/steps, planned)
		}
		began = began.Add(stage.Duration)
		s.playUntil(ctx, began)
	}
}

// playUntil ends early if every bot has failed.
func (s *Swarm) playUntil(ctx context.Context, end time.Time) {
	for ctx.Err() == nil && time.Now().Before(end) && (s.size == 0 || s.tally.countBots().lost < s.size) {
		Sleep(ctx, min(time.Until(end), 250*time.Millisecond))
	}
}

func (s *Swarm) awaitWipe(ctx context.Context) (finished bool) {
	select {
	case <-s.raid.Done():
	case <-ctx.Done():
		return false
	case <-time.After(wipeTimeout):
		return false
	}
	if len(s.plan.Mix) == 1 {
		ctx, cancel := context.WithTimeout(ctx, reviveTimeout)
		defer cancel()
		s.await(ctx, func(c botCounts) bool { return c.dead == 0 })
	}
	return true
}

func (s *Swarm) awaitBands(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, wipeTimeout)
	defer cancel()
	for _, band := range s.bands {
		select {
		case <-band.Done():
		case <-ctx.Done():
		}
	}
}

// awaitLogins lets the logins that are under way end, so that they are not counted as
// missing. After an interruption it waits only a moment.
func (s *Swarm) awaitLogins(ctx context.Context) {
	patience := loginTimeout
	if ctx.Err() != nil {
		patience = time.Second
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	s.await(ctx, func(c botCounts) bool { return c.entering+c.recovering == 0 })
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}

// every calls do at a period, on a goroutine of its own, until stop returns.
func every(period time.Duration, do func()) (stop func()) {
	var running sync.WaitGroup
	ctx, cancel := context.WithCancel(context.Background())
	running.Go(func() {
		for ticks := time.Tick(period); ; do() {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
