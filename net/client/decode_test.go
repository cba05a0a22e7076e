package client

import (
	"math"
	"testing"
	"time"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

func FuzzTheFastDecoderAgreesWithTheGeneratedOne(f *testing.F) {
	status := &proto.Status{
		Id: 1 << 62, State: proto.State_GHOST, Health: 1, MaxHealth: 2, Level: 3, Target: 4, Facing: 5,
	}
	hit := &proto.Event{What: &proto.Event_Hit{Hit: &proto.Hit{Attacker: 1, Target: 2, Damage: 3, Fatal: true}}}
	full, _ := protobuf.Marshal(&proto.ServerMessage{Body: &proto.ServerMessage_View{View: &proto.View{
		Epoch: 1, Time: 2, Ack: 3, Leaves: []uint64{4, 500}, Moved: []uint64{6},
		Motions: []int32{0, -70_000, math.MinInt32, math.MaxInt32},
		Enters: []*proto.Entity{
			{
				Status: status, Kind: proto.Kind_LOOT, Name: "é", Look: "beast", X: 1, Y: -2, Vx: 3, Vy: -4,
				Loot: &proto.Loot{ReservedFor: "ada"},
			}, {},
		},
		Statuses: []*proto.Status{status, {}}, Bag: &proto.Bag{Gold: 8},
		Self: &proto.Self{
			Experience: 1, NextLevel: 2, TargetedBy: []uint64{3, 300}, Revision: 4, DurableRevision: 5,
			Death: new(proto.Death), Speed: 7, Reach: 8,
		},
		Events:  []*proto.Event{hit, {What: &proto.Event_Announcement{Announcement: "hello"}}, hit},
		Answers: []*proto.Answer{{Seq: 1, Refusal: proto.Reason_COOLDOWN, WaitMs: 9}},
	}}})
	for i := range full {
		f.Add(append(append(full[:i:i], full[i]^byte(1<<(i%8))), full[i+1:]...))
	}
	f.Add(full)
	f.Fuzz(func(t *testing.T, data []byte) {
		var d decoder
		if m, _ := d.decode(full); m != &d.message {
			t.Fatal("a usual view did not take the fast path")
		}
		got, err := d.decode(data)
		want, wantErr := decodeAfresh(data)
		if (err == nil) != (wantErr == nil) || err == nil && !protobuf.Equal(got, want) {
			t.Errorf("got {%v}, %v; want {%v}, %v", got, err, want, wantErr)
		}
	})
}

// FuzzASession gives a client what a broken server might send, with a map of its own making.
func FuzzASession(f *testing.F) {
	area, _ := protobuf.Marshal(&proto.MapData{
		Name: "town", Width: 3, Height: 2, Blocked: []byte{4},
		Warps: []*proto.Warp{{X: 1, Width: 1, Height: 2, Gaps: []byte{1}}},
	})
	var stream []byte
	for _, m := range []*proto.ServerMessage{
		{Body: &proto.ServerMessage_Welcome{Welcome: &proto.Welcome{Version: 1}}},
		{Body: &proto.ServerMessage_Arrival{Arrival: &proto.Arrival{Epoch: 1, Self: 5}}},
		{
			Body: &proto.ServerMessage_View{
				View: &proto.View{
					Epoch: 1, Enters: []*proto.Entity{{Status: &proto.Status{Id: 5}}}, Moved: []uint64{5},
					Motions: make([]int32, 4), Answers: []*proto.Answer{{Seq: 1}},
				},
			},
		},
		{
			Body: &proto.ServerMessage_Social{
				Social: &proto.Social{
					What: &proto.Social_Roll{Roll: &proto.Roll{Members: []*proto.Member{{Key: "a"}}}},
				},
			},
		},
		{Body: &proto.ServerMessage_Redirect{Redirect: &proto.Redirect{Node: &proto.Node{}, Applied: 2}}},
	} {
		stream, _ = proto.AppendFrame(stream, m)
	}
	f.Add(stream, area)
	f.Fuzz(func(t *testing.T, stream, area []byte) {
		var maps Maps
		if hash := proto.MapHash(area); (maps.add(hash, area) == nil) != (maps.get(hash) != nil) {
			t.Error("a map was kept in spite of an error, or lost without one")
		}
		s := NewSession(&maps, 0)
		err := s.Consume(time.Unix(1, 0), stream, func(*proto.ServerMessage) error {
			_, _ = s.Command(Steer(1, 0)) // it fails outside the world
			return nil
		})
		if err == nil && s.Unanswered() > len(stream) {
			t.Errorf("it waits for %d answers", s.Unanswered())
		}
	})
}
