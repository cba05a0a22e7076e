package botscript

import (
	"testing"
	"time"
)

const (
	knowsBread = `recipes {first: true recipes {kind: "bread" makes {item: "bread" count: 1}}}`
	bakes      = `craft:{recipe:"bread" count:1}`
	beginsWork = `time: 1000 events {activity {actor: 1 sort: CRAFTING began: 1000 ends: 2000}}`
)

// newBaker returns a bot that has begun to craft, which takes a second.
func newBaker(t *testing.T) *rig {
	r := newRig(t, load(t, `bot.sleep(1) print(bot.craft("bread")) bot.sleep(99)`))
	r.view(knowsBread)
	r.pass(time.Second)
	r.answer("NONE", beginsWork)
	r.expect(bakes)
	return r
}

func TestAnActivityIsOverOnlyWhenTheServerHasGotThatFar(t *testing.T) {
	r := newBaker(t)
	r.pass(950 * time.Millisecond)
	r.expect()
	r.pass(50 * time.Millisecond)
	r.answer("NONE", "time: 1900") // the server is behind
	r.pass(100 * time.Millisecond)
	r.expect("target:0", "target:0")
	r.answer("NONE", "time: 2000")
	r.expect("bot.lua:1: {}")
}

func TestALateFailureIsNotTakenForSuccess(t *testing.T) {
	r := newBaker(t)
	r.pass(time.Second)
	r.answer("NONE", "time: 2000 events {failure {seq: 1 reason: INTERRUPTED}}")
	r.pass(pollPause)
	r.expect("target:0", "craft failed +1", "bot.lua:1: nil interrupted")
}

func TestACraftHappensOnceOverALostLink(t *testing.T) {
	for bag, want := range map[string]string{`stacks {item: "bread" count: 1}`: "bot.lua:1: {}", "gold: 9": bakes} {
		r := newBaker(t)
		r.connect(knowsBread + " bag {}")
		r.answer("NONE", "bag {"+bag+"}")
		r.pass(pollPause)
		r.expect("cancel:{}", want)
	}
}
