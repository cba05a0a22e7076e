package zoneio

import "github.com/tickhold/tickhold/world/realmio"

// These orders come from the state that a realm shares. Deliver and Hear are for a character, or with 0 for the zone.
type (
	// Share gives the zone the realm's shared values. Changes is set if the zone has had the values from just before
	// those, and All may then be left out.
	Share struct {
		All     realmio.Values
		Changes []realmio.Entry
	}
	// Deliver has the zone act on deliveries, in order. It reports [Delivered].
	Deliver struct{ Deliveries []realmio.Delivery }
	// Hear has the zone act on signals, or on the answers to questions.
	Hear struct{ Messages []realmio.Payload }
)

func (Share) order()   {}
func (Deliver) order() {}
func (Hear) order()    {}

type (
	// Delivered answers [Deliver]. The step had no time left for those that are in neither list.
	Delivered struct{ Done, Failed []int64 }
	// Asked passes on a question, whose [realmio.Result] comes with [Hear].
	Asked struct{ Question realmio.Payload }
)

func (Delivered) news() {}
func (Asked) news()     {}
