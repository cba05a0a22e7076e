// Package tune finds how many bots a server carries, and with how many shards.
package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
	"github.com/tickhold/tickhold/shard/roster"
)

const (
	// unlimited is the capacity under test, so that nobody queues and no shard opens by itself.
	unlimited     = 100_000
	settleTimeout = 30 * time.Second
	pollEvery     = 200 * time.Millisecond
)

// Config is one search.
type Config struct {
	// Plan needs Admin and thresholds. Its Bots is the most that are tried.
	Plan load.Plan
	// From is the number of bots to start with.
	From int
	// Counts is tried in turn, on so many of the busiest Maps.
	Counts []int
	Maps   int
	// Step is how long each trial is measured for.
	Step time.Duration
	// Repeats is how many trials a load near the knee gets.
	Repeats int
	// Tried is called with each trial as it ends.
	Tried func(Trial)
}

// Trial is one measurement.
type Trial struct {
	Shards int `json:"shards"`
	Bots   int `json:"bots"`
	// Broke says why it failed, and is empty if it held.
	Broke string `json:"broke,omitempty"`
	// Fullest is the most characters in one shard of each of the tuned maps.
	Fullest map[string]int `json:"fullest"`
	Report  *load.Report   `json:"report"`
}

// Held reports whether the server carried the load.
func (t Trial) Held() bool { return t.Broke == "" }

// whyNotHeld alone decides whether a trial held, and returns "" if it did. Any sign in a report that the server
// did not carry the load in full belongs here: the search, the ranges and the settings all follow from it.
func whyNotHeld(r *load.Report) string {
	if err := r.Failure(); err != nil {
		return err.Error()
	}
	return cmp.Or(r.Server.Degraded(), r.InvalidBecause)
}

// Result is what a search found.
type Result struct {
	Trials []Trial `json:"trials"`
	// Capacities has one for each count of shards that was tried. Capacity is that of Best.
	Capacities []Capacity `json:"capacities"`
	Capacity   *Capacity  `json:"capacity"`
	// CutShort is whether the search ended before it had tried every count.
	CutShort bool `json:"cut_short"`
	// Best is of the most bots that held every time, with the fewest shards. It is nil if none held.
	Best  *Trial     `json:"best"`
	Limit load.Limit `json:"limit"`
	// Evidence puts the limit into words.
	Evidence string `json:"evidence"`
	// Settings is the TOML that Best suggests.
	Settings string `json:"settings"`
}

type search struct {
	Config
	swarm  *load.Swarm
	found  map[string]roster.Size // the settings to put back
	trials []Trial
}

// Run searches until it has tried each count, or ctx ends. It leaves the server's
// settings as it found them.
func Run(ctx context.Context, config Config) (*Result, error) {
	swarm, err := load.NewSwarm(config.Plan)
	if err != nil {
		return nil, err
	}
	s := &search{Config: config, swarm: swarm, found: map[string]roster.Size{}}
	err = s.run(ctx)
	cutShort := err != nil
	if ctx.Err() != nil {
		err = nil // an interruption ends the search, and what it has found stands
	}
	s.swarm.Stop()
	for area, size := range s.found {
		if failure := s.Plan.Admin.Resize(context.WithoutCancel(ctx), area, size); failure != nil {
			const format = `cannot put back the settings of %s, which "worldserver admin reload" will do: %w`
			err = errors.Join(err, fmt.Errorf(format, area, failure))
		}
	}
	result := conclude(s.trials, s.found, s.Plan.Address)
	result.CutShort = cutShort
	return result, err
}

// run finds the capacity with each count in turn.
func (s *search) run(ctx context.Context) error {
	if err := s.chooseMaps(ctx); err != nil {
		return err
	}
	loads := ladder{from: s.From, most: s.Plan.Bots, repeats: s.Repeats}
	for _, count := range s.Counts {
		for area := range s.found {
			size := roster.Size{Count: count, Max: count, Capacity: unlimited}
			if err := s.Plan.Admin.Resize(ctx, area, size); err != nil {
				return err
			}
		}
		for bots := loads.next(s.trials, count); bots > 0; bots = loads.next(s.trials, count) {
			if err := s.try(ctx, count, bots); err != nil {
				return err
			}
		}
	}
	return nil
}

// chooseMaps notes the settings of the maps where the first bots gather.
func (s *search) chooseMaps(ctx context.Context) error {
	s.swarm.Resize(s.From, time.Time{})
	s.swarm.AwaitEntry(ctx)
	load.Sleep(ctx, s.Step/3)
	status, err := s.Plan.Admin.Status(ctx)
	if err != nil {
		return err
	}
	population := map[string]int{}
	for _, shard := range status.Shards {
		if !shard.Dungeon { // a private map has no count to tune
			population[shard.Map] += shard.Seats
		}
	}
	busiest := slices.SortedFunc(maps.Keys(population), func(a, b string) int {
		return cmp.Or(population[b]-population[a], cmp.Compare(a, b))
	})
	for _, area := range busiest[:min(s.Maps, len(busiest))] {
		if 4*population[area] < population[busiest[0]] {
			break // it is quiet compared with the busiest map
		}
		size, err := s.Plan.Admin.Size(ctx, area)
		if err != nil {
			return err
		}
		s.found[area] = size
	}
	return nil
}

func (s *search) try(ctx context.Context, count, bots int) error {
	s.swarm.Resize(bots, time.Time{})
	s.swarm.ReplaceFailed()
	s.swarm.AwaitEntry(ctx)
	for giveUp := time.Now().Add(settleTimeout); time.Now().Before(giveUp); load.Sleep(ctx, pollEvery) {
		if status, err := s.Plan.Admin.Status(ctx); err != nil || !status.Settling {
			break // a server that is too busy to answer shows in the figures
		}
	}
	load.Sleep(ctx, s.Step/3)
	awaitRecovery(ctx, s.Plan.Admin.Status)
	s.swarm.Reset()
	load.Sleep(ctx, s.Step)
	if ctx.Err() != nil {
		return ctx.Err()
	}

	t := Trial{Shards: count, Bots: bots, Report: s.swarm.Report(), Fullest: map[string]int{}}
	if err := s.checkMeasured(t.Report); err != nil {
		return err
	}
	t.Broke = whyNotHeld(t.Report)
	for area := range s.found {
		t.Fullest[area] = fullest(t.Report, area)
	}
	s.trials = append(s.trials, t)
	s.Tried(t)
	return nil
}

// checkMeasured ends a search whose bots never do what a threshold measures. After the first trial, the load may be
// why nothing was measured, so the trial counts as broken instead.
func (s *search) checkMeasured(r *load.Report) error {
	i := slices.IndexFunc(r.Thresholds, func(o load.Outcome) bool { return o.Measured == nil })
	if i < 0 || len(s.trials) > 0 {
		return nil
	}
	return fmt.Errorf("the bots did nothing that the threshold %q measures; "+
		"give another --threshold or --scenario, a longer --step, or fewer --bots", r.Thresholds[i].Threshold)
}

func fullest(r *load.Report, area string) (most int) {
	for _, sample := range r.Timeline {
		for _, shard := range cmp.Or(sample.Server, &load.ServerSample{}).Shards {
			if shard.Map == area {
				most = max(most, shard.Characters)
			}
		}
	}
	return most
}
