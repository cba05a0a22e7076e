package zone

import (
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/clock"
)

// Refusal is why a command did nothing.
type Refusal struct {
	Reason proto.Reason
	// Wait is how many milliseconds of waiting would help, if any would.
	Wait clock.Time
}

// Accepted is the refusal of a command that was done.
var Accepted Refusal

// Refuse returns a refusal for a reason. That of NONE is [Accepted].
func Refuse(reason proto.Reason) Refusal { return Refusal{Reason: reason} }

// RefuseUntil returns a refusal that holds until a time.
func (z *State) RefuseUntil(reason proto.Reason, t clock.Time) Refusal {
	return Refusal{reason, t - z.Now}
}
