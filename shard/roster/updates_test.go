package roster_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/worldtest"
)

// BenchmarkMirror measures what one change of a character costs each other node, in a realm of 100,000.
func BenchmarkMirror(b *testing.B) {
	const realm, each = 100_000, 500
	w := worldtest.Sketch(b, "-- town --\n..")
	tuning := roster.Tuning{Maps: []roster.Size{{Count: 1, Max: 1, Capacity: 1}}}
	r, _ := roster.New(roster.Config{World: w, Node: 1, Tuning: tuning})
	r.Step(1, roster.LeaseRenewed{Members: []shard.NodeID{1, 2}, Plan: shard.Plan{"town": {2}}})
	seq := 0
	next := func() []byte {
		people := make([]string, each)
		for i := range people {
			id := (seq*each+i)*7919%realm + 1
			people[i] = fmt.Sprintf(`{"ID":%d,"Name":"player-%d","Map":"town","Shard":%d,"Dungeon":false,`+
				`"Vitals":{"Position":{"X":12345,"Y":23456},"Health":80,"MaxHealth":100,"Level":9,"Dead":false},`+
				`"Stay":%d,"Node":2,"Epoch":%d}`, id, id, seq%7+1, id<<32, seq)
		}
		seq++
		return fmt.Appendf(nil, `{"From":2,"Seq":%d,"Bulletin":{"Number":%d,"Whole":%t,"People":[%s]}}`,
			seq, seq, seq == 1, strings.Join(people, ","))
	}
	hear := func(data []byte) {
		m, err := roster.Decode(data)
		if err != nil {
			b.Fatal(err)
		}
		r.Step(world.Time(seq), m)
	}
	before := worldtest.LiveHeap()
	for range realm / each {
		hear(next())
	}
	kept := worldtest.LiveHeap() - before
	for b.Loop() {
		b.StopTimer()
		data := next()
		b.StartTimer()
		hear(data)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*each), "ns/change")
	b.ReportMetric(float64(kept)/realm, "B/character")
}
