package tune

import (
	"fmt"
	"slices"

	"github.com/tickhold/tickhold/cmd/worldbot/internal/load"
)

// Step is the trials of one load with one count of shards.
type Step struct {
	Bots   int
	Trials []Trial
}

// Steps returns those of a count of shards, the lightest first.
func Steps(trials []Trial, shards int) (steps []Step) {
	for _, t := range trials {
		if t.Shards != shards {
			continue
		}
		at, found := slices.BinarySearchFunc(steps, t.Bots, func(s Step, bots int) int { return s.Bots - bots })
		if !found {
			steps = slices.Insert(steps, at, Step{Bots: t.Bots})
		}
		steps[at].Trials = append(steps[at].Trials, t)
	}
	return steps
}

// Held returns how many of the trials held.
func (s Step) Held() (n int) {
	for _, t := range s.Trials {
		if t.Held() {
			n++
		}
	}
	return n
}

// knee is where the steps of one count stop holding. A step that there is not has no bots.
type knee struct {
	// held is the last of the steps that always held, and next is the one after it. broke is the first that never held.
	held, next, broke Step
}

func kneeOf(steps []Step) (k knee) {
	for _, s := range steps {
		switch held := s.Held(); {
		case k.next.Bots == 0 && held == len(s.Trials):
			k.held = s
		case k.next.Bots == 0:
			k.next = s
		}
		if k.broke.Bots == 0 && s.Held() == 0 {
			k.broke = s
		}
	}
	return k
}

// Capacity is the range of loads in which a count of shards stops holding.
type Capacity struct {
	Shards int `json:"shards"`
	// Held is the most bots up to which every trial held, or 0.
	Held int `json:"held"`
	// Broke is the fewest bots with which every trial broke, or 0.
	Broke int `json:"broke"`
	// Limit is what broke the lightest load above Held.
	Limit    load.Limit `json:"limit"`
	Evidence string     `json:"evidence"`
}

// Range returns the capacity in words.
func (c Capacity) Range() string {
	switch {
	case c.Held > 0 && c.Broke > 0:
		return fmt.Sprintf("between %d and %d bots", c.Held, c.Broke)
	case c.Held > 0:
		return fmt.Sprintf("at least %d bots", c.Held)
	case c.Broke > 0:
		return fmt.Sprintf("fewer than %d bots", c.Broke)
	}
	return "not known, as no load held or broke every time"
}

// Name returns the count of shards in words.
func (c Capacity) Name() string {
	if c.Shards == 1 {
		return "1 shard"
	}
	return fmt.Sprint(c.Shards, " shards")
}
