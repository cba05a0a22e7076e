package gateway

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard/roster"
)

// output is what a session has asked its connection to do.
type output struct {
	frames   []byte           // for the client
	request  *request         // for the account workers
	messages []roster.Message // for the roster
}

func (o *output) tellRoster(m roster.Message) { o.messages = append(o.messages, m) }

func (o *output) send(m *proto.ServerMessage) { o.frames = appendFrame(o.frames, m) }

func (o *output) refuse(r reply) { o.sendRefused(&proto.Refused{Reason: r.refusal, Detail: r.detail}) }

func (o *output) sendRefused(r *proto.Refused) {
	o.send(&proto.ServerMessage{Body: &proto.ServerMessage_Refused{Refused: r}})
}

func goodbye(reason proto.Reason, detail string) *proto.ServerMessage {
	body := &proto.Goodbye{Reason: reason, Detail: detail}
	return &proto.ServerMessage{Body: &proto.ServerMessage_Goodbye{Goodbye: body}}
}

// appendFrame fails only for text that is not UTF-8, which only someone who
// edits the database by hand can bring about.
func appendFrame(dst []byte, m *proto.ServerMessage) []byte {
	framed, err := proto.AppendFrame(dst, m)
	if err != nil {
		return appendFrame(dst, goodbye(proto.Reason_SERVER_ERROR, "the answer holds text that is not UTF-8"))
	}
	return framed
}
