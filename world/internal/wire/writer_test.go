package wire_test

import (
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	protobuf "google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/testing/protocmp"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/wire"
)

func TestFramesDecodeToTheViewThatWasWritten(t *testing.T) {
	for _, size := range []int{1, 3000} {
		want := &proto.View{
			Epoch: math.MaxUint64, Time: math.MaxUint64, Ack: math.MaxUint32, Self: &proto.Self{Revision: 3},
		}
		var (
			w       wire.Writer
			m       wire.Motion
			pending []byte
		)
		w.Begin(want.Epoch, want.Time)
		for i := range size {
			id, n := math.MaxUint64-uint64(i), int32(i)
			status := &proto.Status{Id: id, Health: uint32(i)}
			entity := &proto.Entity{Status: status, Name: "wolf", X: -n, Vx: math.MinInt32, Vy: n}
			event := &proto.Event{What: &proto.Event_Hit{Hit: &proto.Hit{Target: id}}}
			m.SetCourse(id, -n, n)
			m.SetPosition(math.MinInt32, math.MaxInt32)

			w.Leave(id)
			var d wire.Description
			d.Set(&proto.Entity{Status: status, Name: entity.Name})
			w.Enter(&d, -n, 0, math.MinInt32, n)
			w.Move(&m)
			w.Status(&d)
			pending = wire.AppendAnswer(wire.AppendEvent(pending, event), uint32(i+1), proto.Reason_COOLDOWN, uint32(i))
			protobuf.Merge(want, &proto.View{
				Leaves: []uint64{id}, Enters: []*proto.Entity{entity}, Statuses: []*proto.Status{status},
				Events: []*proto.Event{event},
				Moved:  []uint64{id}, Motions: []int32{math.MinInt32, math.MaxInt32, -n, n},
				Answers: []*proto.Answer{{Seq: uint32(i + 1), Refusal: proto.Reason_COOLDOWN, WaitMs: uint32(i)}},
			})
		}
		w.Field(wire.AppendSelf(nil, want.Self))
		w.Fields(pending)

		got := new(proto.View)
		for frames := w.End(want.Ack); len(frames) > 0; {
			var message proto.ServerMessage
			body, n, err := proto.SplitFrame(frames, proto.MaxServerFrame)
			if err != nil || n == 0 || protobuf.Unmarshal(body, &message) != nil || got.Ack != 0 {
				t.Fatalf("a bad frame, or one after the ack: %v", err)
			}
			protobuf.Merge(got, message.GetView())
			frames = frames[n:]
		}
		if !protobuf.Equal(want, got) {
			t.Errorf("%d entities (-want +got):\n%s", size, cmp.Diff(want, got, protocmp.Transform()))
		}
	}
}

func TestAFieldThatNoFrameHoldsIsLeftOut(t *testing.T) {
	notice := func(size int) *proto.Event {
		return &proto.Event{What: &proto.Event_Notice{Notice: strings.Repeat("x", size)}}
	}
	var (
		w       wire.Writer
		pending []byte
		got     proto.ServerMessage
	)
	for _, size := range []int{proto.MaxServerFrame, 1, proto.MaxServerFrame} {
		pending = wire.AppendEvent(pending, notice(size))
	}
	w.Begin(0, 0)
	w.Fields(pending)
	frames := w.End(0)
	body, n, err := proto.SplitFrame(frames, proto.MaxServerFrame)
	if err != nil || n != len(frames) || protobuf.Unmarshal(body, &got) != nil ||
		!protobuf.Equal(got.GetView(), &proto.View{Events: []*proto.Event{notice(1)}}) {
		t.Errorf("%d bytes begin with %v: %v", len(frames), &got, err)
	}
}
