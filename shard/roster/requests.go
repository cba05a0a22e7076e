package roster

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxRequests is how many of an operator's requests may wait for one character.
const maxRequests = 64

func (r *Roster) request(m Request) {
	switch p := r.byName[saved.NameKey(m.Name)]; {
	case p == nil:
		r.reply(m, zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER})
	case len(p.requests) == maxRequests:
		r.reply(m, zoneio.Operated{Refusal: proto.Reason_BUSY})
	default:
		p.requests = append(p.requests, m)
		r.reconcile(p)
	}
}

// operated ends p's first request. One that crossed with a trip waits for that to end.
func (r *Roster) operated(p *presence, result zoneio.Operated) {
	if p.busy = false; result.Refusal != proto.Reason_IN_TRANSIT {
		r.reply(p.requests[0], result)
		p.requests = p.requests[1:]
	}
}

func (r *Roster) dropRequests(p *presence, reason proto.Reason) {
	for _, m := range p.requests {
		r.reply(m, zoneio.Operated{Refusal: reason})
	}
	p.requests = nil
}

func (r *Roster) reply(m Request, result zoneio.Operated) {
	if m.Reply != nil {
		r.emit(Reply{m.Reply, result})
	}
}

// announce asks each character's own shard, so that one in a handoff hears it once too.
func (r *Roster) announce(text string) {
	for _, p := range r.everyone() {
		if p.route != nil {
			r.request(Request{Name: p.name, Operation: zoneio.Operation{Verb: zoneio.Announce, Text: text}})
		}
	}
}

func (r *Roster) kick(m Kick) {
	result := zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER}
	if p := r.byName[saved.NameKey(m.Name)]; p != nil && p.bound().far() {
		result.Refusal = proto.Reason_IN_TRANSIT
	} else if p != nil {
		r.dismiss(p, proto.Reason_KICKED)
		p.leaveBy = 0
		r.reconcile(p)
		result = zoneio.Operated{}
	}
	r.reply(Request{Reply: m.Reply}, result)
}
