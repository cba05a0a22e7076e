package sim

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/store"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/zoneio"
)

const exactlyOnce = "exactly once"

// sharedState is the part of the disk that runs the server's own SQL, and what the checkers know of its deliveries.
type sharedState struct {
	store.MemoryState
	// done has those whose effects are committed, and failed those whose handlers have ever failed.
	done, failed map[int64]bool
}

func must[T any](value T, err error) T {
	if err != nil {
		fail("shared state", "%v", err)
	}
	return value
}

func (c connection) Sync(ctx context.Context, now world.Time, request shard.Sync) (shard.Synced, error) {
	if err := c.reach(); err != nil {
		return shard.Synced{}, err
	}
	n := c.node
	request.Isolate = request.Isolate || n.faults.inStorm() && n.chance(0.05)
	done := must(n.disk.shared.Sync(ctx, now, request))
	if len(done.Faults) > 0 {
		fail("shared state", "%v", done.Faults)
	}
	if len(n.disk.holdings) > 0 && done.Cursor != request.Cursor {
		n.disk.readHoldings()
	}
	return done, c.answer("syncs", nil)
}

func (c connection) Ask(
	ctx context.Context, now world.Time, asker world.CharacterID, question realmio.Payload,
) (realmio.Outcome, error) {
	return must(c.node.disk.shared.Ask(ctx, now, asker, question)), c.reach()
}

func (d *disk) saveOutbox(batch store.Batch) {
	s := &d.shared
	if s.done == nil {
		s.done = map[int64]bool{}
	}
	for _, id := range batch.Outbox.Delivered {
		if s.done[id] {
			fail(exactlyOnce, "the effects of delivery %d are committed for the second time", id)
		}
		s.done[id] = true
		d.sim.tally["deliveries done"]++
	}
	d.sim.tally["deliveries released"] += len(batch.Outbox.Released)
	must(0, s.Save(context.Background(), batch))
	if len(batch.Outbox.Held)+len(batch.Outbox.Emptied) > 0 {
		d.readHoldings()
	}
}

func (r *runner) noteDeliveries(out *shard.Output) {
	s := &r.node.disk.shared
	for _, report := range out.Reports {
		delivered, _ := report.News.(zoneio.Delivered)
		for _, id := range delivered.Failed {
			if s.failed == nil {
				s.failed = map[int64]bool{}
			}
			s.failed[id] = true
			r.node.tally["deliveries that failed"]++
		}
	}
	for _, l := range out.ScriptLogs {
		if !l.Failed && (l.File == "realm.lua" || l.File == "leaderboards.lua") {
			r.node.tally[l.Text] += 1 + l.Skipped
		}
	}
}

// awaitDeliveries waits for each delivery that there is now to be tried, unless its character goes offline.
func (s *sim) awaitDeliveries() {
	shared := &s.disk.shared
	waiting := must(shared.Contents(context.Background())).Deliveries
	s.await("every delivery is tried", func() bool {
		maps.DeleteFunc(waiting, func(to world.CharacterID, all []realmio.Delivery) bool {
			untried := func(d realmio.Delivery) bool { return !shared.done[d.ID] && !shared.failed[d.ID] }
			return to != 0 && s.owner(to) == nil || !slices.ContainsFunc(all, untried)
		})
		return len(waiting) == 0
	})
}

// awaitOperations returns what the shared state holds once no operation waits.
func (s *sim) awaitOperations() store.Contents {
	contents := must(s.disk.shared.Contents(context.Background()))
	for giveUp := s.now.Add(time.Minute); contents.Operations > 0; { // a deletion's or a schedule's may be new
		if s.now > giveUp {
			fail("liveness", "%d operations are never applied", contents.Operations)
		}
		s.play(time.Second / 2)
		contents = must(s.disk.shared.Contents(context.Background()))
	}
	return contents
}

// checkDeliveries runs at the end. Each operation of testdata/realm.lua must have been applied once, and its result
// must have had its effects once or still wait.
func (s *sim) checkDeliveries() {
	contents := s.awaitOperations()
	key := func(name string) int { return number(contents.Values.Get(realmio.KeySpace, name)) }
	crowns := map[world.CharacterID]int{}
	for _, entry := range contents.Values {
		if strings.HasPrefix(entry.Name, "crown:") {
			crowns[world.CharacterID(number(entry.Value))]++
			s.tally["crowns won"]++
		}
	}
	for id := range s.disk.lastID + 1 {
		c, exists := s.disk.characters[id]
		got := resultsOf(c, contents.Deliveries[id])
		asked := key("asked:" + strconv.Itoa(int(id)))
		want := map[string]int{"asked": asked, "counted": asked, "sum": asked * (asked + 1) / 2, "crowns": crowns[id]}
		if id == 0 {
			want = map[string]int{"tallied": key("sent") - key("tallied")}
		} else if !exists {
			want = nil
		}
		maps.DeleteFunc(want, func(_ string, n int) bool { return n == 0 })
		if !maps.Equal(got, want) {
			fail(exactlyOnce, "character %d has, or has yet to get, %v, and the realm's keys say %v", id, got, want)
		}
		s.tally["deliveries that waited at the end"] += len(contents.Deliveries[id])
	}
	if beats := key("beats"); beats > 0 && beats != key("last beat")-key("first beat")+1 {
		fail(exactlyOnce, "a schedule has counted %d beats from %d to %d", beats, key("first beat"), key("last beat"))
	}
	s.tally["schedules fired"] += key("beats")
}

// resultsOf adds up what the script has counted for a character, and what it will count for the results that wait.
func resultsOf(c world.Character, waiting []realmio.Delivery) map[string]int {
	counts := map[string]int{}
	for _, f := range c.Fields {
		if slices.Contains([]string{"asked", "counted", "sum", "crowns"}, f.Name) {
			counts[f.Name] = number(f.Value)
		}
	}
	for _, d := range waiting {
		result, _ := realmio.Unpack[realmio.Result](d.Payload)
		op, err := realmio.Unpack[realmio.ChangeKey](result.Request)
		if err != nil {
			continue // it is of another kind
		}
		var change realmio.KeyChange
		must(0, json.Unmarshal([]byte(result.Outcome.Data), &change))
		switch {
		case op.Reply.Event == "counted":
			counts["counted"]++
			counts["sum"] += number(change.Value)
		case op.Reply.Event == "crown" && result.Outcome.Refusal == "":
			counts["crowns"]++
		case op.Reply.Event == "tallied":
			counts["tallied"]++
		}
	}
	return counts
}

// number reads JSON, and takes no value as 0.
func number(text string) int {
	if text == "" {
		return 0
	}
	return must(strconv.Atoi(text))
}
