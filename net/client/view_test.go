package client

import (
	"testing"
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

func TestAViewGivesBackItsMemoryWhenACrowdHasGone(t *testing.T) {
	const crowd, staying = 300, 10
	var arriving, leaving proto.View
	for id := range uint64(crowd) {
		arriving.Enters = append(arriving.Enters, &proto.Entity{Status: &proto.Status{Id: id}})
		if id%(crowd/staying) != 0 {
			leaving.Leaves = append(leaving.Leaves, id)
		}
	}
	var v View
	var c checks
	v.apply(time.Time{}, &arriving, &c)
	v.apply(time.Time{}, &leaving, &c)
	if len(v.Entities) != staying || cap(v.Entities) > 2*staying || len(c.violations) > 0 {
		t.Fatalf("it has %d entities, and room for %d: %v", len(v.Entities), cap(v.Entities), c.violations)
	}
	for id := uint64(0); id < crowd; id += crowd / staying {
		if e := v.Entity(id); e == nil || e.ID != id {
			t.Errorf("entity %d is now %v", id, e)
		}
	}
}

func TestAPositionIsRightWhenTheLowBitsOfTheTimeWrapAround(t *testing.T) {
	for _, since := range []world.Time{400<<32 - 500, 400<<32 + 1<<31 - 500} {
		var v View
		walker := &proto.Entity{Status: &proto.Status{Id: 1}, X: 100, Vx: 50}
		v.apply(time.Time{}, &proto.View{Time: uint64(since), Enters: []*proto.Entity{walker}}, new(checks))
		if got := v.Entity(1).Position(since + 2000); got != (world.Point{X: 200}) {
			t.Errorf("2 s after %d it is at %v, want x = 200", since, got)
		}
	}
}
