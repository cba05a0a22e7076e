package world

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tickhold/tickhold/world/nav"
	"github.com/tickhold/tickhold/world/realmio"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/worldtest"
	"github.com/tickhold/tickhold/world/zoneio"
)

func TestAPageOfTheLongestLettersReachesItsReader(t *testing.T) {
	const widest = "𠮷" // It takes four bytes.
	kind, line := strings.Repeat("k", 60), strings.Repeat(widest, realmio.MaxSubject)
	a := newArena(t, worldtest.Sketch(t,
		"-- world.toml --\n[mail]\neverywhere = true\n-- items.toml --\n["+kind+"]\n-- town --\n.."), 200)
	instance := &saved.Instance{ID: saved.NewInstanceID(math.MaxInt64, math.MaxUint32)}
	goods := slices.Repeat([]saved.Stack{{Item: kind, Count: 1, Instance: instance}}, realmio.MaxAttachments)
	letters, err := json.Marshal(slices.Repeat([]realmio.Letter{{
		ID: math.MaxInt64, Sender: 2, Sent: math.MaxInt64, Expires: math.MaxInt64, Parcel: realmio.Parcel{Goods: goods},
		Words: realmio.Words{From: line, Subject: line, Text: strings.Repeat(widest, realmio.MaxLetterText)},
	}}, realmio.LettersOnPage))
	if err != nil {
		t.Fatal(err)
	}
	a.join(1, nav.Cell{})
	a.order(1, zoneio.Hear{Messages: []realmio.Payload{realmio.Pack(realmio.Result{
		Request: realmio.Pack(realmio.ListLetters{}), Outcome: realmio.Outcome{Data: string(letters)},
	})}})
	_, heard := a.tick(100)
	shown := 0
	for _, m := range heard[1] {
		for _, event := range m.GetView().GetEvents() {
			shown += len(event.GetLetters().GetLetters())
		}
	}
	if shown != realmio.LettersOnPage {
		t.Errorf("it was shown %d letters of %d", shown, realmio.LettersOnPage)
	}
}
