package gateway

import (
	"slices"

	"github.com/tickhold/tickhold/net/internal/scan"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/zoneio"
)

const field, sized = scan.Field, scan.Sized

// commonCommand decodes a ClientMessage that is a steer, a walk or an attack. Those
// are nearly all that clients send, and the generated code allocates for each.
func commonCommand(message []byte) (c zoneio.Command, ok bool) {
	command, ok := scan.Only(message, 1*field+sized)
	for f := scan.Of(command); ok && f.Next(); {
		switch first := c.Kind == zoneio.Other; {
		case f.Tag == 1*field:
			c.Seq = uint32(f.Number)
		case f.Tag == 2*field:
			c.Epoch = f.Number
		case f.Tag == 3*field+sized && first:
			c.Kind, ok = zoneio.Steer, readVector(f.Bytes, &c.Direction.X, &c.Direction.Y)
		case f.Tag == 4*field+sized && first:
			c.Kind, ok = zoneio.Walk, readVector(f.Bytes, &c.Goal.X, &c.Goal.Y)
		case f.Tag == 7*field && first:
			c.Kind, c.Target = zoneio.Attack, zoneio.EntityID(f.Number)
		default:
			return c, false
		}
	}
	return c, ok && c.Kind != zoneio.Other
}

func readVector(message []byte, x, y *int32) (ok bool) {
	for f := scan.Of(message); f.Next(); {
		switch f.Tag {
		case 1 * field:
			*x = f.Signed()
		case 2 * field:
			*y = f.Signed()
		default:
			return false
		}
	}
	return true
}

// commandOf returns the command in a message. A command may wait for long, so it keeps no more of an offer
// than is enough to have it refused.
func commandOf(m *proto.Command) zoneio.Command {
	if offer := m.GetOffer(); len(offer.GetGoods()) > zoneio.MaxOffer {
		offer.Goods = slices.Clone(offer.Goods[:zoneio.MaxOffer+1])
	}
	return zoneio.CommandOf(m)
}
