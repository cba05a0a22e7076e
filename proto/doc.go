// Package proto is Tickhold's wire protocol: the messages generated from the
// .proto files beside it, and the frames that carry them.
//
// A frame is a varint length followed by one [ClientMessage] or
// [ServerMessage]. docs/protocol.md describes the conversation.
package proto

import "strings"

const (
	// Version is the protocol version that a client names in its Hello.
	Version = 1
	// UnitsPerCell is the fixed-point scale of positions and velocities.
	UnitsPerCell = 256
	// MaxServerFrame is the size of the largest message that a server sends.
	MaxServerFrame = 16 << 10
)

// Label returns the reason as logs and reports spell it, such as "target_gone".
func (x Reason) Label() string { return strings.ToLower(x.String()) }

// Label returns the way as logs and reports spell it, such as "at_corpse".
func (x Revival) Label() string { return strings.ToLower(x.String()) }

// Label returns the kind as the admin API spells it, such as "mob".
func (x Kind) Label() string { return strings.ToLower(x.String()) }

// Label returns the state as the admin API spells it, such as "ghost".
func (x State) Label() string { return strings.ToLower(x.String()) }

// Label returns the circle as chat commands spell it, such as "party".
func (x Roll_Circle) Label() string { return strings.ToLower(x.String()) }
