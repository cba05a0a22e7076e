package social

import (
	"fmt"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// Whisper is what any node needs to tell the speaker what has become of a whisper.
type Whisper struct {
	Speaker world.CharacterID
	Seq     uint32
	// From and To are names.
	From, To string
}

// whisper sends a line to its reader, and shows it to its speaker first, so that any news of it comes after.
func (o *Output) whisper(m *proto.Social, from, to *person, seq uint32) {
	o.send(m, from)
	o.send(m, to)
	o.Messages[len(o.Messages)-1].Whisper = &Whisper{Speaker: from.id, Seq: seq, From: from.name, To: to.name}
}

// Delayed tells the speaker, if a message is a whisper, that it waits for its reader's link.
func (s *Service) Delayed(m Message) {
	if w := m.Whisper; w != nil {
		s.outbox.answer(w, Message{Notice: fmt.Sprintf("%s is disconnected. Your whisper is waiting.", w.To)})
	}
}

// Lost tells the speaker, if a message is a whisper, that it will never be read.
func (s *Service) Lost(m Message) { s.returnWhisper(m, "%s did not get your whisper.") }

// InDoubt tells the speaker, if a message is a whisper, that it went out on a link which has turned out to be down.
func (s *Service) InDoubt(m Message) {
	s.returnWhisper(m, "%s has disconnected, so your whisper may not have arrived.")
}

func (s *Service) returnWhisper(m Message, format string) {
	w := m.Whisper
	if w == nil {
		return
	}
	why := rebuffFor(proto.Reason_NO_SUCH_CHARACTER, format, w.To)
	why.Seq = w.Seq
	s.outbox.answer(w, newMessage(&proto.Social{What: &proto.Social_Rebuff{Rebuff: why}}))
}

// answer sends a message to the speaker of a whisper, wherever that is now.
func (o *Output) answer(w *Whisper, m Message) {
	m.To, m.LookUp, m.Forward, m.KeepForResume = []world.CharacterID{w.Speaker}, w.From, true, true
	o.Messages = append(o.Messages, m)
}

// maxHeld is how many messages wait for a client that is away.
const maxHeld = 50

// Hold adds a message to those that wait for a client. If there are too many, the oldest is lost.
func (s *Service) Hold(held []Message, m Message) []Message {
	if len(held) == maxHeld {
		s.Lost(held[0])
		held = held[1:]
	}
	m.To, m.Broadcast = nil, nil
	return append(held, m)
}
