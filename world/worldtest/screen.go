package worldtest

import (
	"cmp"
	"testing"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

// Screen is what a client knows from its frames. It fails the test at any frame
// that breaks the protocol.
type Screen struct {
	Arrival   *proto.Arrival
	Self      *proto.Self
	Bag       *proto.Bag
	Journal   *proto.Journal
	Skillbook *proto.Skillbook
	Vigour    *proto.Vigour
	// Entities has each as it entered, with its latest status and motion.
	Entities map[uint64]*proto.Entity
	// Answered is the seq of the latest answer.
	Answered uint32
	// Place is the latest that it was told of in a line.
	Place uint32

	since map[uint64]uint64 // when each entity was where Entities says
}

// Position returns where the client believes an entity to be at a realm time.
func (s *Screen) Position(id uint64, time int64) (x, y int32) {
	e, ms := s.Entities[id], time-int64(s.since[id])
	return e.X + int32(int64(e.Vx)*ms/1000), e.Y + int32(int64(e.Vy)*ms/1000)
}

// Read applies whole frames, and returns their messages.
func (s *Screen) Read(t testing.TB, frames []byte) (messages []*proto.ServerMessage) {
	t.Helper()
	for len(frames) > 0 {
		m := new(proto.ServerMessage)
		body, size, err := proto.SplitFrame(frames, proto.MaxServerFrame)
		if err != nil || size == 0 || protobuf.Unmarshal(body, m) != nil {
			t.Fatalf("a bad frame (%v): %x", err, frames)
		}
		switch arrival := m.GetArrival(); {
		case m.GetSocial() != nil:
		case m.GetQueued() != nil:
			s.Place = m.GetQueued().Place
		case arrival == nil:
			s.apply(t, m.GetView())
		case arrival.Epoch <= s.Arrival.GetEpoch():
			t.Fatalf("epoch %d came after %d", arrival.Epoch, s.Arrival.Epoch)
		default:
			s.Arrival, s.Entities, s.since = arrival, map[uint64]*proto.Entity{}, map[uint64]uint64{}
		}
		frames, messages = frames[size:], append(messages, m)
	}
	return messages
}

func (s *Screen) apply(t testing.TB, v *proto.View) {
	t.Helper()
	if v.Epoch != s.Arrival.GetEpoch() {
		t.Fatalf("a view of epoch %d came in epoch %d", v.Epoch, s.Arrival.GetEpoch())
	}
	known := func(id uint64) *proto.Entity {
		if s.Entities[id] == nil {
			t.Fatalf("entity %d is not in sight, in %v", id, v)
		}
		return s.Entities[id]
	}
	for _, id := range v.Leaves {
		delete(s.Entities, known(id).Status.Id)
	}
	for _, e := range v.Enters {
		if s.Entities[e.Status.Id] != nil {
			t.Fatalf("entity %d entered twice, in %v", e.Status.Id, v)
		}
		s.Entities[e.Status.Id], s.since[e.Status.Id] = e, v.Time
	}
	for i, id := range v.Moved {
		e, m := known(id), v.Motions[4*i:]
		e.X, e.Y, e.Vx, e.Vy, s.since[id] = m[0], m[1], m[2], m[3], v.Time
	}
	for _, status := range v.Statuses {
		known(status.Id).Status = status
	}
	s.Self, s.Journal, s.Bag = cmp.Or(v.Self, s.Self), cmp.Or(v.Journal, s.Journal), cmp.Or(v.Bag, s.Bag)
	s.Skillbook, s.Vigour = cmp.Or(v.Skillbook, s.Skillbook), cmp.Or(v.Vigour, s.Vigour)
	for _, a := range v.Answers {
		s.Answered++
		if a.Seq != s.Answered {
			t.Fatalf("command %d was answered when %d was due", a.Seq, s.Answered)
		}
	}
}
