package client

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/nav"
)

func TestAViewHasItsOwnBarriersOnASharedMap(t *testing.T) {
	shared := &Map{Grid: nav.NewGrid(3, 2, make([]bool, 6), nil)}
	first, second := nav.Cell{X: 1}, nav.Cell{X: 2, Y: 1}
	v := View{Arrival: &proto.Arrival{Self: 1}}
	apply := func(update *proto.View) { v.apply(time.Time{}, update, new(checks)) }

	apply(&proto.View{Barriers: &proto.Barriers{Blocked: []uint32{5, 1}}}) // before the map has been downloaded
	v.setArea(shared)
	if v.Walls().Free(first) || v.Walls().Free(second) || !shared.Grid.Free(first) {
		t.Errorf("the view has the barriers %v, and the shared map %v", v.Walls().Barriers(), shared.Grid.Barriers())
	}
	apply(&proto.View{Barriers: &proto.Barriers{Freed: []uint32{1}}})
	if !v.Walls().Free(first) || v.Walls().Free(second) {
		t.Errorf("with one of two freed it has the barriers %v", v.Walls().Barriers())
	}
	apply(&proto.View{Enters: []*proto.Entity{{Status: &proto.Status{Id: 1, State: proto.State_GHOST}}}})
	if !v.Walls().Free(second) {
		t.Error("a barrier blocks a ghost")
	}
}

func TestACharactersOwnStateOfAnObjectCounts(t *testing.T) {
	chest := &proto.Entity{
		Status: &proto.Status{Id: 7}, Appearance: &proto.Appearance{State: "full"},
		Object: &proto.Object{Personal: true, States: []*proto.ObjectState{{Name: "empty"}, {Name: "full"}}},
	}
	var v View
	for _, c := range []struct {
		update *proto.View
		want   string
	}{
		{&proto.View{Enters: []*proto.Entity{chest}}, "full"},
		{&proto.View{ObjectStates: &proto.ObjectStates{States: []*proto.OwnState{{Object: 7}}}}, "empty"},
		{&proto.View{}, "empty"},
		{&proto.View{ObjectStates: &proto.ObjectStates{}}, "full"},
	} {
		v.apply(time.Time{}, c.update, new(checks))
		if got := v.StateOf(v.Entity(7)).GetName(); got != c.want {
			t.Errorf("after %v the chest is %q, want %q", c.update, got, c.want)
		}
	}
}
