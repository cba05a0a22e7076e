package rig

import (
	"time"

	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/shard"
	"github.com/tickhold/tickhold/shard/roster"
	"github.com/tickhold/tickhold/world"
	"github.com/tickhold/tickhold/world/screen"
	"github.com/tickhold/tickhold/world/zoneio"
)

// QueueLimit is how many commands a client's route holds.
const QueueLimit = 16

// Client is the far end of a route.
type Client struct {
	screen.Screen
	// Heard is every message since the test last emptied it.
	Heard []*proto.ServerMessage
	Ended bool
	// Reason is why it ended.
	Reason proto.Reason
	// Sent is the seq of its latest command.
	Sent uint32

	realm *Realm
	route *shard.Route
}

// Login asks for a character to enter the world.
func (r *Realm) Login(id world.CharacterID) *Client {
	c := r.newClient(id)
	r.Send(roster.Login{Route: c.route, MutedFor: r.mutedFor(id)})
	return c
}

func (r *Realm) newClient(id world.CharacterID) *Client {
	c := &Client{realm: r}
	r.serial++
	c.route = shard.NewRoute(id, c, QueueLimit)
	c.route.Serial = r.serial
	return c
}

// Mute mutes the account of a character for a time, or with 0 lets it speak.
func (r *Realm) Mute(id world.CharacterID, d time.Duration) {
	if r.mutedUntil == nil {
		r.mutedUntil = map[world.CharacterID]world.Time{}
	}
	r.mutedUntil[id] = r.Now.Add(d)
	r.Send(roster.Mute{Character: id, For: d})
}

func (r *Realm) mutedFor(id world.CharacterID) time.Duration {
	return max(r.mutedUntil[id], r.Now).Sub(r.Now)
}

// Drop says that the client's link is lost.
func (c *Client) Drop() { c.realm.Send(roster.Dropped{Route: c.route}) }

// Resume returns a client that asks to take up where c left off.
func (c *Client) Resume() *Client {
	next := c.realm.newClient(c.route.Character())
	c.realm.Send(roster.Resume{
		Route: next.route, Serial: c.route.Serial, MutedFor: c.realm.mutedFor(c.route.Character()),
	})
	return next
}

// Delete asks for a character to be deleted. The client ends with the answer.
func (r *Realm) Delete(id world.CharacterID) *Client {
	c := &Client{realm: r}
	r.Send(roster.Delete{Character: id, Asker: c})
	return c
}

// Logout asks for the client's character to leave the world.
func (c *Client) Logout() { c.realm.Send(roster.Logout{Route: c.route}) }

// Do sends a command, aimed at the epoch that the client knows.
func (c *Client) Do(command zoneio.Command) {
	c.Sent++
	command.Seq, command.Epoch = c.Sent, c.Arrival.GetEpoch()
	command.Sender.MutedFor = c.realm.mutedFor(c.route.Character())
	c.route.Push(command)
}

// Send implements [shard.Sink].
func (c *Client) Send(frames []byte) {
	if c.Ended {
		return
	}
	messages, err := c.Read(frames)
	if err != nil {
		c.realm.t.Fatalf("%v", err)
	}
	c.Heard = append(c.Heard, messages...)
}

// End implements [shard.Sink].
func (c *Client) End(reason proto.Reason) {
	if !c.Ended {
		c.Ended, c.Reason = true, reason
	}
}
