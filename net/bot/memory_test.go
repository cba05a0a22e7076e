package bot

import (
	"slices"
	"testing"
	"time"

	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
)

func TestABotChecksWhatItGetsBack(t *testing.T) {
	type outcome struct {
		kind NoteKind
		rule client.Rule
	}
	for name, c := range map[string]struct {
		revision, gold uint64
		want           outcome
	}{
		"the latest":            {7, 30, outcome{kind: Returned}},
		"set back":              {4, 20, outcome{kind: Returned}},
		"newer than it knew":    {8, 99, outcome{kind: Unseen}},
		"below the durable":     {2, 10, outcome{Violated, client.DurableUndone}},
		"another revision's":    {4, 30, outcome{Violated, client.WrongBag}},
		"changed while offline": {7, 99, outcome{Violated, client.WrongBag}},
	} {
		var got []outcome
		b := New(Config{Note: func(n Note) { got = append(got, outcome{n.Kind, n.Violation.Rule}) }}, time.Time{})
		for revision, gold := range []uint64{0, 10, 10, 20, 20, 30} {
			b.config.Memory.remember(b, &proto.View{Bag: &proto.Bag{Revision: uint64(revision), Gold: gold}})
		}
		b.config.Memory.remember(b, &proto.View{Self: &proto.Self{Revision: 7, DurableRevision: 3}})
		b.enter(client.Enter(1))
		b.config.Memory.remember(b, &proto.View{Bag: &proto.Bag{Revision: c.revision + 1, Gold: c.gold}})
		if !slices.Equal(got, []outcome{c.want}) {
			t.Errorf("%s: %v", name, got)
		}
	}
}

func TestADifferentBagPassesOnlyAfterAnUnseenScriptedSession(t *testing.T) {
	for name, c := range map[string]struct {
		scripted bool
		entries  int
		before   *proto.Bag
		want     NoteKind
	}{
		"changed from the right bag":     {true, 1, &proto.Bag{Gold: 30}, Returned},
		"changed from a wrong bag":       {true, 1, &proto.Bag{Gold: 31}, Violated},
		"changed from nobody knows what": {true, 1, nil, Violated},
		"an unheard stay with scripts":   {true, 2, nil, Unseen},
		"an unheard stay with none":      {false, 2, nil, Violated},
	} {
		var got []NoteKind
		b := New(Config{Note: func(n Note) { got = append(got, n.Kind) }}, time.Time{})
		b.session.Welcome = &proto.Welcome{Scripted: c.scripted}
		b.config.Memory.remember(b, &proto.View{
			Bag: &proto.Bag{Revision: 2, Gold: 30}, Self: &proto.Self{Revision: 7, DurableRevision: 3},
		})
		for range c.entries {
			b.enter(client.Enter(1))
		}
		b.config.Memory.remember(b, &proto.View{
			Bag: &proto.Bag{Revision: 8, Gold: 99, Changed: true, Before: c.before},
		})
		if !slices.Equal(got, []NoteKind{c.want}) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
