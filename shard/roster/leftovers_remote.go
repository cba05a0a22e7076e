package roster

import (
	"encoding/json"
	"slices"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

// Leftovers go to another node only once the database has their loot in transit, so no crash can
// bring back a copy of it here. They go in numbered parts, one at a time to each node, and each
// part is repeated until it is answered. The other node takes each number once. Leftovers that it
// may have taken are never offered to a third, so if it dies they are lost, as its own are.

// partSize is the most bytes of leftovers in one message.
const partSize = 256 << 10

type remoteTransfer struct {
	barrier uint64
	// node is set from when the first part is sent.
	node   shard.NodeID
	data   []byte
	offset int
	sendAt world.Time
}

// leftoversPart is some of the JSON of a [zoneio.Leftovers].
type leftoversPart struct {
	Number       uint64
	To           slot
	Offset, Size int
	Data         []byte
}

// receipt says how many bytes of a transfer have arrived. Once all have, the node has either
// taken the leftovers, or Refused them for good.
type receipt struct {
	Number   uint64
	Received int
	Refused  bool `json:",omitempty"`
}

// inboundTransfer is the latest transfer from one node.
type inboundTransfer struct {
	receipt
	data []byte
}

// beginRemoteTransfer sends the first part as soon as it may. It reports false if that is too late.
func (r *Roster) beginRemoteTransfer(t *transfer, to shard.NodeID) bool {
	all := &r.transfers
	if t.barrier == 0 {
		all.barrier++
		t.barrier = all.barrier
		r.emit(Barrier{t.barrier})
	}
	busy := slices.ContainsFunc(all.pending, func(other *transfer) bool { return other.node == to })
	if all.committed < t.barrier || busy || !r.reachable(to) || r.now < t.sendAt {
		r.wake(r.now.Add(offerPause))
		return r.now < t.giveUpAt
	}
	all.numbers++
	t.number, t.node, t.offset = all.numbers, to, 0
	t.data, _ = json.Marshal(t.leftovers) // it holds nothing that JSON cannot
	return r.repeatTransfer(t)
}

// repeatTransfer sends the part whose turn it is. It reports false if no answer can be expected.
func (r *Roster) repeatTransfer(t *transfer) bool {
	if r.peer(t.node) == nil || r.now >= t.giveUpAt {
		return false
	}
	if r.now >= t.sendAt {
		t.sendAt = r.now.Add(offerPause)
		part := t.data[t.offset:min(t.offset+partSize, len(t.data))]
		r.send(t.node, envelope{Leftovers: &leftoversPart{t.number, t.to, t.offset, len(t.data), part}})
	}
	r.wake(t.sendAt)
	return true
}

func (r *Roster) heedReceipt(from *peer, m receipt) {
	at := slices.IndexFunc(r.transfers.pending, func(t *transfer) bool {
		return t.node == from.id && t.number == m.Number
	})
	if at < 0 {
		return
	}
	switch t := r.transfers.pending[at]; {
	case m.Refused: // the two nodes have yet to agree on the plan
		t.node, t.number = 0, 0
	case m.Received == len(t.data):
		r.dropTransfer(t)
	case m.Received > t.offset:
		t.offset, t.sendAt = m.Received, 0
	}
	r.wake(r.now)
}

func (r *Roster) receivePart(from *peer, part *leftoversPart) {
	in := &from.inbound
	if part.Number > in.Number {
		*in = inboundTransfer{receipt: receipt{Number: part.Number}}
	}
	if part.Number == in.Number && part.Offset == in.Received {
		in.data, in.Received = append(in.data, part.Data...), in.Received+len(part.Data)
		if in.Received == part.Size {
			in.Refused, in.data = !r.acceptTransfer(part.To, in.data), nil
		}
	}
	r.send(from.id, envelope{Receipt: &in.receipt})
}

func (r *Roster) acceptTransfer(to slot, data []byte) bool {
	t, area := &transfer{to: to}, r.config.World.Map(to.Map)
	if r.stopping || area == nil || !r.holds(area, to.Number) || json.Unmarshal(data, &t.leftovers) != nil {
		return false
	}
	r.addTransfer(t)
	return true
}

// passBarrier takes note of a commit.
func (r *Roster) passBarrier(number uint64) {
	if number > r.transfers.committed {
		r.transfers.committed = number
		r.wake(r.now)
	}
}
