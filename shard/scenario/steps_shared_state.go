package scenario

import (
	"context"
	"time"

	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
)

const (
	// maxSkip is the most that one step may skip, and skipTick the length of its ticks.
	maxSkip  = 400 * 24 * time.Hour
	skipTick = time.Minute
)

// sharedStateArea is the realm's keys and schedules.
func sharedStateArea() area {
	return area{
		title: "Keys and schedules",
		steps: []step{
			{"keys", "", "Shows the realm's keys, and how many changes and results still wait.", tellKeys},
			{"skip", "TIME", "Lets up to 400 days pass in ticks of a minute, and stops at each schedule on the way.",
				skip},
			{"downtime", "TIME", "Stops the server, and starts it so much later, or at a time such as " +
				"`2030-03-30T12:00:00Z`. A test begins on 1 January 1970.", downtime},
		},
	}
}

func tellKeys(s *stage, _ []string) {
	contents, err := s.SharedState.Contents(context.Background())
	if err != nil {
		s.Fatalf("%v", err)
	}
	for _, entry := range contents.Values {
		if entry.Space == realmio.KeySpace {
			s.tell("key %s = %s", entry.Name, entry.Value)
		}
	}
	waiting := contents.Operations
	for _, deliveries := range contents.Deliveries {
		waiting += len(deliveries)
	}
	if waiting > 0 {
		s.tell("waiting: %d", waiting)
	}
}

func skip(s *stage, args []string) {
	d := s.duration(args[0])
	if d > maxSkip {
		s.fail("one step may skip at most %d days", maxSkip/(24*time.Hour))
	}
	// What a schedule sets off takes a few ticks, in which no time is skipped.
	const aftermath = 10 * tick
	for until := s.Now.Add(d); s.Now < until; {
		s.wait(min(aftermath, until.Sub(s.Now)))
		next := min(until, s.Now.Add(skipTick), s.Roster.Due())
		s.Now = max(s.Now, next.Add(-tick))
	}
}

func downtime(s *stage, args []string) {
	s.Send(roster.Stop{})
	s.wait(5 * tick)
	if at, err := time.Parse(time.RFC3339, args[0]); err != nil {
		s.Now = s.Now.Add(s.duration(args[0]))
	} else if world.Time(at.UnixMilli()) < s.Now {
		s.fail("%s has passed, as it is now %s", args[0], time.UnixMilli(int64(s.Now)).UTC().Format(time.RFC3339))
	} else {
		s.Now = world.Time(at.UnixMilli())
	}
	s.began = s.Now
	s.Restart(s.Config())
}
