package cluster

import (
	"encoding/json"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/zoneio"
)

// Leftovers go to another node only once the database has their loot in transit, so no crash can
// bring back a copy of it here. They go in numbered parts, one transfer at a time to each node, and each
// part is repeated until it is answered. The other node takes each number once. Leftovers that it
// may have taken are never offered to a third node, so if it dies they are lost, as its own are. That is why
// the first part is empty, and only asks: a node that has stopped, or has no such shard, is sent no leftovers.

// partSize is the most bytes of leftovers in one message.
const partSize = 256 << 10

// Transfer is the leftovers of a closing shard, on their way to another.
type Transfer struct {
	Leftovers zoneio.Leftovers
	To        ShardName
	// GiveUpAt is when they are lost, if they wait for a node that cannot be reached.
	GiveUpAt world.Time

	barrier uint64
	// These are set from when the first part is sent.
	node   shard.NodeID
	number uint64
	data   []byte
	offset int
	sendAt world.Time
	// agreed is set once the node has answered the empty part.
	agreed bool
}

// Sending reports whether the transfer is on its way to another node.
func (t *Transfer) Sending() bool { return t.node != 0 }

// part is some of the JSON of a [zoneio.Leftovers].
type part struct {
	Number       uint64
	To           ShardName
	Offset, Size int
	Data         []byte
}

// receipt says how many bytes of a transfer have arrived. Once all have, the node has taken the leftovers, unless
// it has Refused them for good.
type receipt struct {
	Number   uint64
	Received int
	Refused  bool `json:",omitempty"`
}

// Sender takes transfers to other nodes.
type Sender struct {
	shared

	sending    map[shard.NodeID]*Transfer
	lastNumber uint64
	// These are the latest barrier that has been queued to be saved, and the latest that is committed.
	queued, committed uint64
}

// Barrier returns the number of a barrier that the roster must queue behind the transfer's saves, or 0 if it
// has done so before.
func (s *Sender) Barrier(t *Transfer) uint64 {
	if t.barrier != 0 {
		return 0
	}
	s.queued++
	t.barrier = s.queued
	return t.barrier
}

// Committed takes the latest barrier of a commit.
func (s *Sender) Committed(barrier uint64) {
	if barrier > s.committed {
		s.committed = barrier
		s.local.Wake(s.local.Now())
	}
}

// Begin sends the first part of a transfer that has its barrier, if it may. It reports false if that is too late.
func (s *Sender) Begin(t *Transfer, to shard.NodeID) bool {
	now := s.local.Now()
	if s.committed < t.barrier || s.sending[to] != nil || !s.nodes.Reachable(to) || now < t.sendAt {
		s.local.Wake(now.Add(resendPause))
		return now < t.GiveUpAt
	}
	s.lastNumber++
	t.number, t.node, s.sending[to] = s.lastNumber, to, t
	t.offset, t.agreed = 0, false
	t.data, _ = json.Marshal(t.Leftovers) // it holds nothing that JSON cannot
	return s.Continue(t)
}

// Continue sends the part whose turn it is. If no answer can be expected, it ends the transfer and reports false.
func (s *Sender) Continue(t *Transfer) bool {
	now := s.local.Now()
	switch {
	case !t.agreed && !s.nodes.Reachable(t.node):
		s.withdraw(t)
		return true
	case s.nodes.peer(t.node) == nil || now >= t.GiveUpAt:
		delete(s.sending, t.node)
		return false
	case now >= t.sendAt:
		t.sendAt = now.Add(resendPause)
		var data []byte
		if t.agreed {
			data = t.data[t.offset:min(t.offset+partSize, len(t.data))]
		}
		s.nodes.send(t.node, Message{Leftovers: &part{t.number, t.To, t.offset, len(t.data), data}})
	}
	s.local.Wake(t.sendAt)
	return true
}

// withdraw lets a transfer begin again, with whichever node then holds the shard.
func (s *Sender) withdraw(t *Transfer) {
	delete(s.sending, t.node)
	t.node, t.number = 0, 0
	s.local.Wake(s.local.Now())
}

func (s *Sender) readReceipt(from shard.NodeID, r receipt) {
	t := s.sending[from]
	switch {
	case t == nil || t.number != r.Number:
		return
	case r.Refused: // the two nodes have yet to agree on the plan
		s.withdraw(t)
	case r.Received == len(t.data):
		delete(s.sending, from)
		s.local.TransferDone(t)
	case r.Received > t.offset || !t.agreed:
		t.offset, t.sendAt, t.agreed = r.Received, 0, true
	}
	s.local.Wake(s.local.Now())
}

// inboundTransfer is the latest transfer from one node.
type inboundTransfer struct {
	receipt
	data []byte
}

// add takes a part, and returns the receipt for it.
func (in *inboundTransfer) add(p *part, local Local) *receipt {
	if p.Number > in.Number {
		*in = inboundTransfer{receipt: receipt{Number: p.Number, Refused: !local.WantsLeftovers(p.To)}}
	}
	if p.Number == in.Number && p.Offset == in.Received && !in.Refused {
		in.data, in.Received = append(in.data, p.Data...), in.Received+len(p.Data)
		if in.Received == p.Size {
			var leftovers zoneio.Leftovers
			err := json.Unmarshal(in.data, &leftovers)
			in.Refused, in.data = err != nil || !local.WantsLeftovers(p.To), nil
			if !in.Refused {
				local.AcceptLeftovers(p.To, leftovers)
			}
		}
	}
	return &in.receipt
}
