package gateway

import (
	"github.com/tickhold/tickhold/net/internal/scan"
	"github.com/tickhold/tickhold/world"
)

const field, sized = scan.Field, scan.Sized

// commonCommand decodes a ClientMessage that is a steer, a walk or an attack. Those
// are nearly all that clients send, and the generated code allocates for each.
func commonCommand(message []byte) (c world.Command, ok bool) {
	outer := scan.Of(message)
	if !outer.Next() || outer.Tag != 1*field+sized {
		return c, false
	}
	for f := scan.Of(outer.Bytes); f.Next(); {
		switch first := c.Action == 0; {
		case f.Tag == 1*field:
			c.Seq = uint32(f.Number)
		case f.Tag == 2*field:
			c.Epoch = f.Number
		case f.Tag == 3*field+sized && first && readVector(f.Bytes, &c):
			c.Action = world.Steer
		case f.Tag == 4*field+sized && first && readVector(f.Bytes, &c):
			c.Action = world.Walk
		case f.Tag == 7*field && first:
			c.Action, c.Entity = world.Attack, world.EntityID(f.Number)
		default:
			return c, false
		}
	}
	return c, c.Action != 0 && !outer.Next()
}

func readVector(message []byte, c *world.Command) (ok bool) {
	for f := scan.Of(message); f.Next(); {
		switch f.Tag {
		case 1 * field:
			c.X = f.Signed()
		case 2 * field:
			c.Y = f.Signed()
		default:
			return false
		}
	}
	return true
}
