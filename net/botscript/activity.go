package botscript

import (
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world"
)

// perform sends a command that may take time, and waits until that is over. After linkLost it may or may not have
// been finished.
func (c *call) perform(command *proto.Command) reason {
	in := &c.inbox
	links := in.links
	if why := c.do(command); why != done {
		return why
	}
	in.activity = in.command
	arrivals, ends := in.command.arrivals, in.command.ends
	// The server tells only of a failure. So the bot waits until the time is up, and then for the answer to a command
	// that changes nothing, which cannot overtake a failure or a new bag.
	for in.activity.failure == proto.Reason_NONE && in.arrivals == arrivals && in.command.answeredAt < ends {
		now := c.controls.Now()
		if left := ends.Sub(c.view().Time(now)); left > 0 {
			c.wakeAt, c.alert = now.Add(left), true
			c.args.Wait()
		} else {
			c.do(client.Select(c.view().Me().Target))
		}
	}
	if in.activity.failure == proto.Reason_NONE && in.links != links {
		return linkLost
	}
	return refusal(in.activity.failure)
}

// observeActivity notes when the bot's own activity ends, and which objects others are using.
func (in *inbox) observeActivity(a *proto.Activity, self uint64) {
	switch {
	case a.Actor == self && !a.Interrupted && !in.command.answered:
		in.command.ends = world.Time(a.Ends)
	case a.Actor == self || a.Sort != proto.Activity_USING:
	case a.Interrupted:
		delete(in.inUse, a.Target)
	default:
		in.inUse[a.Target] = world.Time(a.Ends)
	}
}
