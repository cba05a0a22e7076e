package roster

import (
	"encoding/json"

	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/world"
)

// envelope is what one roster says to another, or to all. It has one of its contents.
type envelope struct {
	From shard.NodeID
	// Seq rises with each that a node sends. One that is repeated or overtaken is dropped.
	Seq uint64

	Bulletin *bulletin `json:",omitempty"`
	// Resync asks for a whole bulletin.
	Resync  bool     `json:",omitempty"`
	Offer   *offer   `json:",omitempty"`
	Verdict *verdict `json:",omitempty"`
	Mail    *mail    `json:",omitempty"`
	// These two carry what a closing shard leaves behind.
	Leftovers *leftoversPart `json:",omitempty"`
	Receipt   *receipt       `json:",omitempty"`
	// These two are for the steward.
	Petition *petition         `json:",omitempty"`
	Deleted  world.CharacterID `json:",omitempty"`
}

func (envelope) message() {}

// Decode returns the message in the data of another node's [Publish]. Any goroutine may call it.
func Decode(data []byte) (Message, error) {
	var e envelope
	err := json.Unmarshal(data, &e)
	return e, err
}

// send is to every other node if to is 0.
func (r *Roster) send(to shard.NodeID, e envelope) {
	r.envelopes++
	e.From, e.Seq = r.config.Node, r.envelopes
	data, _ := json.Marshal(e) // it holds nothing that JSON cannot
	r.emit(Publish{to, data})
}

func (r *Roster) receive(e envelope) {
	from := r.peer(e.From)
	if from == nil || e.Seq <= from.envelopes {
		return
	}
	switch from.envelopes, from.heardAt = e.Seq, r.now; {
	case e.Bulletin != nil:
		r.read(from, e.Bulletin)
	case e.Resync:
		r.wholeWanted = true
		r.wake(r.bulletinDue())
	case e.Offer != nil:
		r.consider(from, *e.Offer)
	case e.Verdict != nil:
		r.heedVerdict(from, *e.Verdict)
	case e.Leftovers != nil:
		r.receivePart(from, e.Leftovers)
	case e.Receipt != nil:
		r.heedReceipt(from, *e.Receipt)
	case e.Mail != nil:
		r.distribute(r.society.WithoutIgnorers(e.Mail.Message), e.Mail.Hops)
	case r.society.Follower:
	case e.Petition != nil:
		r.society.HandlePetition(e.Petition.Character, e.Petition.Petitioned)
	case e.Deleted != 0:
		r.society.RemoveFromGroups(e.Deleted)
	}
}
