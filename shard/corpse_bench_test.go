package shard_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/tickhold/tickhold/shard/internal/rig"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/geom"
	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/worldtest"
)

var battlefield = "-- cave --\n" + worldtest.Field(64, 64)

// strew lays corpses all over the battlefield, as a restart does. They expire
// one after another, from a minute on.
func strew(realm *rig.Realm, corpses int) {
	ghosts := make([]world.Character, corpses)
	for i := range ghosts {
		name := fmt.Sprint("bot-resident-", i)
		ghosts[i] = world.Character{ID: world.CharacterID(1000 + i), Name: name, Death: world.Death{
			Map: "cave", Position: geom.Centre(nav.Cell{X: int32(i % 64), Y: int32(i * 7 % 64)}),
			CorpseUntil: realm.Now.Add(time.Minute + time.Duration(i)*1800*time.Millisecond),
		}}
	}
	// In parts, so that the buffers of one step are not counted as the corpses'.
	for i := 0; i < corpses; i += 100 {
		realm.Send(roster.Restore{Ghosts: ghosts[i : i+100]})
		realm.Tick()
	}
	realm.Incidents = nil
}

// It counts the zone's records, the roster's and the names.
func BenchmarkCorpseMemory(b *testing.B) {
	const corpses = 50_000
	for b.Loop() {
		realm, _ := mortals(b, battlefield, 0, withCorpses)
		before := worldtest.LiveHeap()
		strew(realm, corpses)
		used := float64(worldtest.LiveHeap() - before)
		b.ReportMetric(used/float64(realm.Census().Corpses), "B/corpse")
		b.ReportMetric(used/1e6, "MB")
		runtime.KeepAlive(realm)
	}
}

// An op is a minute of a shard in which one character keeps walking. The cost of
// the corpses is the difference between the two results.
func BenchmarkCorpseUpkeep(b *testing.B) {
	for _, corpses := range []int{0, 1000} {
		b.Run(fmt.Sprint(corpses, " corpses"), func(b *testing.B) {
			for b.Loop() {
				b.StopTimer()
				realm, clients := mortals(b, battlefield, 1, withCorpses)
				strew(realm, corpses)
				realm.Wait(time.Minute)
				b.StartTimer()
				for i := range 6 {
					all(realm, clients, worldtest.Command("walk {x: %d y: 32}", int32(63-i%2*63)), 10*time.Second)
				}
			}
			b.ReportMetric(100*b.Elapsed().Minutes()/float64(b.N), "%core")
		})
	}
}
