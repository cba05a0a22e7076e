package social

import (
	"fmt"

	protobuf "google.golang.org/protobuf/proto"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// rollBytes leaves room in a frame for one more member.
const rollBytes = proto.MaxServerFrame / 2

// Output is what the owner of a [Service] must do, in this order.
type Output struct {
	// Saves has each group that has changed.
	Saves []Group
	// Grown has each group that has a new member.
	Grown        []Group
	PartyChanges []PartyChange
	// Regrouped has each character whose party or guild has changed in any way, perhaps more than once.
	Regrouped []world.CharacterID
	Messages  []Message
}

// PartyChange says that a character has joined or left a party.
type PartyChange struct {
	Character world.CharacterID
	From, To  zoneio.PartyID
	// KeepsDungeons is true for the member who keeps the dungeons of a party that has ended.
	KeepsDungeons bool
}

// Message is frames or a notice for some clients.
type Message struct {
	To     []world.CharacterID
	Frames []byte
	// Notice is a line from the server, which a character's zone shows it.
	Notice string `json:",omitempty"`
	// LookUp, if set, is the name of the one recipient, who may be on a node that this one has yet to find.
	LookUp string `json:"-"`
	// Whisper is set in the copy of a whisper that is for its reader.
	Whisper *Whisper `json:",omitempty"`
	// KeepForResume is true if the message should wait for a client whose link is down. Other messages need not,
	// as [Service.SendState] repeats what they say.
	KeepForResume bool `json:"Lasting"`
	// Forward is true if only this node writes the message, so it must be sent on to recipients on other nodes.
	Forward bool `json:"Personal"`
	// From is the speaker of a line of chat.
	From string
	// Broadcast is set for a line to a map or to the realm. Each node finds its own readers, with [Service.Readers].
	Broadcast *Broadcast `json:",omitempty"`
}

// Broadcast says whom a line is for.
type Broadcast struct {
	// Map is empty for the whole realm.
	Map string `json:",omitempty"`
	ID  BroadcastID
}

// BroadcastID tells the broadcasts of a realm apart. The node of the speaker sets it.
type BroadcastID struct {
	Node   int64
	Number uint64
}

func (o *Output) send(m *proto.Social, to ...*person) {
	if len(to) == 0 {
		return
	}
	message := newMessage(m)
	for _, p := range to {
		message.To = append(message.To, p.id)
	}
	o.Messages = append(o.Messages, message)
}

func (o *Output) broadcast(m *proto.Social, area string) {
	message := newMessage(m)
	message.Broadcast = &Broadcast{Map: area}
	o.Messages = append(o.Messages, message)
}

func newMessage(m *proto.Social) Message {
	message := Message{KeepForResume: m.GetChat() != nil, Forward: m.GetRoll() == nil, From: m.GetChat().GetFrom()}
	// Names and lines are checked on their way in, so this cannot fail.
	message.Frames, _ = proto.AppendFrame(nil, &proto.ServerMessage{Body: &proto.ServerMessage_Social{Social: m}})
	return message
}

// sendRoll sends a list of members in as many frames as it needs.
func (o *Output) sendRoll(roll *proto.Roll, to ...*person) {
	var rest []*proto.Member
	for size, i := 0, 0; i < len(roll.Members); i++ {
		size += protobuf.Size(roll.Members[i])
		if size > rollBytes {
			roll.Members, rest = roll.Members[:i+1], roll.Members[i+1:]
		}
	}
	o.send(&proto.Social{What: &proto.Social_Roll{Roll: roll}}, to...)
	if len(rest) > 0 {
		o.sendRoll(&proto.Roll{Circle: roll.Circle, Members: rest}, to...)
	}
}

// rebuff tells p that its command seq was refused, unless why is nil.
func (o *Output) rebuff(p *person, seq uint32, why *proto.Rebuff) {
	if why != nil {
		why.Seq = seq
		o.send(&proto.Social{What: &proto.Social_Rebuff{Rebuff: why}}, p)
	}
}

func rebuffFor(reason proto.Reason, format string, args ...any) *proto.Rebuff {
	return &proto.Rebuff{Reason: reason, Detail: fmt.Sprintf(format, args...)}
}

func notOnline(name string) *proto.Rebuff {
	return rebuffFor(proto.Reason_NO_SUCH_CHARACTER, "Nobody called %q is online.", name)
}

func notInGroup(circle proto.Roll_Circle) *proto.Rebuff {
	return rebuffFor(proto.Reason_NOT_A_MEMBER, "You are in no %s.", circle.Label())
}
