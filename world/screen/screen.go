// Package screen follows what one client is sent, and checks it against the protocol.
package screen

import (
	"cmp"
	"errors"
	"fmt"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
)

// Screen is what a client knows from its frames.
type Screen struct {
	Arrival   *proto.Arrival
	Self      *proto.Self
	Bag       *proto.Bag
	Journal   *proto.Journal
	Skillbook *proto.Skillbook
	Vigour    *proto.Vigour
	Sheet     *proto.Sheet
	// Entities has each as it entered, with its latest status, appearance and motion.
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

// Read applies whole frames, and returns their messages. It fails at any frame that breaks the protocol.
func (s *Screen) Read(frames []byte) (messages []*proto.ServerMessage, err error) {
	for len(frames) > 0 {
		m := new(proto.ServerMessage)
		body, size, err := proto.SplitFrame(frames, proto.MaxServerFrame)
		if err != nil || size == 0 || protobuf.Unmarshal(body, m) != nil {
			return nil, errors.Join(fmt.Errorf("a bad frame: %x", frames), err)
		}
		switch arrival := m.GetArrival(); {
		case m.GetSocial() != nil:
		case m.GetQueued() != nil:
			s.Place = m.GetQueued().Place
		case arrival == nil:
			err = s.apply(m.GetView())
		case arrival.Epoch <= s.Arrival.GetEpoch():
			err = fmt.Errorf("epoch %d came after %d", arrival.Epoch, s.Arrival.GetEpoch())
		default:
			s.Arrival, s.Entities, s.since = arrival, map[uint64]*proto.Entity{}, map[uint64]uint64{}
		}
		if err != nil {
			return nil, err
		}
		frames, messages = frames[size:], append(messages, m)
	}
	return messages, nil
}

func (s *Screen) apply(v *proto.View) error {
	if v.Epoch != s.Arrival.GetEpoch() {
		return fmt.Errorf("a view of epoch %d came in epoch %d", v.Epoch, s.Arrival.GetEpoch())
	}
	if err := s.applyEntities(v); err != nil {
		return fmt.Errorf("%w, in %v", err, v)
	}
	s.Self, s.Journal, s.Bag = cmp.Or(v.Self, s.Self), cmp.Or(v.Journal, s.Journal), cmp.Or(v.Bag, s.Bag)
	s.Skillbook, s.Vigour = cmp.Or(v.Skillbook, s.Skillbook), cmp.Or(v.Vigour, s.Vigour)
	s.Sheet = cmp.Or(v.Sheet, s.Sheet)
	for _, a := range v.Answers {
		s.Answered++
		if a.Seq != s.Answered {
			return fmt.Errorf("command %d was answered when %d was due", a.Seq, s.Answered)
		}
	}
	return nil
}

func (s *Screen) applyEntities(v *proto.View) error {
	const unseen = "entity %d is not in sight"
	for _, id := range v.Leaves {
		if s.Entities[id] == nil {
			return fmt.Errorf(unseen, id)
		}
		delete(s.Entities, id)
	}
	for _, e := range v.Enters {
		if s.Entities[e.Status.Id] != nil {
			return fmt.Errorf("entity %d entered twice", e.Status.Id)
		}
		s.Entities[e.Status.Id], s.since[e.Status.Id] = e, v.Time
	}
	for i, id := range v.Moved {
		e, m := s.Entities[id], v.Motions[4*i:]
		if e == nil {
			return fmt.Errorf(unseen, id)
		}
		e.X, e.Y, e.Vx, e.Vy, s.since[id] = m[0], m[1], m[2], m[3], v.Time
	}
	for _, status := range v.Statuses {
		if s.Entities[status.Id] == nil {
			return fmt.Errorf(unseen, status.Id)
		}
		s.Entities[status.Id].Status = status
	}
	for _, appearance := range v.Appearances {
		e := s.Entities[appearance.Id]
		if e == nil {
			return fmt.Errorf(unseen, appearance.Id)
		}
		e.Appearance, e.Look = appearance, appearance.Look
	}
	return nil
}
