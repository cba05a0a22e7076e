package botscript

import (
	"time"

	"golang.org/x/time/rate"

	"github.com/tickhold/tickhold/net/bot"
	"github.com/tickhold/tickhold/net/client"
	"github.com/tickhold/tickhold/proto"
	"github.com/tickhold/tickhold/world/luatask"
	"github.com/tickhold/tickhold/world/nav"
)

// reason says why an action failed. It is a refusal of the server, or one of these.
type reason string

const (
	done         reason = ""
	timedOut     reason = "timeout"
	linkLost     reason = "link_lost"
	notInSight   reason = "not_in_sight"
	noSuchChoice reason = "no_such_choice"
	calledOff    reason = "called_off"
	// cutShort says that a handoff or a death came before a command, which can be made afresh. No script sees it.
	cutShort reason = "cut_short"
)

var refusals = func() map[proto.Reason]reason {
	all := map[proto.Reason]reason{}
	for number := range proto.Reason_name {
		all[proto.Reason(number)] = reason(proto.Reason(number).Label())
	}
	all[proto.Reason_NONE] = done
	for _, r := range []proto.Reason{proto.Reason_STALE_EPOCH, proto.Reason_IN_TRANSIT, proto.Reason_DEAD} {
		all[r] = cutShort
	}
	return all
}()

func refusal(r proto.Reason) reason {
	if known, ok := refusals[r]; ok {
		return known
	}
	return reason(r.Label())
}

// The timeouts that apply unless a script gives its own.
const (
	replyTimeout  = 10 * time.Second
	actionTimeout = time.Minute
	walkTimeout   = 2 * time.Minute
	maxSeconds    = 1e7
	// maxName is the bytes in the name of anything.
	maxName = 200
)

// call is a function of the API while it runs. Whatever it has from the view holds only until it next waits.
type call struct {
	*Runner
	args arguments
	// deadline is when it times out, by the runner's clock.
	deadline time.Duration
}

func (r *Runner) call(name string, args luatask.Args) []any {
	c := &call{Runner: r, args: arguments{args}, deadline: r.clock.played + actionTimeout}
	f := functions[name]
	if f.plain != nil {
		return f.plain(c)
	}
	result, why := f.action(c)
	if why == done {
		return []any{result}
	}
	r.controls.Note(bot.Note{Kind: bot.Counted, Name: name + " failed", Count: 1})
	c.pause(pollPause) // so that a loop which tries again and again does not spin
	return []any{nil, string(why)}
}

func (c *call) view() *client.View { return c.controls.View() }

func (c *call) here() nav.Cell { return c.controls.Cell() }

// setTimeout sets the deadline by an optional argument.
func (c *call) setTimeout(i int, timeout time.Duration) {
	if c.args.Has(i) {
		timeout = c.args.seconds(i)
	}
	c.deadline = c.clock.played + timeout
}

func (c *call) expired() bool { return c.clock.played >= c.deadline }

// pause waits for a time, and for as long after that as the bot is dead or has no link.
func (c *call) pause(d time.Duration) {
	c.wakeAt, c.alert = c.controls.Now().Add(d), false
	c.args.Wait()
}

// await waits for news, or until it is time to look at the world again.
func (c *call) await() {
	c.wakeAt, c.alert = c.controls.Now().Add(pollPause), true
	c.args.Wait()
}

// until waits for a condition, and reports whether it came to hold before the deadline.
func (c *call) until(holds func() bool) bool {
	for !holds() {
		if c.expired() {
			return false
		}
		c.wakeAt, c.alert = c.controls.Now().Add(min(pollPause, c.deadline-c.clock.played)), true
		c.args.Wait()
	}
	return true
}

// sender keeps a script's commands to half of the rate that the server allows.
type sender struct{ limiter *rate.Limiter }

// commandsAtOnce is below the smallest burst that a server can be set to allow.
const commandsAtOnce = 4

// delay returns how long the next command must wait.
func (s *sender) delay(now time.Time, welcome *proto.Welcome) time.Duration {
	if s.limiter == nil {
		s.limiter = rate.NewLimiter(rate.Limit(max(welcome.GetMessagesPerSecond(), 1))/2, commandsAtOnce)
	}
	return s.limiter.ReserveN(now, 1).DelayFrom(now)
}

// do sends a command, and waits for its answer. That comes with the events and the bag that the command led to.
// After linkLost the command may or may not have been obeyed.
func (c *call) do(command *proto.Command) reason {
	in := &c.inbox
	if delay, arrivals := c.sender.delay(c.controls.Now(), c.controls.Welcome()), in.arrivals; delay > 0 {
		c.pause(delay)
		if in.arrivals != arrivals {
			return cutShort
		}
	}
	in.command = outcome{seq: c.controls.Do(command), arrivals: in.arrivals}
	for links := in.links; !in.command.answered; c.await() { // the bot gives up a link that does not answer
		if in.links != links {
			return linkLost
		}
	}
	return refusal(in.command.refusal)
}

// persist tries something again for as long as it is cut short.
func (c *call) persist(try func() reason) reason {
	for {
		if why := try(); why != cutShort {
			return why
		}
		if c.expired() {
			return timedOut
		}
		c.await()
	}
}

// repeatable turns a lost link into cutShort, for a command that does no harm if it is carried out twice.
func repeatable(why reason) reason {
	if why == linkLost {
		return cutShort
	}
	return why
}

// retryOn turns some refusals into cutShort.
func retryOn(why reason, passing ...proto.Reason) reason {
	for _, r := range passing {
		if why == refusal(r) {
			return cutShort
		}
	}
	return why
}
