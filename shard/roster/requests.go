package roster

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/saved"
	"github.com/tickhold/tickhold/world/zoneio"
)

// maxRequests is how many of an operator's requests may wait for one character.
const maxRequests = 64

func (lc *lifecycle) request(m Request) {
	switch p := lc.presences.byName[saved.NameKey(m.Name)]; {
	case p == nil:
		lc.reply(m, zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER})
	case len(p.requests) == maxRequests:
		lc.reply(m, zoneio.Operated{Refusal: proto.Reason_BUSY})
	default:
		p.requests = append(p.requests, m)
		lc.reconcile(p)
	}
}

// operated ends p's first request. A request that met a trip is made again after the trip.
func (lc *lifecycle) operated(p *presence, result zoneio.Operated) {
	p.become(playing)
	if result.Refusal != proto.Reason_IN_TRANSIT {
		lc.reply(p.requests[0], result)
		p.requests = p.requests[1:]
	}
}

// announce asks each character's own shard, so that one in a handoff hears it once too.
func (lc *lifecycle) announce(text string) {
	for _, p := range lc.presences.inOrder() {
		if p.route != nil {
			lc.request(Request{Name: p.name, Operation: zoneio.Operation{Verb: zoneio.Announce, Text: text}})
		}
	}
}

func (lc *lifecycle) kick(m Kick) {
	result := zoneio.Operated{Refusal: proto.Reason_NO_SUCH_CHARACTER}
	if p := lc.presences.byName[saved.NameKey(m.Name)]; p != nil && p.bound().remote() {
		result.Refusal = proto.Reason_IN_TRANSIT
	} else if p != nil {
		lc.dismiss(p, proto.Reason_KICKED)
		p.leaveBy = 0
		lc.reconcile(p)
		result = zoneio.Operated{}
	}
	lc.reply(Request{Reply: m.Reply}, result)
}
