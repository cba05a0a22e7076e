package trade

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/internal/command"
	"github.com/tickhold/tickhold/world/internal/entity"
	"github.com/tickhold/tickhold/world/internal/zone"
)

// A client shows one request at a time. So a character has at most one that it has made and one that it has been made,
// and only a request that its client is showing can open a trade.

const (
	requestLasts = 30 * time.Second
	// repeatAfter is how soon a request that still stands is shown again, for a client that has only hidden it.
	repeatAfter = time.Second
)

// propose asks another character to trade, or agrees to its asking. With no other it cancels or declines.
func (t *trades) propose(by command.Request, c *proto.Command_Trade) zone.Refusal {
	e, other := by.Actor, t.z.Seen(by.Actor, entity.ID(c.Trade))
	switch {
	case c.Trade == 0:
		t.cancel(e)
	case other == nil || other == e || other.Player == nil || !other.Alive():
		return zone.Refuse(proto.Reason_TARGET_GONE)
	case t.chat.Ignores(other.Body, e):
		return zone.Refuse(proto.Reason_IGNORING)
	case t.partner(e) != nil || t.partner(other) != nil:
		return zone.Refuse(proto.Reason_TRADING)
	case !t.z.Within(reach, e, other):
		return zone.Refuse(proto.Reason_OUT_OF_RANGE)
	case t.sides.Of(e).askedBy == other.ID:
		t.open(e, other)
	default:
		if refused := t.chat.RefuseMuted(by); refused != zone.Accepted {
			return refused
		}
		t.ask(e, other)
	}
	return zone.Accepted
}

func (t *trades) ask(e, other *entity.Entity) {
	mine, now := t.sides.Of(e), t.z.Now
	mine.askedAt = now
	if mine.asks != other.ID {
		t.withdraw(e)
		t.decline(other)
		mine.asks, t.sides.Of(other).askedBy = other.ID, e.ID
		t.watch.Set(e, now.Add(watchPeriod))
	} else if now.Sub(mine.shownAt) < repeatAfter {
		return
	}
	mine.shownAt = now
	t.tell(other, &proto.Trade{Stage: proto.Trade_INVITED, Partner: uint64(e.ID)})
}

// withdraw ends the request that e has made, if any, and tells both.
func (t *trades) withdraw(e *entity.Entity) {
	if other := t.z.Entities.Get(t.sides.Of(e).asks); other != nil {
		t.sides.Of(e).asks, t.sides.Of(other).askedBy = 0, 0
		t.tell(e, &proto.Trade{Stage: proto.Trade_CALLED_OFF, Partner: uint64(other.ID)})
		t.tell(other, &proto.Trade{Stage: proto.Trade_CALLED_OFF, Partner: uint64(e.ID)})
	}
}

// decline ends the request that e has been made, if any.
func (t *trades) decline(e *entity.Entity) {
	if asker := t.z.Entities.Get(t.sides.Of(e).askedBy); asker != nil {
		t.withdraw(asker)
	}
}

func (t *trades) endRequests(e *entity.Entity) {
	t.withdraw(e)
	t.decline(e)
}
